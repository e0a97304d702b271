#include "data/unlabelled.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "data/header_labels.hpp"
#include "data/table_layout.hpp"
#include "data/table_reader.hpp"

namespace seqsweep {

bool is_table(std::string_view text) {
  constexpr std::size_t kLinesToLookAt = 20;
  if (has_headers(text)) return false;
  Lines lines(text);
  for (std::size_t seen = 0; seen < kLinesToLookAt && lines.next(); ++seen) {
    const std::string_view line = lines.text();
    if (is_comment(line)) continue;
    if (line.find_first_of(",;\t|") != std::string_view::npos) return true;
    // Spaces may also stand inside a sequence.
    const std::vector<std::string> words = split(line, ' ');
    if (words.size() > 1 && std::ranges::any_of(words, std::bind_front(is_usual_name, "sequence")))
      return true;
  }
  return false;
}

std::size_t read_unlabelled(TextStream& text, const Value& columns, const std::vector<std::string>& numbers,
                            std::size_t longest_record,
                            const std::function<void(const Records&)>& take_batch) {
  std::size_t count = 0;
  const auto take = [&](const Records& batch) {
    count += batch.size();
    if (batch.size() > 0) take_batch(batch);
  };
  RecordCollector collector({.needs_labels = false, .longest_record = longest_record, .take_batch = take});
  if (!numbers.empty()) {
    if (!is_table(text.piece()))
      throw InputError("the model was trained on a table of numbers, and '{}' is none.", text.name());
    TableRequest request{.columns = columns, .anchor = "feature", .wants_numbers = true, .numbers = numbers};
    request.columns.set("feature", numbers.front());
    read_table(text, request, collector);
  } else if (is_table(text.piece())) {
    read_table(text, {.columns = columns, .anchor = "sequence"}, collector);
  } else {
    read_sequences(
        text,
        [](std::string_view header, const Place& /*place*/) { return RecordName{first_word(header), ""}; },
        collector);
  }
  take(std::move(collector).finish().records);
  return count;
}

}  // namespace seqsweep
