#include "methods/feature_block.hpp"

#include "methods/chain.hpp"
#include "methods/selectors/ranking_selector.hpp"
#include "seqsweep/encoder.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

/// Ranking selectors leave their columns best first, so a share is the leading ones.
class LeadingShare : public Selector {
 public:
  explicit LeadingShare(const Value& share) : Selector("share", digest_of(share.real)), share_(share) {}

  [[nodiscard]] Selection select(const TrainingView& view, Seed /*seed*/) const override {
    return {all_indices(RankingSelector::kept(share_, view.features().columns()))};
  }

  double plan(const Dataset& /*data*/, Shape& shape) const override {
    shape.columns =
        static_cast<double>(RankingSelector::kept(share_, static_cast<std::size_t>(shape.columns)));
    return 0;
  }

 private:
  Value share_;
};

}  // namespace

std::vector<Parameter> block_parameters() {
  return {
      Parameter::part("scale", "scaler", {}, "Scales this block alone.").or_words({"none"}).optional(),
      Parameter::part("select", "selector", {}, "Selects within this block.")
          .list()
          .or_words({"none"})
          .optional(),
      Parameter::real("share", {}, "Keeps this leading part of the block's ranked columns, rounded up.")
          .between(0, 1)
          .optional(),
  };
}

StepPointer make_block(const Value& resolved) {
  const Parameters keys(resolved);
  Value plain = resolved;
  for (const Parameter& key : block_parameters()) plain.erase(key.name);
  const double share = keys.real_or("share", 1);
  if (share == 0) return nullptr;
  auto chain = std::make_shared<Chain>();
  chain->add("encoder", make<Step>(plain, Encoder::kKind));
  chain->add_scale_and_select(keys);
  if (share < 1) chain->add("share", std::make_shared<LeadingShare>(keys.at("share")));
  return chain;
}

StepPointer make_features(const Value& blocks) {
  return make<Step>(Value::table({{"method", "concat"}, {"features", blocks}}).placed_at(blocks),
                    Encoder::kKind);
}

}  // namespace seqsweep
