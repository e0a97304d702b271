#include "store/journal.hpp"

#include "support.hpp"
#include "temporary_folder.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kRecords = 5;

Results replayed(std::string_view bytes) {
  std::istringstream segment{Bytes(bytes)};
  Results results;
  replay_segment(segment, results);
  return results;
}

class Journal : public testing::Test {
 protected:
  void SetUp() override {
    const TemporaryFolder scratch;
    const std::filesystem::path& folder = scratch.path();
    RunStart start;
    start.run.number = 1;
    JournalWriter writer(folder, start);
    for (std::uint32_t index = 0; index < kRecords; ++index) {
      TaskRecord record{digest_of(index), {false, "result " + std::to_string(index)}, {}};
      record.timing.stage = Task::Stage::cell;
      writer.append(record);
      ends_.push_back(std::filesystem::file_size(folder / "000001.log"));
    }
    bytes_ = (std::ostringstream() << open_segments(folder).at(0).file.rdbuf()).str();
  }

  /// Checks that exactly the records that end by `good_bytes` come back, unchanged.
  void expect_replayed(std::string_view segment, std::size_t good_bytes) const {
    const Results results = replayed(segment);
    for (std::uint32_t index = 0; index < kRecords; ++index) {
      const std::string expected = ends_[index] <= good_bytes ? "result " + std::to_string(index) : "";
      ASSERT_EQ(results.find_part(digest_of(index)).value_or(TaskResult()).bytes, expected) << good_bytes;
    }
  }

  Bytes bytes_;
  std::vector<std::size_t> ends_;
};

TEST_F(Journal, SurvivesACutAtEveryByte) {
  for (std::size_t size = 0; size <= bytes_.size(); ++size) expect_replayed(bytes_.substr(0, size), size);
}

TEST_F(Journal, StopsAtADamagedRecord) {
  for (std::size_t place = bytes_.find('\n') + 1; place < bytes_.size(); ++place) {
    Bytes damaged = bytes_;
    damaged[place] ^= 0x40;
    expect_replayed(damaged, place);
  }
}

TEST_F(Journal, StopsAtAWholeRecordOutOfPlace) {
  const std::size_t first = bytes_.find('\n') + 1;
  expect_replayed(bytes_.substr(0, first) + bytes_.substr(ends_[0]), 0);
  expect_replayed(bytes_.substr(0, ends_[1]) + bytes_.substr(first), ends_[1]);
}

TEST_F(Journal, RefusesANewerFormat) {
  ++bytes_[bytes_.find('\n') - 1];
  EXPECT_THAT(input_error([&] { replayed(bytes_); }), testing::HasSubstr("newer"));
}

}  // namespace
}  // namespace seqsweep
