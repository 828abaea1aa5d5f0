#include <dlfcn.h>

#include <iostream>

#include "common/library.hpp"
#include "manual_examples.hpp"
#include "testing/gpu.hpp"

namespace warpgauge::testing::manual {

using DocumentedCommands = GpuTest;

TEST_F(DocumentedCommands, ThoseThatNeedAGpuRunOnIt) {
  Dl_info driver{};
  ASSERT_NE(dladdr(SharedLibrary{"libcuda.so.1"}.find("cuInit"), &driver), 0);
  Words commands;
  std::ranges::copy_if(shown_commands(), std::back_inserter(commands), needs_gpu);
  EXPECT_GE(commands.size(), 20U);
  for (const std::string& command : commands) {
    std::cout << command << '\n' << std::flush;  // it takes minutes, and may be cut short
    Example(command, fs::path(driver.dli_fname).parent_path()).check();
  }
}

}  // namespace warpgauge::testing::manual
