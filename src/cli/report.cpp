#include "cli/report.hpp"

#include "analysis/report/report.hpp"
#include "cli/output_file.hpp"

#include "cli/command.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::vector<std::string> stores;
  std::string output;
};

int make_report(const Arguments& arguments) {
  ScoredTrials scored;
  for (const std::string& store : arguments.stores) scored.load(store);
  const std::filesystem::path page = arguments.output.empty() ? report_beside(arguments.stores.front())
                                                              : std::filesystem::path(arguments.output);
  save_report(scored, page);
  fmt::print(stderr, "The report is in {}\n", page.string());
  return kComplete;
}

}  // namespace

std::filesystem::path report_beside(const std::filesystem::path& store) {
  return std::filesystem::path(store).replace_extension(store.extension() == ".html" ? ".report.html"
                                                                                     : ".html");
}

void save_report(const ScoredTrials& scored, const std::filesystem::path& page) {
  OutputFile output(page);
  write_report(scored, [&](std::string_view text) { output.write(text); });
  output.finish();
}

Command report_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"report",
          "Write one HTML page of verdicts, tables and figures, which opens without a network",
          "report results/quickstart.h5 -o quickstart.html",
          {{"STORE", &arguments->stores, "One store or more"},
           {"-o,--output", &arguments->output, "The page; the default is the first store's name with .html"}},
          [arguments] { return make_report(*arguments); }};
}

}  // namespace seqsweep
