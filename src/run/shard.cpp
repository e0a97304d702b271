#include "run/shard.hpp"

#include <charconv>

#include "base/text.hpp"

namespace seqsweep {
namespace {

/// Zero unless all of `text` is a count.
std::size_t count_in(std::string_view text) {
  std::size_t count = 0;
  return std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size()
             ? count
             : 0;
}

std::optional<Shard> shard_from(std::string_view number, std::string_view count) {
  const Shard shard{count_in(number), count_in(count)};
  return shard.number >= 1 && shard.number <= shard.count ? std::optional(shard) : std::nullopt;
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  const std::vector<std::string> parts = split(text, '/');
  if (const auto shard = parts.size() == 2 ? shard_from(parts[0], parts[1]) : std::nullopt) return *shard;
  throw InputError("--shard takes NUMBER/COUNT, from 1/8 to 8/8 for example, and not '{}'.", text);
}

Shard Shard::of_store(const std::filesystem::path& store) {
  for (const std::string& piece : split(store.filename().string(), '.')) {
    const std::vector<std::string> words = split(piece, '-');
    if (words.size() == 4 && words[0] == "shard") return shard_from(words[1], words[3]).value_or(Shard());
  }
  return {};
}

std::filesystem::path Shard::store_beside(std::filesystem::path whole) const {
  return whole.replace_extension(fmt::format("shard-{}-of-{}{}", number, count, whole.extension().string()));
}

}  // namespace seqsweep
