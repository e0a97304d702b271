#pragma once

#include <chrono>
#include <fstream>

#include "store/file.hpp"
#include "store/results.hpp"

namespace seqsweep {

/// The first record of a segment.
struct RunStart {
  RunInfo run;
  Manifest manifest;
  bool retries_failures = false;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, run, manifest, retries_failures);
  }
};

/// The folder beside a store that holds its journal, one segment for each run.
std::filesystem::path journal_folder(const std::filesystem::path& store);

/// Appends checksummed records to a new segment. A record reaches the operating system at once, so a killed
/// process loses nothing. It reaches the disk within a second.
class JournalWriter {
 public:
  JournalWriter(const std::filesystem::path& folder, const RunStart& start);

  void append(const TaskRecord& record);

  /// Call it several times a second. Returns whether it was due.
  bool sync_when_due();
  void sync();

  /// Whether the disk is full, but for the space that was set aside for the tasks under way.
  [[nodiscard]] bool lacks_room() const { return lacks_room_; }

 private:
  void append_bytes(const Bytes& payload);
  void keep_room(std::size_t record_bytes);

  File file_;
  std::size_t workers_;
  std::size_t size_ = 0;
  std::size_t reserved_ = 0;
  bool lacks_room_ = false;
  bool has_unsynced_ = false;
  std::chrono::steady_clock::time_point last_sync_;
};

struct Segment {
  std::uint32_t number = 0;
  std::ifstream file;  ///< Open, so that it outlasts the run that removes it.
};

/// The segments in a folder, oldest first. None if the folder is not there.
std::vector<Segment> open_segments(const std::filesystem::path& folder);

/// Adds a segment's records to `results`, up to the first that is cut off or damaged.
void replay_segment(std::istream& segment, Results& results);

}  // namespace seqsweep
