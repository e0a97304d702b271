#include "data/text_stream.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

constexpr unsigned kChunk = 1 << 17;
constexpr std::size_t kLinesToJudgeBy = 256;
constexpr std::size_t kMostBytesToJudgeBy = 1 << 24;
constexpr std::size_t kLongestLine = std::size_t{1} << 31;

}  // namespace

TextStream::TextStream(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()) {
  gzFile file = path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb");
  if (file == nullptr)
    throw InputError("cannot open '{}': {}.", name_, std::generic_category().message(errno));
  file_.reset(file, gzclose);
  if (path != "-" && std::filesystem::is_regular_file(path)) file_size_ = std::filesystem::file_size(path);
  read_more();
  convert_marked_text();
  add_lines();
  if (piece().find('\n') == std::string::npos) std::ranges::replace(buffer_, '\r', '\n');
  for (std::size_t lines = std::ranges::count(piece(), '\n');
       lines < kLinesToJudgeBy && piece_size_ < kMostBytesToJudgeBy && file_;) {
    const std::size_t before = piece_size_;
    add_lines();
    lines += std::ranges::count(piece().substr(before), '\n');
  }
}

bool TextStream::read_more() {
  if (!file_) return false;
  const std::size_t before = buffer_.size();
  buffer_.resize(before + kChunk);
  const int count = gzread(file_.get(), &buffer_[before], kChunk);
  buffer_.resize(before + std::max(count, 0));
  int status = Z_OK;
  const char* cause = gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw InputError("cannot read {}.", cause);
  if (status != Z_OK) throw InputError("{}. The gzip file is cut off or damaged; fetch it again.", cause);
  if (count == 0) file_.reset();
  return count > 0;
}

void TextStream::convert_marked_text() {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const char* encoding =
      ucnv_detectUnicodeSignature(buffer_.data(), static_cast<std::int32_t>(buffer_.size()), &mark, &status);
  if (encoding == nullptr) return;
  while (read_more()) {
    if (buffer_.size() > INT32_MAX / 2)
      throw InputError("'{}' is over 1 GB; save it as UTF-8 without a BOM.", name_);
  }
  std::string converted;
  buffer_ =
      std::move(icu::UnicodeString(&buffer_[mark], static_cast<std::int32_t>(buffer_.size()) - mark, encoding)
                    .toUTF8String(converted));
}

/// Takes every whole line that has been read into the piece, and reads on if there is none.
void TextStream::add_lines() {
  for (std::size_t searched = piece_size_;; read_more()) {
    const std::string_view fresh = std::string_view(buffer_).substr(searched);
    if (fresh.find('\0') != std::string::npos)
      throw InputError("'{}' is not a text file. Save it as plain text (FASTA, CSV or TSV) in UTF-8.", name_);
    if (!file_ || fresh.find('\n') != std::string::npos) {
      piece_size_ = file_ ? searched + fresh.rfind('\n') + 1 : buffer_.size();
      return;
    }
    searched = buffer_.size();
    if (searched - piece_size_ > kLongestLine)
      throw InputError("'{}' has a line of over 2 GB. Wrap it.", name_);
  }
}

bool TextStream::next() {
  buffer_.erase(0, std::exchange(piece_size_, 0));
  add_lines();
  return piece_size_ > 0;
}

void TextStream::close_quotes() {
  for (std::size_t counted = 0, marks = 0;; add_lines()) {
    marks += std::ranges::count(piece().substr(std::exchange(counted, piece_size_)), '"');
    if (marks % 2 == 0 || !file_) return;
  }
}

std::string read_text(const std::filesystem::path& path) {
  TextStream stream(path);
  std::string text(stream.piece());
  while (stream.next()) text += stream.piece();
  return text;
}

bool Lines::next() {
  for (line_ = {}; line_.empty(); ++number_) {
    if (rest_.empty()) {
      if (stream_ == nullptr || !stream_->next()) return false;
      rest_ = stream_->piece();
    }
    line_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
    // Most lines need no trimming, and the call would take a tenth of the time.
    const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (line_.empty() || !is_visible(line_.front()) || !is_visible(line_.back())) line_ = trim(line_);
  }
  return true;
}

}  // namespace seqsweep
