#pragma once

#include <cstdint>
#include <vector>

#include "data/place.hpp"

namespace seqsweep {

/// Whether text is more likely bases than a title or a column's name.
bool looks_like_sequence(std::string_view text);

/// Case is ignored, U is T, and spaces are skipped. Throws InputError for any other letter than IUPAC's.
void append_bases(std::string_view letters, std::string_view id, const Place& place,
                  std::vector<std::uint8_t>& bases);

}  // namespace seqsweep
