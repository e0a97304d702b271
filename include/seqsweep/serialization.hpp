#pragma once

// Boost 1.74's container headers use these two without including them.
#include <boost/serialization/library_version_type.hpp>
#include <boost/serialization/version.hpp>

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/export.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/shared_ptr.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/utility.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>
#include <string>
#include <string_view>

#include "seqsweep/fields.hpp"

namespace seqsweep {

using Bytes = std::string;

// Without Boost's header, whose version number would tie saved bytes to one Boost release.
inline constexpr unsigned kArchiveFlags = boost::archive::no_header | boost::archive::no_codecvt;

template <class Object>
Bytes to_bytes(const Object& object) {
  std::stringbuf buffer;
  boost::archive::binary_oarchive(buffer, kArchiveFlags) << object;
  return std::move(buffer).str();
}

template <class Object>
Object from_bytes(std::string_view bytes) {
  std::stringbuf buffer{Bytes(bytes)};
  Object object;
  boost::archive::binary_iarchive(buffer, kArchiveFlags) >> object;
  return object;
}

/// Serializes a class derived from `Base`, given its fields. Pair it with SEQSWEEP_SAVE_AS.
template <class Base, class Archive, class Derived, class... Fields>
void serialize_as(Archive& archive, Derived& object, Fields&... fields) {
  boost::serialization::void_cast_register(&object, static_cast<Base*>(nullptr));
  serialize_fields(archive, fields...);
}

}  // namespace seqsweep

/// Names a fitted class in saved models. Use it outside any namespace, and never change the name.
#define SEQSWEEP_SAVE_AS(Class, name) BOOST_CLASS_EXPORT_GUID(seqsweep::Class, name)
