#pragma once

#include "seqsweep/value.hpp"

namespace seqsweep {

/// `file` is used for the origins of values and for errors.
Value parse_toml(std::string_view text, const std::string& file);

/// A value typed on the command line: TOML if it parses as such, else plain text.
Value parse_toml_value(std::string_view text, const std::string& origin);

}  // namespace seqsweep
