#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace seqsweep {

/// A file's text in UTF-8, with LF or CRLF line ends. It may be gzipped, or marked as UTF-16 or UTF-32.
std::string read_text(const std::filesystem::path& path);

bool is_utf8(std::string_view text);

/// With each accented letter in its one composed form, however it was typed.
std::string composed(std::string_view text);

/// Walks over the lines of a text that are not blank.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// Moves to the next line. False at the end.
  bool next();

  /// Without white space at its ends.
  [[nodiscard]] std::string_view text() const { return line_; }
  /// From 1, blank lines counted.
  [[nodiscard]] std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
};

}  // namespace seqsweep
