#pragma once

#include <gmock/gmock.h>

#include "experiment/job/toml_input.hpp"
#include "numeric/simd/target.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/dataset.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

inline constexpr std::array kAllStorages{Storage::bits, Storage::counts, Storage::reals, Storage::sparse};

inline Value toml(std::string_view text) {
  return parse_toml_value(text, "test");
}

/// A third of the values are not zero, and they are of the widest kind that `storage` holds.
FeatureMatrix random_matrix(std::size_t rows, std::size_t columns, Storage storage, std::uint64_t seed);

/// Sequences of 12 bases, and features whose first columns tell the classes apart.
Dataset random_dataset(std::size_t rows, std::size_t columns, std::size_t classes, Storage storage,
                       std::uint64_t seed);

inline TrainingView view_of(const Dataset& data, std::size_t rows) {
  return data.training_view(all_indices(rows), all_indices(data.size()));
}

/// The message of the InputError that `action` throws, or nothing.
std::string input_error(const std::function<void()>& action);

/// Runs a test once for each instruction set of this CPU.
class ForEachKernel : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    use_kernel(GetParam());
    clear_cache();
  }

  void TearDown() override {
    use_kernel(available_kernels().front());
    clear_cache();
  }
};

}  // namespace seqsweep
