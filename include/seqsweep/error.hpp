#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace seqsweep {

/// A fault that the user can mend: in the command, the job or the data. The program exits with 2.
class InputError : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit InputError(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// A sentence that names the nearest of `valid` to `given`, if any is near, and lists the choices.
std::string suggest(std::string_view given, std::span<const std::string> valid);

}  // namespace seqsweep
