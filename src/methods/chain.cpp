#include "methods/chain.hpp"

#include <ranges>

#include "seqsweep/registry.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct FittedChain : Transform {
  std::vector<TransformPointer> transforms;

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    Records current = records;
    for (const TransformPointer& transform : transforms) current.features = transform->apply(current);
    return current.features;
  }

  ColumnNames describe(const ColumnNames& input, Findings& findings) const override {
    ColumnNames names = input;
    for (const TransformPointer& transform : transforms) names = transform->describe(names, findings);
    return names;
  }

  bool pull_back(LinearTerms& function) const override {
    return std::ranges::all_of(std::views::reverse(transforms), [&](const TransformPointer& transform) {
      return transform->pull_back(function);
    });
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Transform>(archive, *this, transforms); }
};

}  // namespace

void Chain::add_scale_and_select(const Parameters& table) {
  if (table.has("scale") && !table.is("scale", "none")) add("scale", make<Step>(table.at("scale"), "scaler"));
  if (!table.has("select")) return;
  std::size_t index = 0;
  for (const Value& selector : table.at("select").items) {
    if (selector.text != "none") add(fmt::format("select {}", index++), make<Step>(selector, "selector"));
  }
}

FittedStep Chain::fit(const TrainingView& view, Seed seed) const {
  auto chain = std::make_shared<FittedChain>();
  TrainingView current = view;
  for (const Link& link : links_) {
    FittedStep fitted = link.step->fit(current, seed.child(link.place));
    if (fitted.transform) chain->transforms.push_back(fitted.transform);
    current = std::move(fitted.output);
  }
  return {chain, std::move(current)};
}

double Chain::plan(const Dataset& data, Shape& shape) const {
  double seconds = 0;
  for (const Link& link : links_) {
    seconds += link.step->plan(data, shape);
    if (link.place.starts_with("select") || link.place == "share") shape.channels = 1;
  }
  return seconds;
}

bool Chain::needs_fitting() const {
  return std::ranges::any_of(links_, [](const Link& link) { return link.step->needs_fitting(); });
}

void Chain::list_plain_encoders(std::vector<Value>& encoders) const {
  for (const Link& link : links_) link.step->list_plain_encoders(encoders);
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(FittedChain, "chain")
