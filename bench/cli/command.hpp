// How a subcommand describes itself. Only main.cpp sees the parser library, which is slow to
// compile; values arrive as text, and core/numbers.hpp reads them with messages that name the
// option.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/errors.hpp"

namespace warpgauge {

struct Option {
  std::string name;         // "--out", or "REPORT" for a positional argument
  std::string placeholder;  // "FILE"; empty for a switch or a positional argument
  std::string help;
  // A string's initial value is its default. A vector takes every remaining positional argument.
  std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*> target;
  std::vector<std::string> choices;
  bool required = false;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  std::function<ExitCode()> run;  // owns what the options point to; empty with subcommands
  std::vector<Command> subcommands;
};

// Each file in commands/ holds one of these. `--help` lists commands by rising `position`.
struct CommandRegistrar {
  CommandRegistrar(int position, Command (*describe)()) noexcept;
};

std::vector<Command> all_commands();

}  // namespace warpgauge
