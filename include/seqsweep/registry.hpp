#pragma once

#include "seqsweep/digest.hpp"
#include "seqsweep/method.hpp"

namespace seqsweep {

const std::vector<Method>& all_methods();

/// Adds a method from outside the tree. Call it before any job is read.
void register_method(Method method);

std::vector<std::string> method_names(std::string_view kind);

/// Null when there is none.
const Method* find_method(std::string_view kind, std::string_view name);

/// Checks a method as a job writes it, a name or a table with `method`, and those nested in it. The result
/// is a table with every default filled in.
Value resolve_method(std::string_view kind, const Value& written);

/// A hash of a resolved method: its parameters and version, and those of the methods nested in it.
Digest method_identity(std::string_view kind, const Value& resolved);

/// The same two, for the methods in any table that `keys` declares.
void resolve_parts(std::span<const Parameter> keys, Value& table);
Digest parts_identity(std::span<const Parameter> keys, const Value& table);

/// Builds a method, resolved or not. `Contract` is Encoder, Classifier, or the like.
template <class Contract>
std::shared_ptr<const Contract> make(const Value& written, std::string_view kind = Contract::kKind) {
  const Parameters parameters(resolve_method(kind, written));
  return std::dynamic_pointer_cast<const Contract>(
      find_method(kind, parameters.text("method"))->make(parameters));
}

}  // namespace seqsweep
