// How a subcommand describes itself. Only main.cpp sees the parser library, which is slow to
// compile; values arrive as text, and base/input/numbers.hpp reads them with messages that name the
// option.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/errors.hpp"

namespace warpgauge {

struct Option {
  std::string name;         // "--out", or "REPORT" for a positional argument
  std::string placeholder;  // "FILE"; empty for a switch or a positional argument
  std::string help;
  // A string's initial value is its default. A vector takes every remaining positional argument.
  // A map gets the value under the option's name, if it is given.
  std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*,
               std::map<std::string, std::string>*>
      target;
  std::vector<std::string> choices;
  bool required = false;
};

inline Option out_option(std::string* path) {
  return {"--out", "FILE", "Write here instead of to standard output", path};
}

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
