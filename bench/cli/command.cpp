#include "cli/command.hpp"

#include <map>

namespace warpgauge {
namespace {

std::multimap<int, Command (*)()>& registered_commands() {
  static std::multimap<int, Command (*)()> commands;
  return commands;
}

}  // namespace

CommandRegistrar::CommandRegistrar(int position, Command (*describe)()) noexcept {
  registered_commands().emplace(position, describe);
}

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto& [position, describe] : registered_commands()) commands.push_back(describe());
  return commands;
}

}  // namespace warpgauge
