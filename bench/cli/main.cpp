// The `warpgauge` command: parses the command line, runs a subcommand, and maps errors to exit
// codes.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include <cstdio>
#include <new>
#include "base/console.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"

namespace warpgauge {
namespace {

std::multimap<int, Command (*)()>& registered_commands() {
  static std::multimap<int, Command (*)()> commands;
  return commands;
}

std::string examples_footer(const std::vector<std::string>& examples) {
  return examples.empty() ? "" : "Examples:\n  " + join(examples, "\n  ");
}

CLI::Option* bind(CLI::App& app, const Option& option, bool* target) {
  return app.add_flag(option.name, *target, option.help);
}

CLI::Option* bind(CLI::App& app, const Option& option, std::optional<std::string>* target) {
  return app.add_option_function<std::string>(
      option.name, [target](const std::string& value) { *target = value; }, option.help);
}

CLI::Option* bind(CLI::App& app, const Option& option, std::string* target) {
  return app.add_option(option.name, *target, option.help)->default_str(*target);
}

CLI::Option* bind(CLI::App& app, const Option& option, std::vector<std::string>* target) {
  return app.add_option(option.name, *target, option.help);
}

CLI::Option* bind(CLI::App& app, const Option& option, std::map<std::string, std::string>* target) {
  const auto set = [target, key = option.name.substr(2)](const std::string& text) {
    (*target)[key] = text;
  };
  if (!option.placeholder.empty())
    return app.add_option_function<std::string>(option.name, set, option.help);
  return app.add_flag_callback(
      option.name, [set] { set("true"); }, option.help);
}

void add_command(CLI::App& parent, const Command& command, const Command*& chosen) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  app.footer(examples_footer(command.examples));
  for (const Option& option : command.options) {
    CLI::Option* added =
        std::visit([&](auto* target) { return bind(app, option, target); }, option.target);
    added->type_name(option.placeholder)->required(option.required);
    if (!option.choices.empty()) added->transform(CLI::IsMember(option.choices, CLI::ignore_case));
    if (option.placeholder == "FORMAT") {  // as a file's ending has it
      const std::map<std::string, std::string> aliases{
          {"md", "markdown"}, {"txt", "text"}, {"xml", "junit"}, {"htm", "html"}};
      added->transform(CLI::Transformer(aliases, CLI::ignore_case).description(""));
    }
    if (option.placeholder == "LIST" || option.placeholder == "TARGETS") added->join(',');
  }
  for (const Command& subcommand : command.subcommands) add_command(app, subcommand, chosen);
  app.require_subcommand(0, 1);
  if (command.run) app.callback([&] { chosen = &command; });
}

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("Validated benchmarks of GPU vector add, dot product and sum.", "warpgauge");
  app.set_version_flag("--version", "warpgauge " WARPGAUGE_VERSION);
  app.require_subcommand(0, 1);

  const std::vector<Command> commands = all_commands();
  const Command* chosen = nullptr;
  std::vector<std::string> examples;
  for (const Command& command : commands) {
    add_command(app, command, chosen);
    if (!command.examples.empty()) examples.push_back(command.examples.front());
  }
  app.footer(examples_footer(examples) +
             "\n\nExit codes: 0 fine, 1 regression or illegal launch, 2 bad usage, input or output,"
             "\n3 wrong result or crash, 4 no verdict, 5 no usable GPU.");

  if (argc > 1 && argv[1][0] != '-' && std::ranges::count(commands, argv[1], &Command::name) == 0) {
    throw InputError("there is no command '" + printable(argv[1]) +
                     "'. Run with --help to see them.");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::fine;
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()) + "\nRun with --help to see the options.");
  }
  if (chosen != nullptr) return chosen->run();
  inform(app.help());
  throw InputError("name one of the subcommands above.");
}

}  // namespace

CommandRegistrar::CommandRegistrar(int position, Command (*describe)()) noexcept {
  registered_commands().emplace(position, describe);
}

std::vector<Command> all_commands() {
  return mapped(registered_commands(), [](const auto& entry) { return entry.second(); });
}

}  // namespace warpgauge

int main(int argc, char** argv) {
  // A closed pipe or a file size limit must fail one write, not end a run that has results to save.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Unwinding can itself need memory. A run's journal has what was measured.
  std::set_new_handler([] {
    std::fputs("warpgauge: out of memory. Give it fewer or smaller files, or more memory.\n",
               stderr);
    std::_Exit(static_cast<int>(warpgauge::ExitCode::bad_input));
  });
  try {
    return static_cast<int>(warpgauge::dispatch(argc, argv));
  } catch (const std::exception& error) {
    warpgauge::inform(std::string("warpgauge: ") + error.what());
    const auto* known = dynamic_cast<const warpgauge::Error*>(&error);
    return static_cast<int>(known != nullptr ? known->code() : warpgauge::ExitCode::no_verdict);
  }
}
