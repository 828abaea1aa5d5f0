#include "manual_examples.hpp"

namespace warpgauge::testing::manual {

TEST(DocumentedCommands, ThoseThatNeedNoGpuRun) {
  const std::set<std::string> commands = shown_commands();
  EXPECT_GE(commands.size(), 60U);
  for (const std::string& command : commands) {
    if (!needs_gpu(command)) Example(command).check();
  }
}

// This shows only that their options are understood. The GPU's tests run them.
TEST(DocumentedCommands, TheOthersGetAsFarAsLookingForOne) {
  const std::set<std::string> commands = shown_commands();
  EXPECT_GE(std::ranges::count_if(commands, needs_gpu), 20);
  for (const std::string& command : commands) {
    if (needs_gpu(command)) Example(command).check();
  }
}

}  // namespace warpgauge::testing::manual
