#include "seqsweep/registry.hpp"

#include <algorithm>

#include "methods/feature_block.hpp"
#include "seqsweep/encoder.hpp"

namespace seqsweep {

#define SEQSWEEP_METHOD(name) Method name##_method();
#include "methods/built_in.def"
#undef SEQSWEEP_METHOD

namespace {

std::vector<Method>& methods() {
  static std::vector<Method> registered{
#define SEQSWEEP_METHOD(name) name##_method(),
#include "methods/built_in.def"
#undef SEQSWEEP_METHOD
  };
  return registered;
}

/// Calls `visit(kind, value)` for each method nested in a resolved table.
template <class Table>
void for_each_part(std::span<const Parameter> keys, Table& table, auto visit) {
  for (const Parameter& parameter : keys) {
    auto* value = table.find(parameter.name);
    if (parameter.type != Parameter::Type::part || value == nullptr) continue;
    for (auto& part : parameter.is_list ? std::span(value->items) : std::span(value, 1)) {
      if (!part.is_text() || std::ranges::count(parameter.words, part.text) == 0)
        visit(parameter.part_kind, part);
    }
  }
}

}  // namespace

std::vector<Parameter> Method::keys() const {
  std::vector<Parameter> all = parameters;
  if (capabilities.positional) std::ranges::copy(Encoder::length_parameters(), std::back_inserter(all));
  if (kind == Encoder::kKind) std::ranges::copy(block_parameters(), std::back_inserter(all));
  return all;
}

const std::vector<Method>& all_methods() {
  return methods();
}

void register_method(Method method) {
  if (find_method(method.kind, method.name) != nullptr) {
    throw std::logic_error(fmt::format("the {} '{}' is already registered", method.kind, method.name));
  }
  methods().push_back(std::move(method));
}

std::vector<std::string> method_names(std::string_view kind) {
  std::vector<std::string> names;
  for (const Method& method : methods()) {
    if (method.kind == kind) names.push_back(method.name);
  }
  return names;
}

const Method* find_method(std::string_view kind, std::string_view name) {
  const auto found = std::ranges::find_if(
      methods(), [&](const Method& method) { return method.kind == kind && method.name == name; });
  return found == methods().end() ? nullptr : &*found;
}

Value resolve_method(std::string_view kind, const Value& written) {
  const Value table = written.is_text() ? Value::table({{"method", written}}).placed_at(written) : written;
  const Value* name = table.find("method");
  if (name == nullptr || !name->is_text()) {
    throw written.error("expected the name of a {}, or a table with the key 'method', not {}. {}", kind,
                        written.to_toml(), suggest("", method_names(kind)));
  }
  const Method* method = find_method(kind, name->text);
  if (method == nullptr)
    throw name->error("unknown {} '{}'. {}", kind, name->text, suggest(name->text, method_names(kind)));

  std::vector<Parameter> keys = method->keys();
  keys.insert(keys.begin(), Parameter::text("method", {}, ""));
  Value resolved = resolve_table(table, keys, fmt::format("{} '{}'", kind, method->name));
  resolve_parts(keys, resolved);
  return resolved;
}

void resolve_parts(std::span<const Parameter> keys, Value& table) {
  for_each_part(keys, table, [](const std::string& kind, Value& part) { part = resolve_method(kind, part); });
}

Digest method_identity(std::string_view kind, const Value& resolved) {
  const Method& method = *find_method(kind, resolved.at("method").text);
  return digest_of(kind, method.version, parts_identity(method.keys(), resolved));
}

Digest parts_identity(std::span<const Parameter> keys, const Value& table) {
  Digest identity = digest_of(table.to_toml());
  for_each_part(keys, table, [&](const std::string& kind, const Value& part) {
    identity = identity.with(method_identity(kind, part));
  });
  return identity;
}

}  // namespace seqsweep
