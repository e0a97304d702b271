#include "store/journal.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "base/text.hpp"

namespace seqsweep {
namespace {

constexpr std::string_view kMagic = "seqsweep journal ";
constexpr std::string_view kVersion = "1\n";

struct Frame {
  std::uint64_t size;
  std::uint64_t checksum;
};

/// Takes the next record off `rest`.
std::optional<std::string_view> next_record(std::string_view& rest) {
  Frame frame{};
  if (rest.size() < sizeof frame) return std::nullopt;
  std::memcpy(&frame, rest.data(), sizeof frame);
  const std::string_view payload = rest.substr(sizeof frame, frame.size);
  if (payload.size() != frame.size || digest_of(payload).low != frame.checksum) return std::nullopt;
  rest.remove_prefix(sizeof frame + frame.size);
  return payload;
}

}  // namespace

std::filesystem::path journal_folder(const std::filesystem::path& store) {
  return store.string() + ".journal";
}

// A segment of the same number can only be one whose first record never arrived.
JournalWriter::JournalWriter(const std::filesystem::path& folder, const RunStart& start)
    : file_(folder / fmt::format("{:06}.log", start.run.number), O_WRONLY | O_CREAT | O_TRUNC) {
  file_.write(fmt::format("{}{}", kMagic, kVersion));
  append_bytes(to_bytes(start));
  sync();
  sync_path(folder);
  sync_path(folder.parent_path());
}

void JournalWriter::append_bytes(const Bytes& payload) {
  const Frame frame{payload.size(), digest_of(payload).low};
  Bytes record(sizeof frame, '\0');
  std::memcpy(record.data(), &frame, sizeof frame);
  file_.write(record + payload);
  has_unsynced_ = true;
}

void JournalWriter::sync_when_due() {
  if (has_unsynced_ && std::chrono::steady_clock::now() - last_sync_ >= std::chrono::milliseconds(500))
    sync();
}

void JournalWriter::sync() {
  file_.sync();
  has_unsynced_ = false;
  last_sync_ = std::chrono::steady_clock::now();
}

std::vector<Segment> read_segments(const std::filesystem::path& folder) {
  std::vector<Segment> segments;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::optional<double> number = parse_number(entry.path().stem().string());
    if (entry.path().extension() != ".log" || !number) continue;
    std::ifstream file(entry.path(), std::ios::binary);
    if (!file && std::filesystem::exists(entry.path()))
      throw InputError("cannot read '{}'.", entry.path().string());
    std::ostringstream bytes;
    bytes << file.rdbuf();
    segments.push_back({static_cast<std::uint32_t>(*number), std::move(bytes).str()});
  }
  std::ranges::sort(segments, {}, &Segment::number);
  return segments;
}

void replay_segment(std::string_view segment, Results& results) {
  if (segment.size() < kMagic.size() + kVersion.size() || !segment.starts_with(kMagic)) return;
  segment.remove_prefix(kMagic.size());
  if (!segment.starts_with(kVersion))
    throw InputError("the journal was written by a newer seqsweep. Use that one.");
  segment.remove_prefix(kVersion.size());
  const std::optional<std::string_view> first = next_record(segment);
  if (!first) return;
  auto start = from_bytes<RunStart>(*first);
  results.runs.push_back(std::move(start.run));
  results.manifest = std::move(start.manifest);
  if (start.retries_failures) results.forget_failures();
  while (const auto record = next_record(segment)) results.add(from_bytes<TaskRecord>(*record));
}

}  // namespace seqsweep
