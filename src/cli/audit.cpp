#include "analysis/audit.hpp"

#include "cli/command.hpp"
#include "data/data_source.hpp"
#include "experiment/job/job.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::string job;
  bool records = false;
  std::string data_folder;
  std::vector<std::string> overrides;
  std::string format;
};

int show_audit(const Arguments& arguments) {
  const Job job = read_job(arguments.job, arguments.overrides);
  std::vector<Dataset> sets;
  for (const Value& source : job.data)
    sets.push_back(load_dataset(source, data_folder_for(arguments.job, arguments.data_folder)));
  print_table(arguments.records ? list_related_records(sets) : audit_data(sets), arguments.format);
  return kComplete;
}

}  // namespace

Command audit_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"audit",
          "Look for duplicates, overlaps and composition bias in a job's data",
          "audit jobs/quickstart.toml",
          {{"JOB", &arguments->job, "The job file"},
           {"--records", &arguments->records, "List the records that overlap, instead of counting them"},
           data_folder_option(arguments->data_folder),
           override_option(arguments->overrides),
           format_option(arguments->format)},
          [arguments] { return show_audit(*arguments); }};
}

}  // namespace seqsweep
