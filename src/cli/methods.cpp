#include <algorithm>

#include "cli/command.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::string name;
  std::string format;
};

std::string default_of(const Parameter& parameter) {
  if (parameter.fallback.type != Value::Type::none) return parameter.fallback.to_toml();
  return parameter.is_optional ? "" : "required";
}

std::string help_of(const Parameter& parameter) {
  if (parameter.condition_key.empty()) return parameter.help;
  return fmt::format("{} With {} {}.", parameter.help, parameter.condition_key,
                     fmt::join(parameter.condition_words, " or "));
}

std::string traits_of(const Method& method) {
  std::vector<std::string> traits{method.kind};
  if (method.capabilities.supervised && method.kind != "classifier")
    traits.emplace_back("reads training labels");
  if (method.capabilities.positional) traits.emplace_back("needs sequences of one length");
  if (method.capabilities.reads_sequences) traits.emplace_back("reads the sequences, and needs no features");
  if (method.capabilities.probabilities) traits.emplace_back("scores are probabilities");
  return fmt::format("{}", fmt::join(traits, "; "));
}

/// One row a parameter, or one for a method that has none.
Table flat_table(const std::vector<const Method*>& methods) {
  Table table{{"name", "kind", "summary", "citation", "parameter", "default", "accepts", "help"}};
  for (const Method* method : methods) {
    const auto add_row = [&](const std::string& name, const std::string& fallback, const std::string& accepts,
                             const std::string& help) {
      table.rows.push_back(
          {method->name, method->kind, method->summary, method->citation, name, fallback, accepts, help});
    };
    for (const Parameter& key : method->parameters)
      add_row(key.name, default_of(key), key.accepts(), help_of(key));
    if (method->parameters.empty()) add_row("", "", "", "");
  }
  return table;
}

std::string plain_page(const Method& method) {
  std::string page = fmt::format("{} ({})\n  {}\n", method.name, traits_of(method), method.summary);
  if (!method.citation.empty()) page += fmt::format("  Cite: {}\n", method.citation);
  for (const Parameter& key : method.parameters) {
    page += fmt::format("    {} = {}\n        {} Takes {}.\n", key.name, default_of(key), help_of(key),
                        key.accepts());
  }
  return page;
}

std::string markdown_page(const Method& method) {
  std::string page = fmt::format("## {}\n\n*{}.* {}\n", method.name, traits_of(method), method.summary);
  if (!method.citation.empty()) page += fmt::format("\nCite: {}.\n", method.citation);
  if (!method.parameters.empty()) page += "\n| Parameter | Default | Takes | Meaning |\n|---|---|---|---|\n";
  for (const Parameter& key : method.parameters) {
    page += fmt::format("| `{}` | {} | {} | {} |\n", key.name, default_of(key), key.accepts(), help_of(key));
  }
  return page;
}

int show_methods(const Arguments& arguments) {
  std::vector<const Method*> methods;
  std::vector<std::string> names;
  for (const Method& method : all_methods()) {
    if (arguments.name.empty() || arguments.name == method.name || arguments.name == method.kind)
      methods.push_back(&method);
    names.push_back(method.name);
  }
  if (methods.empty())
    throw InputError("there is no method '{}'. {}", arguments.name, suggest(arguments.name, names));
  if (arguments.format != "table" && arguments.format != "markdown") {
    print_table(flat_table(methods), arguments.format);
    return kComplete;
  }
  std::vector<std::string> pages(methods.size());
  std::ranges::transform(methods, pages.begin(), [&](const Method* method) {
    return arguments.format == "markdown" ? markdown_page(*method) : plain_page(*method);
  });
  print(fmt::format("{}", fmt::join(pages, "\n")));
  return kComplete;
}

}  // namespace

Command methods_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"methods",
          "List the methods, with their parameters, defaults and citations",
          "methods gwo",
          {{"NAME", &arguments->name, "A method, or a kind such as classifier", {}, true},
           format_option(arguments->format)},
          [arguments] { return show_methods(*arguments); }};
}

}  // namespace seqsweep
