#include "store/journal.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "base/text.hpp"

namespace seqsweep {
namespace {

constexpr std::string_view kMagic = "seqsweep journal ";
constexpr std::string_view kVersion = "1\n";

struct Frame {
  std::uint64_t size;
  std::uint64_t checksum;
};

/// Reads one record at a time, since a journal may be larger than the results that it comes to.
class RecordReader {
 public:
  explicit RecordReader(std::istream& segment) : segment_(segment) {
    left_ = static_cast<std::size_t>(std::max<std::streamoff>(segment.seekg(0, std::ios::end).tellg(), 0));
    segment.seekg(0);
  }

  std::optional<std::string_view> take(std::size_t size) {
    if (size > left_) return std::nullopt;
    left_ -= size;
    bytes_.resize(size);
    if (!segment_.read(bytes_.data(), static_cast<std::streamsize>(size)))
      throw std::runtime_error("cannot read the journal. Try again.");
    return bytes_;
  }

  std::optional<std::string_view> next_record() {
    Frame frame{};
    if (!take(sizeof frame)) return std::nullopt;
    std::memcpy(&frame, bytes_.data(), sizeof frame);
    if (!take(frame.size) || digest_of(bytes_).low != frame.checksum) return std::nullopt;
    return bytes_;
  }

 private:
  std::istream& segment_;
  std::size_t left_;
  Bytes bytes_;
};

/// A whole record may still be out of place, and records do not name their type. After Boost's two class
/// headers and four bytes, a RunStart has the length of a short text, where a TaskRecord has the middle of a
/// hash.
bool is_run_start(std::string_view record) {
  constexpr std::size_t kUpperBytesOfLength = 2 * 5 + 4 + 1;
  return record.size() > kUpperBytesOfLength &&
         record.substr(kUpperBytesOfLength).starts_with(std::string(7, '\0'));
}

}  // namespace

std::filesystem::path journal_folder(const std::filesystem::path& store) {
  return store.string() + ".journal";
}

// A segment of the same number can only be one whose first record never arrived.
JournalWriter::JournalWriter(const std::filesystem::path& folder, const RunStart& start)
    : file_(folder / fmt::format("{:06}.log", start.run.number), O_WRONLY | O_CREAT | O_TRUNC),
      workers_(start.run.workers) {
  file_.write(fmt::format("{}{}", kMagic, kVersion));
  size_ = kMagic.size() + kVersion.size();
  append_bytes(to_bytes(start));
  keep_room(0);
  sync();
  sync_path(folder);
  sync_path(folder.parent_path());
}

void JournalWriter::append(const TaskRecord& record) {
  const Bytes payload = to_bytes(record);
  append_bytes(payload);
  keep_room(payload.size());
}

void JournalWriter::keep_room(std::size_t record_bytes) {
  const std::size_t room = std::clamp<std::size_t>(2 * workers_ * record_bytes, 1 << 17, 1 << 27);
  if (lacks_room_ || reserved_ >= size_ + room) return;
  lacks_room_ = !file_.reserve(size_, 2 * room);
  reserved_ = size_ + 2 * room;
}

void JournalWriter::append_bytes(const Bytes& payload) {
  const Frame frame{payload.size(), digest_of(payload).low};
  Bytes record(sizeof frame, '\0');
  std::memcpy(record.data(), &frame, sizeof frame);
  file_.write(record + payload);
  size_ += record.size() + payload.size();
  has_unsynced_ = true;
}

bool JournalWriter::sync_when_due() {
  if (std::chrono::steady_clock::now() - last_sync_ < std::chrono::milliseconds(500)) return false;
  sync();
  return true;
}

void JournalWriter::sync() {
  if (has_unsynced_) file_.sync();
  has_unsynced_ = false;
  last_sync_ = std::chrono::steady_clock::now();
}

std::vector<Segment> open_segments(const std::filesystem::path& folder) {
  std::vector<Segment> segments;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::optional<double> number = parse_number(entry.path().stem().string());
    if (entry.path().extension() != ".log" || !number) continue;
    std::ifstream file(entry.path(), std::ios::binary);
    if (!file && std::filesystem::exists(entry.path()))
      throw InputError("cannot read '{}'.", entry.path().string());
    segments.push_back({static_cast<std::uint32_t>(*number), std::move(file)});
  }
  std::ranges::sort(segments, {}, &Segment::number);
  return segments;
}

void replay_segment(std::istream& segment, Results& results) {
  RecordReader reader(segment);
  if (reader.take(kMagic.size()) != kMagic) return;
  if (reader.take(kVersion.size()).value_or(kVersion) != kVersion)
    throw InputError("the journal was written by a newer seqsweep. Use that one.");
  const std::optional<std::string_view> first = reader.next_record();
  if (!first || !is_run_start(*first)) return;
  auto start = from_bytes<RunStart>(*first);
  results.runs.push_back(std::move(start.run));
  results.manifest = std::move(start.manifest);
  if (start.retries_failures) results.forget_failures();
  for (auto record = reader.next_record(); record && !is_run_start(*record); record = reader.next_record())
    results.add(from_bytes<TaskRecord>(*record));
}

}  // namespace seqsweep
