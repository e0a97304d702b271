#include "experiment/job/overrides.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "experiment/job/sweeps.hpp"
#include "experiment/job/toml_input.hpp"

namespace seqsweep {
namespace {

using Path = std::span<const std::string>;

void set_at(Value& target, Path path, const Value& value);

void set_in_list(Value& list, Path path, const Value& value) {
  const std::optional<double> index = parse_number(path.front());
  if (!index) {
    for (Value& item : list.items) set_at(item, path, value);
    return;
  }
  if (*index < 0 || *index >= static_cast<double>(list.items.size())) {
    throw value.error("the list has {} items, counted from 0.", list.items.size());
  }
  set_at(list.items[static_cast<std::size_t>(*index)], path.subspan(1), value);
}

void set_at(Value& target, Path path, const Value& value) {
  if (path.empty()) {
    target = value;
    return;
  }
  if (target.is_list()) return set_in_list(target, path, value);
  if (target.is_text() && target.text == "none") return;
  if (target.is_text()) target = Value::table({{"use", target}}).placed_at(target);
  if (!target.is_table()) throw value.error("'{}' cannot be set inside {}.", path.front(), target.to_toml());
  if (is_choice(target) && path.front() != "each" && path.front() != "grid")
    return set_at(target.items.front(), path, value);
  Value* next = target.find(path.front());
  set_at(next != nullptr ? *next : target.set(path.front(), Value::table().placed_at(value)), path.subspan(1),
         value);
}

/// `path` starts with the name of some of the tables, or else goes for all of them.
void set_in_named(Value& tables, Path path, const Value& value, std::string_view what) {
  std::vector<std::string> names;
  for (const Value& table : tables.items)
    names.push_back(table.find("name") != nullptr ? table.at("name").text : "");
  const auto has_key = [&](const Value& table) { return table.find(path.front()) != nullptr; };
  std::string pattern = "*";
  // A name may hold dots, so the longest one that fits is taken.
  std::size_t length = path.size() - 1;
  for (; length > 0; --length) {
    const std::string joined = fmt::format("{}", fmt::join(path.first(length), "."));
    if (std::ranges::none_of(names, [&](const std::string& name) { return matches_glob(joined, name); }))
      continue;
    pattern = joined;
    break;
  }
  path = path.subspan(length);
  if (length == 0 && path.size() > 1 && std::ranges::none_of(tables.items, has_key) &&
      path.front() != "columns" && path.front() != "test") {
    std::erase(names, "");
    throw value.error("no {} is named '{}'. {}", what, path.front(), suggest(path.front(), names));
  }
  std::vector<Value*> chosen;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (matches_glob(pattern, names[i])) chosen.push_back(&tables.items[i]);
  }
  // Of several, those without the part are passed over: pipeline.*.select.wolves spares plain pipelines.
  const bool only_where_present =
      path.size() > 1 && std::ranges::any_of(chosen, [&](const Value* table) { return has_key(*table); });
  for (Value* table : chosen) {
    if (!only_where_present || has_key(*table)) set_at(*table, path, value);
  }
}

}  // namespace

void apply_override(Value& job, const std::string& assignment) {
  const std::string origin = "--set " + assignment;
  const std::size_t equals = assignment.find('=');
  const std::vector<std::string> path = split(trim(std::string_view(assignment).substr(0, equals)), '.');
  if (equals == std::string::npos || std::ranges::count(path, "") > 0) {
    throw InputError("{}: expected KEY=VALUE, as in evaluation.repeats=1.", origin);
  }
  const Value value = parse_toml_value(trim(std::string_view(assignment).substr(equals + 1)), origin);
  Value* section = job.find(path.front());
  if (section != nullptr && section->is_list() && path.size() > 1) {
    set_in_named(*section, Path(path).subspan(1), value, path.front());
  } else {
    set_at(job, path, value);
  }
}

}  // namespace seqsweep
