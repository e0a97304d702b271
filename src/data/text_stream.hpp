#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's.

namespace seqsweep {

/// A file's text in UTF-8, a piece of whole lines at a time, with LF or CRLF line ends. The file may be
/// gzipped, or marked as UTF-16 or UTF-32. The path `-` is standard input.
class TextStream {
 public:
  /// Reads the first piece, which is long enough to tell the file's format by.
  explicit TextStream(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view piece() const { return std::string_view(buffer_).substr(0, piece_size_); }

  /// On disk, or zero for a pipe.
  [[nodiscard]] std::size_t file_size() const { return file_size_; }

  /// Moves to the next piece. False at the end.
  bool next();

  /// Lengthens the piece until it does not end between quotation marks.
  void close_quotes();

 private:
  /// False at the end of the file.
  bool read_more();
  void add_lines();
  void convert_marked_text();

  std::string name_;
  std::shared_ptr<gzFile_s> file_;
  std::size_t file_size_ = 0;
  std::string buffer_;
  std::size_t piece_size_ = 0;
};

/// All of a file's text.
std::string read_text(const std::filesystem::path& path);

/// Walks over the lines of a text that are not blank.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  explicit Lines(TextStream& stream) : rest_(stream.piece()), stream_(&stream) {}

  /// Moves to the next line. False at the end.
  bool next();

  /// Without white space at its ends.
  [[nodiscard]] std::string_view text() const { return line_; }
  /// From 1, blank lines counted.
  [[nodiscard]] std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  TextStream* stream_ = nullptr;
  std::string_view line_;
  std::size_t number_ = 0;
};

}  // namespace seqsweep
