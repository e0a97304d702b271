#include "methods/feature_block.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct SideBySide : Transform {
  std::vector<TransformPointer> blocks;
  std::vector<std::size_t> widths;

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    std::vector<FeatureMatrix> parts;
    parts.reserve(blocks.size());
    for (const TransformPointer& block : blocks) parts.push_back(block->apply(records));
    return FeatureMatrix::concatenate(parts);
  }

  ColumnNames describe(const ColumnNames& input, Findings& findings) const override {
    std::vector<ColumnNames> names;
    names.reserve(blocks.size());
    for (const TransformPointer& block : blocks) names.push_back(block->describe(input, findings));
    return [names, sizes = widths](std::size_t column) {
      std::size_t block = 0;
      for (; column >= sizes[block]; ++block) column -= sizes[block];
      return names[block](column);
    };
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Transform>(archive, *this, blocks, widths);
  }
};

class Concat : public Step {
 public:
  explicit Concat(const Parameters& parameters) {
    for (const Value& block : parameters.at("features").items) blocks_.push_back(make_block(block));
    if (std::ranges::all_of(blocks_, std::logical_not()))
      throw parameters.at("features").error("every block has a share of 0, which leaves no features.");
  }

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed seed) const override {
    auto joined = std::make_shared<SideBySide>();
    std::vector<FeatureMatrix> parts;
    for (std::size_t place = 0; place < blocks_.size(); ++place) {
      if (!blocks_[place]) continue;
      const FittedStep fitted = blocks_[place]->fit(view, seed.child(place));
      if (fitted.output.size() != view.size())
        throw InputError("a selector inside a feature block must keep all rows; remove refit = false.");
      parts.push_back(fitted.output.features());
      joined->blocks.push_back(fitted.transform);
      joined->widths.push_back(parts.back().columns());
    }
    return {joined, view.with_features(FeatureMatrix::concatenate(parts))};
  }

  double plan(const Dataset& data, Shape& shape) const override {
    double seconds = 0;
    double columns = 0;
    double row_cost = 0;
    std::size_t channels = 0;
    for (const StepPointer& block : blocks_) {
      if (!block) continue;
      Shape part = shape;
      seconds += block->plan(data, part);
      channels = channels == 0 ? part.channels : 1;
      columns += part.columns;
      row_cost += part.columns * part.cell_cost;
    }
    shape.columns = columns;
    shape.channels = channels;
    shape.cell_cost = row_cost / std::max(columns, 1.0);
    return seconds;
  }

  [[nodiscard]] bool needs_fitting() const override {
    return std::ranges::any_of(blocks_,
                               [](const StepPointer& block) { return block && block->needs_fitting(); });
  }

  void list_plain_encoders(std::vector<Value>& encoders) const override {
    for (const StepPointer& block : blocks_) {
      if (block) block->list_plain_encoders(encoders);
    }
  }

 private:
  std::vector<StepPointer> blocks_;  // Null where the share is zero, so that the others keep their seeds.
};

}  // namespace

Method concat_method() {
  return {
      .name = "concat",
      .kind = "encoder",
      .summary = "Several feature blocks side by side, as one. A list under `features` means the same.",
      .parameters = {Parameter::part("features", "encoder", {}, "The blocks.").list()},
      .make = construct<Concat>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(SideBySide, "side_by_side")
