#pragma once

#include <filesystem>
#include <fstream>
#include <vector>

namespace seqsweep {

/// Where a command writes text: a file, which appears only once it is whole, or standard output.
class OutputFile {
 public:
  /// Refuses to replace a store, a model or one of `inputs`. An empty path is standard output.
  explicit OutputFile(std::filesystem::path path, const std::vector<std::filesystem::path>& inputs = {});
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view text);

  /// For a library that writes the file itself.
  [[nodiscard]] const std::filesystem::path& path_being_written() const { return written_; }

  [[nodiscard]] bool is_standard_output() const { return path_.empty(); }

  void finish();

 private:
  void check() const;

  std::filesystem::path path_;
  std::filesystem::path written_;
  std::ofstream file_;
};

}  // namespace seqsweep
