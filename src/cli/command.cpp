#include "cli/command.hpp"

#include <system_error>

#include "seqsweep/error.hpp"

namespace seqsweep {

Command::Option format_option(std::string& format) {
  format = table_formats().front();
  return {"--format", &format, "How to print the table", table_formats()};
}

Command::Option threads_option(unsigned& threads) {
  return {"--threads", &threads,
          "For each process; the default is every core alone, and one a rank under MPI"};
}

Command::Option data_folder_option(std::string& folder) {
  return {"--data-dir", &folder, "Where relative paths start; the default is the job's folder"};
}

Command::Option override_option(std::vector<std::string>& overrides) {
  return {"--set", &overrides, "Override a key of the job, as KEY=VALUE; may be repeated"};
}

std::filesystem::path data_folder_for(const std::filesystem::path& job, const std::filesystem::path& given) {
  return given.empty() ? job.parent_path() : given;
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_table(const Table& table, std::string_view format) {
  print(render_table(table, format));
  if (!is_for_programs(format)) return;
  for (const std::string& note : table.notes) fmt::print(stderr, "{}\n", note);
}

int reporting_errors(const std::function<int()>& action) {
  try {
    return action();
  } catch (const InputError& error) {
    fmt::print(stderr, "seqsweep: {}\n", error.what());
    return kBadInput;
  } catch (const std::exception& error) {
    fmt::print(stderr, "seqsweep: {}\n", error.what());
    return kFailure;
  }
}

}  // namespace seqsweep
