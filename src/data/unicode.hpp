#pragma once

#include <string>
#include <string_view>

namespace seqsweep {

bool is_utf8(std::string_view text);

/// With each accented letter in its one composed form, however it was typed.
std::string composed(std::string_view text);

}  // namespace seqsweep
