#include <fmt/ranges.h>

#include "base/text.hpp"
#include "cli/command.hpp"

namespace seqsweep {
namespace {

/// Where it offers nothing, the shell completes file names.
std::string bash_script(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += command.name + " ";
    std::string flags = "--help";
    std::string positional;
    std::size_t position = 1;
    for (const Command::Option& option : command.options) {
      const std::string choices = fmt::format("{}", fmt::join(option.choices, " "));
      if (!option.name.starts_with('-')) {
        ++position;
        if (!choices.empty())
          positional += fmt::format("    {}:*) if ((COMP_CWORD == {})); then words='{}'; fi ;;\n",
                                    command.name, position, choices);
        continue;
      }
      for (const std::string& flag : split(option.name, ',')) {
        flags.append(" ").append(flag);
        if (!choices.empty())
          cases += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, flag, choices);
      }
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, flags) + positional;
  }
  return fmt::format(R"(_seqsweep() {{
  local words='' typed=${{COMP_WORDS[COMP_CWORD]}}
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$typed in
{}  esac
  if ((COMP_CWORD == 1)); then words='{}--help --version'; fi
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -o default -F _seqsweep seqsweep
)",
                     cases, names);
}

}  // namespace

Command completion_command(const std::vector<Command>& commands) {
  const auto shell = std::make_shared<std::string>("bash");
  return {"completion",
          "Print a script that makes the shell complete commands and options",
          "completion bash >> ~/.bashrc",
          {{"SHELL", shell.get(), "The default is bash", {"bash", "zsh"}, true}},
          [shell, &commands] {
            if (*shell == "zsh") print("autoload -U +X compinit bashcompinit && compinit && bashcompinit\n");
            print(bash_script(commands));
            return kComplete;
          }};
}

}  // namespace seqsweep
