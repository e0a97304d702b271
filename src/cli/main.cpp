#include <CLI/CLI.hpp>

#include "cli/command.hpp"
#include "run/provenance.hpp"

namespace seqsweep {
namespace {

void add_option(CLI::App& parser, const Command::Option& option) {
  CLI::Option* added = std::visit(
      [&]<class Target>(Target* target) {
        if constexpr (std::is_same_v<Target, bool>) return parser.add_flag(option.name, *target, option.help);
        if constexpr (std::is_same_v<Target, unsigned>)
          return parser.add_option(option.name, *target, option.help)->check(CLI::Range(1, 4096));
        return parser.add_option(option.name, *target, option.help);
      },
      option.target);
  // A repeatable option takes one value each time, or it would swallow the positionals after it.
  if (option.name.starts_with('-')) added->allow_extra_args(false);
  if (!option.name.starts_with('-')) added->required(!option.is_optional);
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
}

int dispatch(std::span<char*> arguments) {
  const std::vector<Command> commands{run_command(fmt::format("{}", fmt::join(arguments, " "))),
                                      plan_command(),
                                      status_command(),
                                      merge_command(),
                                      summary_command(),
                                      compare_command(),
                                      export_command(),
                                      report_command(),
                                      audit_command(),
                                      encode_command(),
                                      methods_command()};
  CLI::App parser("Runs DNA sequence classification experiments, on a laptop or over MPI.", "seqsweep");
  parser.set_version_flag("--version", "seqsweep " + program_version());
  parser.require_subcommand(1);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    CLI::App* subcommand =
        parser.add_subcommand(command.name, command.summary)->footer("Example: seqsweep " + command.example);
    for (const Command::Option& option : command.options) add_option(*subcommand, option);
    names.push_back(command.name);
  }
  if (arguments.size() > 1 && arguments[1][0] != '-' && std::ranges::count(names, arguments[1]) == 0) {
    throw InputError("there is no command '{}'. {}", arguments[1], suggest(arguments[1], names));
  }
  try {
    parser.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::ParseError& error) {
    return parser.exit(error) == 0 ? kComplete : kBadInput;
  }
  return std::ranges::find(commands, parser.get_subcommands().front()->get_name(), &Command::name)->run();
}

}  // namespace
}  // namespace seqsweep

int main(int count, char** arguments) {
  return seqsweep::reporting_errors([&] { return seqsweep::dispatch(std::span(arguments, count)); });
}
