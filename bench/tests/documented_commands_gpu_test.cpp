#include <dlfcn.h>

#include "common/library.hpp"
#include "manual_examples.hpp"
#include "testing/gpu.hpp"

namespace warpgauge::testing::manual {

namespace {

Words commands_for_a_gpu() {
  Words commands;
  std::ranges::copy_if(shown_commands(), std::back_inserter(commands), needs_gpu);
  return commands;
}

class DocumentedCommand : public GpuTest, public ::testing::WithParamInterface<std::string> {};

TEST_P(DocumentedCommand, RunsOnTheGpu) {
  Dl_info driver{};
  ASSERT_NE(dladdr(SharedLibrary{"libcuda.so.1"}.find("cuInit"), &driver), 0);
  Example(GetParam(), fs::path(driver.dli_fname).parent_path()).check();
}

INSTANTIATE_TEST_SUITE_P(Manual, DocumentedCommand, ::testing::ValuesIn(commands_for_a_gpu()),
                         [](const auto& each) {
                           return split(each.param, ' ').at(1) + std::to_string(each.index);
                         });

}  // namespace
}  // namespace warpgauge::testing::manual
