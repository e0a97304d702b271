#include "experiment/preset/recipe.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "experiment/job/pipeline_table.hpp"
#include "experiment/job/toml_input.hpp"

namespace seqsweep {

Value member_definition(const Recipe& recipe, const Indices& settings, const Value& shared) {
  std::string text = recipe.pipeline;
  for (std::size_t dial = 0; dial < settings.size(); ++dial)
    boost::replace_all(text, "$" + recipe.dials[dial].name, recipe.dials[dial].values[settings[dial]]);
  Value table = parse_toml(text, "the preset's member " + recipe.name);
  table.set("name", recipe.name);
  table.set("balance", shared.at("balance"));
  if (shared.at("strand").text == "both") table.set("strand", "both");
  if (const Value* features = table.find("features"); features != nullptr && features->text == "own")
    table.set("features", shared.at("features"));
  return resolve_pipeline(table);
}

Indices starting_settings(const Recipe& recipe) {
  Indices settings;
  for (const Recipe::Dial& dial : recipe.dials) settings.push_back(dial.values.size() / 2);
  return settings;
}

}  // namespace seqsweep
