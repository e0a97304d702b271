#include "experiment/job/pipeline_table.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "experiment/job/named_parts.hpp"
#include "experiment/preset/menu.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

const std::vector<Parameter>& pipeline_keys() {
  static const std::vector<Parameter> keys{
      Parameter::text("name", {}, "It names the pipeline in every output."),
      Parameter::part("features", "encoder", Value::list(), "").list(),
      Parameter::part("scale", "scaler", "none", "").or_words({"none"}),
      Parameter::part("select", "selector", Value::list(), "").list().or_words({"none"}),
      Parameter::part("classifier", "classifier", {}, "").optional(),
      Parameter::choice("preset", {"auto", "fast"}, "").with_default({}).optional(),
      Parameter::part("ensemble", "ensemble", "none", "").or_words({"none"}),
      Parameter::choice("fit_on", {"train", "all"}, ""),
      Parameter::choice("balance", {"none", "weights", "undersample"}, ""),
      Parameter::real("threshold", "none", "").inside(0, 1).or_words({"none", "tuned"}),
      Parameter::choice("strand", {"forward", "both"}, ""),
      Parameter::choice("incompatible", {"error", "skip"}, ""),
      Parameter::any("search", {}, "").optional(),
  };
  return keys;
}

/// A part whose parameter says "classifier" means the pipeline's own.
void share_classifier(Value& value, const Value& classifier) {
  const Value* name = value.find("method");
  const Method* method = name != nullptr ? find_method("selector", name->text) : nullptr;
  for (Value& item : value.items) share_classifier(item, classifier);
  for (const Parameter& parameter :
       method != nullptr ? std::span(method->parameters) : std::span<const Parameter>()) {
    Value* part = value.find(parameter.name);
    if (parameter.part_kind == "classifier" && part != nullptr && part->text == "classifier")
      *part = classifier;
  }
}

/// With fit_on = "all" an embedding has seen every record, so there is nothing to hold out from it.
void stop_cross_fitting(Value& value) {
  for (Value& item : value.items) stop_cross_fitting(item);
  if (value.find("cross_fit") != nullptr) value.set("cross_fit", "none");
}

bool reads_sequences(const Value& classifier) {
  if (const Value* members = classifier.find("estimators"))
    return std::ranges::all_of(members->items, reads_sequences);
  if (const Value* kernel = classifier.find("kernel")) return kernel->is_table();
  return find_method("classifier", classifier.at("method").text)->capabilities.reads_sequences;
}

void require_parts(const Value& definition, const std::string& subject) {
  const Parameters keys(definition);
  if (!keys.has("classifier")) {
    throw definition.error(R"({} needs the key 'classifier' or 'preset'. For example: classifier = "svm".)",
                           subject);
  }
  if (reads_sequences(keys.at("classifier")) && !keys.at("select").items.empty()) {
    throw keys.at("select").error(
        "the classifier of {} reads the sequences, so 'select' would have no effect. Remove it.", subject);
  }
  if (!keys.at("features").items.empty()) return;
  if (!reads_sequences(keys.at("classifier")) || !keys.is("scale", "none"))
    throw definition.error("{} needs the key 'features'. For example: features = \"kmer\".", subject);
}

void refuse_beside_preset(const Value& definition, const std::string& subject) {
  const Parameters keys(definition);
  for (const auto& [key, is_set] : {std::pair("classifier", keys.has("classifier")),
                                    {"scale", !keys.is("scale", "none")},
                                    {"select", !keys.at("select").items.empty()},
                                    {"ensemble", !keys.is("ensemble", "none")},
                                    {"fit_on", keys.is("fit_on", "all")}}) {
    if (is_set)
      throw keys.at(key).error("{} has a 'preset', which decides '{}' itself. Remove one of the two.",
                               subject, key);
  }
}

Cell resolve_cell(const Value& table, const std::string& subject) {
  if (const Value* each = find_choice(table, "each"))
    throw each->error("'each' cannot stand inside an option of a 'grid'.");
  Value definition = resolve_table(table, pipeline_keys(), subject);
  for (const char* key : {"name", "incompatible", "search"}) definition.erase(key);
  std::erase_if(definition.find("select")->items,
                [](const Value& selector) { return selector.text == "none"; });
  resolve_parts(pipeline_keys(), definition);
  if (definition.find("preset") != nullptr) {
    refuse_beside_preset(definition, subject);
    share_classifier(*definition.find("features"), resolve_method("classifier", "logistic"));
    return {"", definition, parts_identity(pipeline_keys(), definition).with(recipes_identity())};
  }
  require_parts(definition, subject);
  if (definition.at("fit_on").text == "all") stop_cross_fitting(*definition.find("features"));
  for (const char* key : {"features", "select"})
    share_classifier(*definition.find(key), definition.at("classifier"));
  return {"", definition, parts_identity(pipeline_keys(), definition)};
}

/// Nothing for a full grid.
std::optional<std::size_t> search_budget(const Value& table) {
  const Value* search = table.find("search");
  if (search == nullptr) return std::nullopt;
  const std::vector<Parameter> keys{
      Parameter::choice("method", {"random", "grid"}, ""),
      Parameter::integer("budget", {}, "It is the number of cells to try.")
          .between(1, kMostVariants)
          .only_when("method", {"random"}),
  };
  const Parameters parameters(
      resolve_table(search->is_text() ? Value::table({{"method", *search}}).placed_at(*search) : *search,
                    keys, "'search'"));
  return parameters.has("budget") ? std::optional(parameters.count("budget")) : std::nullopt;
}

/// Variants that resolve alike differ only in parameters that do not apply, such as `degree` under the RBF
/// kernel. They become one cell, labelled with what they have in common.
std::vector<Cell> merge_alike(std::vector<Variant> variants, const std::string& subject) {
  std::vector<Cell> cells;
  std::vector<std::vector<Setting>> settings;
  std::unordered_map<Digest, std::size_t> index_of;
  for (Variant& variant : variants) {
    Cell cell = resolve_cell(variant.value, subject);
    const auto [known, is_new] = index_of.try_emplace(cell.identity, cells.size());
    if (is_new) {
      cells.push_back(std::move(cell));
      settings.push_back(std::move(variant.settings));
    } else {
      std::erase_if(settings[known->second], [&](const Setting& setting) {
        return std::ranges::count(variant.settings, setting) == 0;
      });
    }
  }
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i].label = settings_label(settings[i]);
  return cells;
}

std::vector<Cell> list_cells(const Value& table, const std::string& subject, const Reveal& reveal,
                             Seed seed) {
  const std::optional<std::size_t> budget = search_budget(table);
  if (!budget) return merge_alike(all_variants(table, "grid", reveal), subject);
  std::unordered_set<Digest> drawn;
  const auto is_new = [&](const Value& variant) {
    return drawn.insert(resolve_cell(variant, subject).identity).second;
  };
  return merge_alike(random_variants(table, *budget, seed.child("search"), reveal, is_new), subject);
}

}  // namespace

Value resolve_pipeline(const Value& table) {
  return resolve_cell(table, "a pipeline").definition;
}

std::vector<PipelineSpec> read_pipeline_table(const Value& table, const Value& job, Seed seed) {
  const Value* name = table.find("name");
  if (name == nullptr || !name->is_text()) resolve_table(table, pipeline_keys(), "[[pipeline]]");
  const std::string table_name = table.at("name").text;
  const std::string subject = fmt::format("pipeline '{}'", table_name);
  const Reveal reveal = [&](Value& value) { inline_named_parts(value, pipeline_keys(), job); };

  std::vector<PipelineSpec> pipelines;
  for (Variant& variant : all_variants(table, "each", reveal)) {
    const auto setting = [&](const char* key) {
      const Value* value = variant.value.find(key);
      if (value != nullptr && is_choice(*value))
        throw value->error("'{}' cannot be tuned by a grid. Use 'each'.", key);
      return value != nullptr ? value->text : "";
    };
    pipelines.push_back({
        .name = variant.settings.empty()
                    ? table_name
                    : fmt::format("{}[{}]", table_name, settings_label(variant.settings)),
        .table_name = table_name,
        .origin = table.origin,
        .factors = variant.settings,
        .cells = list_cells(variant.value, subject, reveal, seed),
        .fit_on_all = setting("fit_on") == "all",
        .skip_incompatible = setting("incompatible") == "skip",
    });
  }
  return pipelines;
}

}  // namespace seqsweep
