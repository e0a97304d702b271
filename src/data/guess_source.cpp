#include "data/guess_source.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "data/base_letters.hpp"
#include "data/header_labels.hpp"
#include "data/unlabelled.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostGuessedClasses = 100;

struct InputFile {
  enum class Kind : std::uint8_t { table, headed, bare, labels };

  fs::path path;
  std::string written;
  Kind kind = Kind::bare;
  std::vector<std::string> words{};  ///< Of its name, without extensions.
  bool is_test = false;
};

InputFile inspect(const fs::path& path, const fs::path& folder) {
  if (!fs::is_regular_file(path)) throw InputError("there is no file '{}'.", path.string());
  const fs::path full = fs::absolute(path).lexically_normal();
  InputFile file{path,
                 folder.empty()
                     ? full
                     : fs::canonical(full.parent_path()).lexically_proximate(fs::weakly_canonical(folder)) /
                           full.filename()};
  file.written = fs::path(file.written).lexically_normal();
  const TextStream text(path);
  Lines lines(text.piece());
  lines.next();
  lines.next();
  if (has_headers(text.piece())) {
    file.kind = InputFile::Kind::headed;
  } else if (is_table(text.piece())) {
    file.kind = InputFile::Kind::table;
  } else if (!lines.text().empty() && !looks_like_sequence(lines.text())) {
    file.kind = InputFile::Kind::labels;
  }
  std::string name = (path.extension() == ".gz" ? path.stem() : path).stem();
  std::ranges::replace_if(
      name, [](char letter) { return letter == '.' || letter == '-' || letter == ' '; }, '_');
  for (const std::string& word : split(name, '_')) {
    const std::string lower = lower_case(word);
    const bool marks_test = lower == "test" || lower == "testing";
    file.is_test |= marks_test;
    if (!marks_test && lower != "train" && lower != "training") file.words.push_back(word);
  }
  return file;
}

/// A rule fits when it gives a few labels that each come more than once.
bool labels_fit(const InputFile& file, const char* rule) {
  std::map<std::string, std::size_t> counts;
  const RecordNamer namer = label_from_header(rule, std::nullopt);
  try {
    TextStream text(file.path);
    RecordCollector unused;
    read_sequences(
        text,
        [&](std::string_view header, const Place& place) {
          if (counts.size() <= kMostGuessedClasses)
            ++counts[namer(header, place).value_or(RecordName()).label];
          return std::nullopt;
        },
        unused);
  } catch (const InputError&) {
    return false;
  }
  return counts.size() > 1 && counts.size() <= kMostGuessedClasses &&
         std::ranges::all_of(counts, [](const auto& entry) { return entry.second > 1; });
}

Value by_header(const InputFile& file) {
  for (const char* rule : {"ilearn", "header", "last_word"}) {
    if (file.kind == InputFile::Kind::headed && labels_fit(file, rule))
      return Value::table({{"file", file.written}, {"label", rule}});
  }
  throw InputError(
      "cannot tell the labels of '{}'. Give a file for each class, or a file with one label a line beside "
      "it, or "
      "end each header with its label.",
      file.path.string());
}

Value by_class(const std::vector<InputFile>& files) {
  Value classes = Value::table();
  const auto has_one_name =
      std::ranges::all_of(files, [&](const InputFile& file) { return file.words == files.front().words; });
  for (const InputFile& file : files) {
    const std::string name = has_one_name || file.words.empty()
                                 ? fs::absolute(file.path).parent_path().filename().string()
                                 : fmt::format("{}", fmt::join(file.words, "_"));
    if (classes.find(name) != nullptr)
      throw InputError("two files would be the class '{}'. Name each file after its class.", name);
    classes.set(name, file.written);
  }
  return Value::table({{"classes", classes}});
}

Value describe(std::vector<InputFile> files) {
  std::ranges::stable_sort(files, {}, &InputFile::kind);
  const InputFile& first = files.front();
  if (files.size() == 1)
    return first.kind == InputFile::Kind::table ? Value::table({{"file", first.written}}) : by_header(first);
  if (first.kind == InputFile::Kind::table) {
    throw InputError(
        "'{}' is a table, which holds a whole data set. Give it alone, or with a table that has 'test' in "
        "its name.",
        first.path.string());
  }
  if (files.size() == 2 && files.back().kind == InputFile::Kind::labels)
    return Value::table({{"file", first.written}, {"label_file", files.back().written}});
  return by_class(files);
}

}  // namespace

Value guess_source(std::span<const std::string> files, const fs::path& folder) {
  std::vector<InputFile> training;
  std::vector<InputFile> test;
  for (const std::string& path : files) {
    InputFile file = inspect(path, folder);
    (file.is_test ? test : training).push_back(std::move(file));
  }
  if (training.empty()) return describe(test);
  Value source = describe(training);
  if (!test.empty()) source.set("test", describe(test));
  return source;
}

}  // namespace seqsweep
