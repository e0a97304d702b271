#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "analysis/table.hpp"

namespace seqsweep {

enum ExitStatus : std::uint8_t { kComplete = 0, kFailure = 1, kBadInput = 2, kStoppedEarly = 75 };

/// A subcommand, declared without the parser so that only main.cpp compiles it.
struct Command {
  struct Option {
    std::string name;  ///< "-o,--output", or "JOB" for a required positional.
    std::variant<std::string*, std::vector<std::string>*, unsigned*, bool*> target;
    std::string help;
    std::vector<std::string> choices{};
    bool is_optional = false;  ///< Of a positional.
  };

  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::function<int()> run;
};

Command run_command(std::string command_line);
Command plan_command();
Command status_command();
Command merge_command();
Command summary_command();
Command compare_command();
Command export_command();
Command report_command();
Command audit_command();
Command encode_command();
Command methods_command();

Command::Option format_option(std::string& format);
Command::Option data_folder_option(std::string& folder);
Command::Option override_option(std::vector<std::string>& overrides);

/// Where a job's relative paths start, given its file and --data-dir.
std::filesystem::path data_folder_for(const std::filesystem::path& job, const std::filesystem::path& given);

/// Writes to standard output, and throws if that fails.
void print(std::string_view text);

/// For programs, the table's notes go to standard error.
void print_table(const Table& table, std::string_view format);

/// Runs `action`, and turns what it throws into a message and an exit status.
int reporting_errors(const std::function<int()>& action);

}  // namespace seqsweep
