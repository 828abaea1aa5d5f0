// A second peer: cuBLAS's dot, for the two types in which it returns the accumulator unrounded.
//
// The library is opened on first use, so a machine without it runs everything else.
#if __has_include(<cublas_v2.h>)

#include <cublas_v2.h>

#include <stdexcept>
#include <string>
#include <type_traits>

#include "common/forced_jit.hpp"
#include "common/library.hpp"
#include "warpgauge/cuda.cuh"

namespace warpgauge {
namespace {

std::string library_name() { return "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR); }

const SharedLibrary& library() {
  static const SharedLibrary opened{library_name()};
  return opened;
}

template <typename Function, typename... Arguments>
void call_cublas(const char* name, Arguments... arguments) {
  static Function* const function = library().find<Function>(name);
  if (function == nullptr) throw std::runtime_error(library_name() + " has no " + name);
  const cublasStatus_t status = function(arguments...);
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string(name) + " failed with status " + std::to_string(status));
  }
}

// One for the process: making it takes longer than measuring a case.
cublasHandle_t handle() {
  static const cublasHandle_t shared = [] {
    cublasHandle_t made = nullptr;
    call_cublas<decltype(cublasCreate_v2)>("cublasCreate_v2", &made);
    // The result stays on the device, as every variant's does, so the call does not wait for it.
    call_cublas<decltype(cublasSetPointerMode_v2)>("cublasSetPointerMode_v2", made,
                                                   CUBLAS_POINTER_MODE_DEVICE);
    return made;
  }();
  return shared;
}

template <typename T>
struct CublasDot {
  static Plan plan(const Problem& problem) {
    if (!library()) {
      return Plan::refused(library_name() +
                           " was not found. Install cuBLAS, or put its folder on "
                           "LD_LIBRARY_PATH.");
    }
    if (jit_is_forced()) {
      return Plan::refused("cuBLAS does not ship PTX for every GPU. Measure it without --jit.");
    }
    return {.scratch_bytes = 1U << 20U, .depth = problem.size / 1024 + 1024};
  }

  static void prepare(const Call& call) {
    call_cublas<decltype(cublasSetStream_v2)>("cublasSetStream_v2", handle(), stream_of(call));
    call_cublas<decltype(cublasSetWorkspace_v2)>("cublasSetWorkspace_v2", handle(),
                                                 call.scratch_data, call.plan.scratch_bytes);
  }

  static void enqueue(const Call& call) {
    const auto size = static_cast<std::int64_t>(call.problem.size);
    if constexpr (std::is_same_v<T, float>) {
      call_cublas<decltype(cublasSdot_v2_64)>("cublasSdot_v2_64", handle(), size, call.input<T>(0),
                                              1, call.input<T>(1), 1, call.output<T>());
    } else {
      call_cublas<decltype(cublasDdot_v2_64)>("cublasDdot_v2_64", handle(), size, call.input<T>(0),
                                              1, call.input<T>(1), 1, call.output<T>());
    }
  }
};

const CudaVariant<CublasDot, float, double> cublas_dot(
    {.operation = "dot", .name = "cublas", .block = BlockChoice::variant, .deterministic = true});

}  // namespace
}  // namespace warpgauge

#endif
