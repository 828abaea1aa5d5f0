// Compiling PTX and loading code. The CUDA 12.4 runtime has no calls for these, so they are the
// driver's own.
#include <fmt/format.h>

#include "worker/cuda/driver/call.hpp"
#include "worker/cuda/driver/costs.hpp"
#include "worker/cuda/driver/generated_kernel.hpp"
#include "worker/cuda/handles.hpp"

namespace warpgauge {
namespace {

std::vector<char> compiled(std::string ptx) {
  CUlinkState link = nullptr;
  void* code = nullptr;
  std::size_t size_bytes = 0;
  DRIVER(cuLinkCreate, 0, nullptr, nullptr, &link);
  DRIVER(cuLinkAddData, link, CU_JIT_INPUT_PTX, ptx.data(), ptx.size() + 1, "kernel", 0, nullptr,
         nullptr);
  DRIVER(cuLinkComplete, link, &code, &size_bytes);
  std::vector<char> copy(static_cast<char*>(code), static_cast<char*>(code) + size_bytes);
  DRIVER(cuLinkDestroy, link);
  return copy;
}

}  // namespace

Samples time_modules(const CostSetting& setting) {
  const bool compiles = setting.cost.task == DriverTask::ptx_compile;
  const DeviceMemory<std::uint32_t> memory = make_device_memory<std::uint32_t>(1);
  std::uint32_t salt = 0;
  GeneratedKernel kernel = generate_kernel(salt);
  const std::vector<char> code = compiles ? std::vector<char>() : compiled(kernel.ptx);
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  const auto prepare = [&] {
    if (compiles) kernel = generate_kernel(++salt);  // which no cache can have seen
    check_cuda(cudaMemsetAsync(memory.get(), 0, sizeof salt, setting.stream));
    check_cuda(cudaStreamSynchronize(setting.stream));
  };
  const auto call = [&] {
    DRIVER(cuModuleLoadData, &module, compiles ? kernel.ptx.data() : code.data());
    DRIVER(cuModuleGetFunction, &function, module, generated_kernel_name);
  };
  const auto check = [&] {
    void* word = memory.get();
    void* argument = static_cast<void*>(&word);
    DRIVER(cuLaunchKernel, function, 1, 1, 1, 1, 1, 1, 0, setting.stream, &argument, nullptr);
    const std::uint32_t answer = word_at(word, setting.stream);
    DRIVER(cuModuleUnload, module);
    require_result(
        answer == kernel.answer,
        fmt::format("The compiled kernel gave {}, and the CPU {}.", answer, kernel.answer));
  };
  return sample_cost({call, check, 1, prepare}, setting.sample_ms);
}

}  // namespace warpgauge
