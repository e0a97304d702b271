#include "store/journal.hpp"

#include "support.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kRecords = 5;

class Journal : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "journal-XXXXXX";
    const std::filesystem::path folder = mkdtemp(name.data());
    RunStart start;
    start.run.number = 1;
    JournalWriter writer(folder, start);
    for (std::uint32_t index = 0; index < kRecords; ++index) {
      TaskRecord record{digest_of(index), {false, "result " + std::to_string(index)}, {}};
      record.timing.stage = Task::Stage::cell;
      writer.append(record);
      ends_.push_back(read_segments(folder).at(0).bytes.size());
    }
    bytes_ = read_segments(folder).at(0).bytes;
    std::filesystem::remove_all(folder);
  }

  /// Checks that exactly the records that end by `good_bytes` come back, unchanged.
  void expect_replayed(std::string_view segment, std::size_t good_bytes) const {
    Results results;
    replay_segment(segment, results);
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

TEST_F(Journal, RefusesANewerFormat) {
  ++bytes_[bytes_.find('\n') - 1];
  Results results;
  EXPECT_THAT(input_error([&] { replay_segment(bytes_, results); }), testing::HasSubstr("newer"));
}

}  // namespace
}  // namespace seqsweep
