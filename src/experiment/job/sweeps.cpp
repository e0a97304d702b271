#include "experiment/job/sweeps.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "seqsweep/parameters.hpp"

namespace seqsweep {
namespace {

/// Choices of the other kind are not entered: what is inside counts only once they are made.
template <class AnyValue>
AnyValue* locate(AnyValue& value, std::string_view kind, std::string& path) {
  if (is_choice(value)) return value.find(kind) != nullptr ? &value : nullptr;
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (AnyValue* found = locate(value.items[i], kind, path)) {
      path = fmt::format(".{}{}", value.is_table() ? value.keys[i] : std::to_string(i), path);
      return found;
    }
  }
  return nullptr;
}

std::vector<Value> range_options(const Value& table) {
  const std::vector<Parameter> keys{
      Parameter::real("from", {}, "The first value."),
      Parameter::real("to", {}, "The last value."),
      Parameter::real("step", {}, "Added each time.").above(0).optional(),
      Parameter::real("times", {}, "Multiplied each time.").above(1).optional(),
  };
  const Parameters range(resolve_table(table, keys, "a range"));
  const bool is_geometric = range.has("times");
  const double from = range.real("from");
  const double to = range.real("to");
  if (is_geometric == range.has("step") || to < from || (is_geometric && from <= 0)) {
    throw table.error(
        "a range goes up by either 'step' or 'times', as in {{ from = 0.01, to = 100, times = 10 }}.");
  }
  const double by = range.real(is_geometric ? "times" : "step");
  const double steps =
      std::floor((is_geometric ? std::log(to / from) / std::log(by) : (to - from) / by) + 1e-9);
  if (!(steps < kMostVariants)) throw table.error("a range may have {} values at most.", kMostVariants);
  const bool is_whole =
      std::ranges::all_of(table.items, [](const Value& bound) { return bound.type == Value::Type::integer; });
  std::vector<Value> options;
  for (int step = 0; step <= steps; ++step) {
    // Rounded, so that three steps of 0.1 are the 0.3 that a list would have.
    const double exact = is_geometric ? from * std::pow(by, step) : from + step * by;
    const double number = parse_number(fmt::format("{:.14g}", exact)).value_or(exact);
    options.push_back((is_whole ? Value(static_cast<std::int64_t>(number)) : Value(number)).placed_at(table));
  }
  return options;
}

std::vector<Value> options_of(const Value& choice) {
  if (choice.keys.size() > 1) throw choice.error("'each' or 'grid' must be the only key of its table.");
  const Value& options = choice.items.front();
  if (options.is_table()) return range_options(options);
  if (!options.is_list() || options.items.empty()) {
    throw options.error("'{}' takes a list of one value or more, or a range.", choice.keys.front());
  }
  return options.items;
}

/// The first choice that is still open in a variant.
class OpenChoice {
 public:
  OpenChoice(Variant& variant, std::string_view kind, const Reveal& reveal) : variant_(variant) {
    reveal(variant.value);
    place_ = locate(variant.value, kind, path_);
    if (place_ != nullptr) options_ = options_of(*place_);
  }

  [[nodiscard]] std::size_t size() const { return options_.size(); }

  Variant choose(std::size_t option) {
    *place_ = options_[option];
    Variant chosen = variant_;
    // A choice of what to `use` is a choice of the part itself.
    chosen.settings.push_back(
        {path_.ends_with(".use") ? path_.substr(0, path_.rfind('.')) : path_, options_[option].to_label()});
    return chosen;
  }

 private:
  Variant& variant_;
  std::string path_;
  Value* place_;
  std::vector<Value> options_;
};

void expand(Variant variant, std::string_view kind, const Reveal& reveal, std::vector<Variant>& variants) {
  OpenChoice choice(variant, kind, reveal);
  for (std::size_t option = 0; option < choice.size(); ++option)
    expand(choice.choose(option), kind, reveal, variants);
  if (choice.size() > 0) return;
  if (variants.size() == kMostVariants) {
    throw variant.value.error("'{}' makes more than {} combinations. Use fewer values{}.", kind,
                              kMostVariants,
                              kind == "grid" ? ", or search = { method = \"random\", budget = N }" : "");
  }
  variants.push_back(std::move(variant));
}

void shorten_keys(std::vector<Variant>& variants) {
  std::map<std::string, std::string> short_keys;
  for (const Variant& variant : variants) {
    for (const Setting& setting : variant.settings) short_keys[setting.key];
  }
  for (auto& entry : short_keys) {
    const std::string& path = entry.first;
    const auto is_shared = [&](std::string_view end) {
      return std::ranges::any_of(
          short_keys, [&](const auto& other) { return other.first != path && other.first.ends_with(end); });
    };
    std::size_t dot = path.rfind('.');
    while (dot > 0 && (is_shared(path.substr(dot)) || std::isdigit(path[dot + 1]) != 0))
      dot = path.rfind('.', dot - 1);
    entry.second = path.substr(dot + 1);
  }
  for (Variant& variant : variants) {
    for (Setting& setting : variant.settings) setting.key = short_keys.at(setting.key);
  }
}

}  // namespace

std::string settings_label(const std::vector<Setting>& settings) {
  std::string label;
  for (const Setting& setting : settings)
    label += fmt::format("{}{}={}", label.empty() ? "" : ",", setting.key, setting.value);
  return label;
}

bool is_choice(const Value& value) {
  return value.find("each") != nullptr || value.find("grid") != nullptr;
}

const Value* find_choice(const Value& value, std::string_view kind) {
  std::string path;
  return locate(value, kind, path);
}

std::vector<Variant> all_variants(const Value& value, std::string_view kind, const Reveal& reveal) {
  std::vector<Variant> variants;
  expand({value, {}}, kind, reveal, variants);
  shorten_keys(variants);
  return variants;
}

std::vector<Variant> random_variants(const Value& value, std::size_t count, Seed seed, const Reveal& reveal,
                                     const std::function<bool(const Value&)>& is_new) {
  // After this many repeats in a row, the grid is taken to be used up.
  constexpr std::size_t kPatience = 1000;
  Random random(seed);
  std::vector<Variant> variants;
  for (std::size_t repeats = 0; variants.size() < count && repeats < kPatience; ++repeats) {
    Variant variant{value, {}};
    while (true) {
      OpenChoice choice(variant, "grid", reveal);
      if (choice.size() == 0) break;
      variant = choice.choose(random.below(choice.size()));
    }
    if (!is_new(variant.value)) continue;
    variants.push_back(std::move(variant));
    repeats = 0;
  }
  shorten_keys(variants);
  return variants;
}

}  // namespace seqsweep
