#include "methods/network/layer_list.hpp"

#include <algorithm>
#include <ranges>

#include "methods/network/training.hpp"

namespace seqsweep {
namespace {

using Kind = LayerSpec::Kind;

Parameters resolve_layer(const Value& written) {
  std::vector<std::string> types{"conv",    "max_pool", "global_max_pool", "global_mean_pool",
                                 "dropout", "dense"};
  std::ranges::copy(activation_names(), std::back_inserter(types));
  std::vector<Parameter> keys{
      Parameter::choice("type", types, "For example: type = \"conv\".").with_default({}),
  };
  const Value table = written.is_text() ? Value::table({{"type", written}}).placed_at(written) : written;
  Value type_alone = Value::table().placed_at(table);
  if (const Value* given = table.find("type")) type_alone.set("type", *given);
  const std::string type =
      resolve_table(table.is_table() ? type_alone : table, keys, "a layer").at("type").text;
  const auto count = [&](const char* key, Value fallback, const char* help) {
    keys.push_back(Parameter::integer(key, std::move(fallback), help).between(1, 100'000));
  };
  if (type == "conv") {
    count("filters", {}, "For example: filters = 64.");
    count("width", {}, "It is the number of positions that a filter sees.");
    keys.push_back(Parameter::choice("padding", {"valid", "same"}, ""));
  }
  if (type == "max_pool") count("width", 2, "");
  if (type == "dense") count("units", {}, "For example: units = 32.");
  if (type == "dropout")
    keys.push_back(Parameter::real("rate", {}, "It is the share that is silenced.").between(0, 0.99));
  return Parameters(resolve_table(table, keys, fmt::format("a layer of type '{}'", type)));
}

/// No activation changes which value is the largest, so a convolution can pool first and save their work.
void add_max_pool(std::size_t pool, std::vector<LayerSpec>& layers) {
  const auto last = std::ranges::find_if(
      std::views::reverse(layers), [](const LayerSpec& layer) { return layer.kind != Kind::activation; });
  if (last != layers.rend() && last->kind == Kind::convolution && last->pool == 1) {
    last->pool = pool;
  } else {
    layers.push_back({.kind = Kind::max_pool, .pool = pool});
  }
}

void add_layer(const Parameters& layer, std::vector<LayerSpec>& layers) {
  const std::string& type = layer.text("type");
  if (type == "conv") {
    if (layer.is("padding", "same")) layers.push_back({.kind = Kind::padding, .width = layer.count("width")});
    layers.push_back(
        {.kind = Kind::convolution, .units = layer.count("filters"), .width = layer.count("width")});
  } else if (type == "max_pool" || type == "global_max_pool") {
    add_max_pool(layer.has("width") ? layer.count("width") : LayerSpec::kWholeLength, layers);
  } else if (type == "global_mean_pool") {
    layers.push_back({.kind = Kind::mean_pool, .pool = LayerSpec::kWholeLength});
  } else if (type == "dropout") {
    layers.push_back({.kind = Kind::dropout, .rate = static_cast<float>(layer.real("rate"))});
  } else if (type == "dense") {
    layers.push_back({.kind = Kind::dense, .units = layer.count("units")});
  } else if (type != "linear") {
    layers.push_back(
        {.kind = Kind::activation, .activation = layer.one_of<Activation>("type", activation_names())});
  }
}

}  // namespace

std::vector<LayerSpec> read_layers(const Value& list) {
  std::vector<LayerSpec> layers;
  bool has_dense = false;
  for (const Value& written : list.items) {
    const Parameters layer = resolve_layer(written);
    if (has_dense && (layer.is("type", "conv") || layer.text("type").ends_with("pool")))
      throw written.error("'{}' cannot follow a dense layer, which leaves no positions.", layer.text("type"));
    has_dense |= layer.is("type", "dense");
    add_layer(layer, layers);
  }
  return layers;
}

}  // namespace seqsweep
