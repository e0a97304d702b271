#pragma once

#include <cstdint>

namespace seqsweep {

/// A sum over the columns of two rows. Hamming counts the columns that differ.
enum class Measure : std::uint8_t { product, squared_distance, manhattan, hamming };

}  // namespace seqsweep
