#include "experiment/first_job.hpp"

#include <algorithm>
#include <set>

#include "data/groups.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kFolds = 5;

struct Facts {
  std::size_t shortest = std::numeric_limits<std::size_t>::max();
  std::size_t longest = 0;
  std::vector<std::size_t> class_sizes;
  std::size_t fewest_groups = 0;  ///< In a class.
  std::string group = "\"similar\"";

  explicit Facts(const Dataset& data) : class_sizes(data.class_names.size()) {
    for (std::size_t row = 0; row < data.size(); ++row) {
      shortest = std::min(shortest, data.records.sequences[row].size());
      longest = std::max(longest, data.records.sequences[row].size());
    }
    std::vector<std::string> rules{"similar"};
    if (!data.given_groups.empty()) {
      rules.emplace_back("column");
      group = R"(["similar", "column"])";
    }
    const Indices groups = find_groups(data, rules);
    std::vector<std::set<std::uint32_t>> groups_of_class(class_sizes.size());
    for (std::size_t row = 0; row < data.training_count; ++row) {
      ++class_sizes[data.labels[row]];
      groups_of_class[data.labels[row]].insert(groups[row]);
    }
    fewest_groups =
        std::ranges::min(groups_of_class, {}, [](const auto& members) { return members.size(); }).size();
  }
};

std::string data_part(const Value& source, const Dataset& data, const Facts& facts) {
  std::string text = fmt::format("# {} training records", data.training_count);
  if (data.has_sequences()) {
    text += fmt::format(" of {}{} bases", facts.shortest,
                        facts.shortest < facts.longest ? fmt::format(" to {}", facts.longest) : "");
  }
  for (std::size_t label = 0; label < data.class_names.size(); ++label)
    text += fmt::format("\n#   {} {}", facts.class_sizes[label], Value(data.class_names[label]).to_toml());
  text += "\n[data]\n";
  for (std::size_t i = 0; i < source.keys.size(); ++i)
    text += fmt::format("{} = {}\n", source.keys[i], source.items[i].to_toml());
  if (data.class_names.size() == 2)
    text += fmt::format("positive = {}  # What sensitivity refers to, and what `scan` looks for.\n",
                        Value(data.class_names[data.positive]).to_toml());
  return text;
}

std::string evaluation_part(const Dataset& data, const Facts& facts) {
  const std::string shared = fmt::format(
      "group = {}  # Related records stay on one side of every split.\n"
      "metric = \"mcc\"  # It picks the winner.\n",
      facts.group);
  std::string text = "\n[[evaluation]]\nname = \"cross-validation\"\n";
  text += data.given_folds.empty() ? fmt::format("folds = {}\nrepeats = {}\n",
                                                 std::clamp<std::size_t>(facts.fewest_groups, 2, kFolds),
                                                 data.training_count < 1000 ? 3 : 1)
                                   : "scheme = \"given\"  # By the table's `fold` column.\n";
  text += shared;
  if (data.training_count < data.size())
    text += "\n[[evaluation]]\nname = \"test\"\nscheme = \"test_set\"\n" + shared;
  return text;
}

std::string pipelines_part(const Dataset& data, const Facts& facts) {
  const bool is_skewed = std::ranges::max(facts.class_sizes) > 3 * std::ranges::min(facts.class_sizes);
  const bool can_tune = facts.fewest_groups >= 4 * kFolds;
  std::string text =
      "\n[[pipeline]]\nname = \"auto\"  # It picks, tunes and blends models inside each training fold.\n"
      "preset = \"auto\"  # \"fast\" takes about a tenth as long.\n";
  const Indices lengths = all_indices(std::min<std::size_t>(facts.shortest, 4) + 1);
  return text + fmt::format(
                    "\n[[pipeline]]\nname = \"linear\"  # {}\nfeatures = {}\nscale = \"standard\"\n"
                    "classifier = {{ method = \"logistic\", c = {} }}\n{}",
                    data.has_sequences() ? "Word frequencies. `scan` is fastest with a model like this."
                                         : "A grid's winner is chosen inside each training fold.",
                    data.has_sequences() ? fmt::format("{{ method = \"kmer\", k = [{}] }}",
                                                       fmt::join(std::span(lengths).subspan(1), ", "))
                                         : "\"table\"",
                    can_tune ? "{ grid = [0.001, 0.01, 0.1, 1] }" : "0.1",
                    is_skewed ? "balance = \"weights\"  # The classes differ in size.\n" : "");
}

}  // namespace

std::string first_job(const Value& source, const Dataset& data) {
  const Facts facts(data);
  return "# A first job for these records. `seqsweep run` evaluates it, and `seqsweep train` makes a model "
         "of one\n"
         "# pipeline. `seqsweep methods` lists what else a pipeline can hold.\n\nseed = 1\n\n" +
         data_part(source, data, facts) + evaluation_part(data, facts) + pipelines_part(data, facts);
}

}  // namespace seqsweep
