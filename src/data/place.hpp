#pragma once

#include <string_view>

#include "seqsweep/error.hpp"

namespace seqsweep {

/// A line of a data file.
struct Place {
  std::string_view file;
  std::size_t line = 0;

  template <class... Arguments>
  [[nodiscard]] InputError error(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    return InputError("{}{}: {}", file, line > 0 ? fmt::format(":{}", line) : "",
                      fmt::format(format, std::forward<Arguments>(arguments)...));
  }
};

}  // namespace seqsweep
