#pragma once

#include <cstdlib>

#include "base/text.hpp"

namespace seqsweep {

inline double number_in_environment(const char* name, double otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? parse_number(text).value_or(otherwise) : otherwise;
}

}  // namespace seqsweep
