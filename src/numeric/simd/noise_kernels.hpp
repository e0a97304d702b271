#pragma once

#include <cstdint>
#include <span>

namespace seqsweep {

/// Random numbers that are a hash of a key and a position, so they can be made again instead of kept.
/// They are the same on every CPU. All counts are padded.
struct NoiseKernels {
  /// Zeroes a share `rate` of the values, and scales up the others to keep the mean.
  void (*drop)(std::uint64_t key, float rate, const float* inputs, std::size_t count, float* outputs);

  /// Sets `sum` to `scale` times the sum of each key's vector, whose values are uniform from -1 to 1.
  void (*sum_vectors)(std::span<const std::uint64_t> keys, float scale, std::size_t count, float* sum);
};

const NoiseKernels& noise_kernels();

}  // namespace seqsweep
