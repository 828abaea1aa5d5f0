#include "worker/cuda/plain/module.hpp"

#include <set>

#include "worker/cuda/driver/call.hpp"
#include "worker/cuda/plain/add_up.hpp"

namespace warpgauge {
namespace {

std::set<const void*> loaded_functions;

CUfunction function_of(const Pass& pass) {
  return static_cast<CUfunction>(const_cast<void*>(pass.function));
}

cudaStream_t stream_in(const Call& call) { return static_cast<cudaStream_t>(call.stream_handle); }

// It stays loaded for as long as the process lives.
class CudaModule final : public Module {
 public:
  explicit CudaModule(std::string file) : file_(std::move(file)) {}

  const void* function(const std::string& symbol) override {
    if (module_ == nullptr) DRIVER(cuModuleLoad, &module_, file_.c_str());
    CUfunction found = nullptr;
    DRIVER(cuModuleGetFunction, &found, module_, symbol.c_str());
    loaded_functions.insert(found);
    return found;
  }

  void launch(const Call& call, const Pass& pass, void** arguments, bool cooperative) override {
    if (cooperative) {
      return DRIVER(cuLaunchCooperativeKernel, function_of(pass), pass.grid.x, 1, 1, pass.block.x,
                    1, 1, pass.shared_bytes, stream_in(call), arguments);
    }
    DRIVER(cuLaunchKernel, function_of(pass), pass.grid.x, 1, 1, pass.block.x, 1, 1,
           pass.shared_bytes, stream_in(call), arguments, nullptr);
  }

  void zero(const Call& call, void* to, std::uint64_t size_bytes) override {
    check_cuda(cudaMemsetAsync(to, 0, size_bytes, stream_in(call)));
  }

  void store(const Call& call, void* to, std::uint64_t word) override {
    check_cuda(cudaMemcpyAsync(to, &word, sizeof word, cudaMemcpyHostToDevice, stream_in(call)));
    check_cuda(cudaStreamSynchronize(stream_in(call)));
  }

  void add_up(const Call& call, Type type, const void* values, std::uint64_t count,
              void* spare) override {
    queue_add_up(stream_in(call), type, values, count, spare, call.output_data);
  }

 private:
  std::string file_;
  CUmodule module_ = nullptr;
};

}  // namespace

std::shared_ptr<Module> open_cuda_module(const std::string& file) {
  return std::make_shared<CudaModule>(file);
}

std::optional<Pass> pass_by_driver(cudaGraphNode_t node) {
  try {
    CUDA_KERNEL_NODE_PARAMS launch{};
    DRIVER(cuGraphKernelNodeGetParams, node, &launch);
    int registers = 0;
    DRIVER(cuFuncGetAttribute, &registers, CU_FUNC_ATTRIBUTE_NUM_REGS, launch.func);
    loaded_functions.insert(launch.func);
    return Pass{launch.func,
                {launch.gridDimX, launch.gridDimY, launch.gridDimZ},
                {launch.blockDimX, launch.blockDimY, launch.blockDimZ},
                launch.sharedMemBytes};
  } catch (const CudaError&) {
    return std::nullopt;
  }
}

std::optional<Launch> module_launch(const Pass& pass) {
  if (!loaded_functions.contains(pass.function)) return std::nullopt;
  const auto get = [&](CUfunction_attribute attribute) {
    int value = 0;
    DRIVER(cuFuncGetAttribute, &value, attribute, function_of(pass));
    return static_cast<std::uint64_t>(value);
  };
  return Launch{
      .grid = pass.grid,
      .block = pass.block,
      .registers = get(CU_FUNC_ATTRIBUTE_NUM_REGS),
      .static_shared_bytes = get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
      .dynamic_shared_bytes = pass.shared_bytes,
      .allowed_dynamic_shared_bytes = get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
      .launch_bound = get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)};
}

}  // namespace warpgauge
