#include "data/text_file.hpp"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <system_error>

#include "base/text.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

std::string read_bytes(const std::filesystem::path& path) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError("cannot open '{}': {}.", path.string(), std::generic_category().message(errno));
  constexpr unsigned kChunk = 1 << 18;
  std::error_code unknown_size;
  const std::size_t size = std::filesystem::file_size(path, unknown_size);
  std::string bytes;
  if (!unknown_size) bytes.reserve(size + kChunk);
  for (int count = kChunk; count > 0;) {
    bytes.resize(bytes.size() + kChunk);
    count = gzread(file.get(), &bytes[bytes.size() - kChunk], kChunk);
    bytes.resize(bytes.size() - kChunk + std::max(count, 0));
  }
  int status = Z_OK;
  const char* cause = gzerror(file.get(), &status);
  if (status == Z_ERRNO) throw InputError("cannot read {}.", cause);
  if (status != Z_OK) throw InputError("{}. The gzip file is cut off or damaged; fetch it again.", cause);
  return bytes;
}

}  // namespace

std::string read_text(const std::filesystem::path& path) {
  std::string text = read_bytes(path);
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const auto size = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), INT32_MAX));
  if (const char* encoding = ucnv_detectUnicodeSignature(text.data(), size, &mark, &status)) {
    if (text.size() > INT32_MAX / 2)
      throw InputError("'{}' is over 1 GB; save it as UTF-8 without a BOM.", path.string());
    std::string converted;
    text = std::move(icu::UnicodeString(&text[mark], size - mark, encoding).toUTF8String(converted));
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError("'{}' is not a text file. Save it as plain text (FASTA, CSV or TSV) in UTF-8.",
                     path.string());
  }
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string composed(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  return icu::Normalizer2::getNFCInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(text), status)
      .toUTF8String(result);
}

bool Lines::next() {
  for (line_ = {}; line_.empty() && !rest_.empty(); ++number_) {
    const std::size_t end = std::min(rest_.find('\n'), rest_.size() - 1) + 1;
    line_ = trim(rest_.substr(0, end));
    rest_.remove_prefix(end);
  }
  return !line_.empty();
}

}  // namespace seqsweep
