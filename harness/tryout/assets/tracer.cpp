// `warpgauge try` links this into a user's program, with --wrap for each name that is given to
// TRACE or WRAP. Each call becomes a line of the file $WARPGAUGE_TRACE, which program/trace.cpp
// reads. $WARPGAUGE_KERNELS has a line for each kernel: its symbol, and the sizes of its
// parameters.
#include <cuda_runtime_api.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <type_traits>

#define WRAP(name) extern "C" decltype(name) __real_##name, __wrap_##name;

extern "C" void __cudaRegisterFunction(void**, const char*, char*, const char*, int, void*, void*,
                                       void*, void*, int*);
WRAP(__cudaRegisterFunction)
WRAP(cudaPeekAtLastError)
WRAP(cudaLaunchKernel)
WRAP(cudaLaunchCooperativeKernel)
#if CUDART_VERSION >= 13000  // where <<<>>> launches by a handle
extern "C" cudaError_t __cudaGetKernel(cudaKernel_t*, const void*);
extern "C" cudaError_t __cudaLaunchKernel(cudaKernel_t, dim3, dim3, void**, size_t, cudaStream_t);
WRAP(__cudaGetKernel)
WRAP(__cudaLaunchKernel)
#endif

namespace {

// Nothing here allocates: it runs before the program's constructors, and in a signal handler.
class Line {
 public:
  Line(const char* name, const char* kernel) {
    add("%s\t%.1000s\t", name, kernel);
    void* frames[16];
    const int count = backtrace(frames, 16);
    for (int at = 0; at < count; ++at)
      add("%lx,", reinterpret_cast<std::uintptr_t>(frames[at]) - _r_debug.r_map->l_addr - 1);
    add("%s", "\t");
    open_line = this;
  }

  template <typename T>
  void add_value(T value, bool asks_cuda = false) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const void*>(&value), sizeof(T));
    // The system refuses to copy from an address that the host cannot read.
    static const int sink = memfd_create("warpgauge", MFD_CLOEXEC);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const bool is_readable = bits > 4096 && pwrite(sink, reinterpret_cast<void*>(bits), 1, 0) == 1;
    // Not all that a GPU can reach comes from a traced call: a __managed__ variable does not.
    cudaPointerAttributes known{};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (is_readable && asks_cuda) cudaPointerGetAttributes(&known, reinterpret_cast<void*>(bits));
    add("%lx%s ", bits,
        known.devicePointer != nullptr && known.type != cudaMemoryTypeUnregistered ? "s"
        : is_readable                                                              ? "r"
                                                                                   : "");
  }

  void finish(const char* error, const char* text, const void* made = nullptr) {
    static const int file = open(std::getenv("WARPGAUGE_TRACE"), O_WRONLY | O_APPEND | O_CLOEXEC);
    add("\t%s\t%s\t%lx\n", error, text, reinterpret_cast<std::uintptr_t>(made));
    open_line = nullptr;
    if (write(file, text_, length_) < 0) std::perror("warpgauge: the trace");
  }

  cudaError_t finish(cudaError_t status, const void* made = nullptr) {
    const bool failed = status != cudaSuccess && status != cudaErrorNotReady;
    finish(failed ? cudaGetErrorName(status) : "", failed ? cudaGetErrorString(status) : "", made);
    if (failed) has_failed = true;
    return status;
  }

  static inline thread_local Line* open_line = nullptr;
  static inline std::atomic<bool> has_failed = false;

 private:
  template <typename... Values>
  void add(const char* format, Values... values) {
    const int count = std::snprintf(text_ + length_, sizeof text_ - length_, format, values...);
    if (length_ + count < sizeof text_) length_ += count;
  }

  char text_[4096] = {};
  std::size_t length_ = 0;
};

void on_bad_address(int number, siginfo_t* information, void* /*context*/) {
  if (Line::open_line != nullptr) {
    Line::open_line->finish("SIGSEGV", "one of its addresses is bad");
  } else {
    Line line("SIGSEGV", "");
    line.add_value(information->si_addr);
    line.finish("SIGSEGV", "");
  }
  std::raise(number);
}

// A call that is not traced leaves its error behind.
void look_back(const char* symbol = "") {
  if (Line::has_failed) return;
  const cudaError_t status = __real_cudaPeekAtLastError();
  if (status != cudaSuccess && status != cudaErrorCudartUnloading)
    Line("untraced", symbol).finish(status);
}

void before_call(const char* symbol = "") {
  static const bool is_set_up = [] {
    struct sigaction action = {};
    action.sa_sigaction = on_bad_address;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
    return sigaction(SIGSEGV, &action, nullptr) == 0;
  }();
  static_cast<void>(is_set_up);
  look_back(symbol);
}

template <typename First = int, typename... Rest>
const void* made_by(First first = 0, Rest... /*rest*/) {
  if constexpr (std::is_same_v<First, void**>) return *first;
  return nullptr;
}

template <const char* Name, auto* Real, typename... Arguments>
cudaError_t traced(Arguments... arguments) {
  before_call();
  Line line(Name, "");
  (line.add_value(arguments), ...);
  const cudaError_t status = Real(arguments...);
  return line.finish(status, status == cudaSuccess ? made_by(arguments...) : nullptr);
}

template <const char* Name, auto* Real, typename... Arguments>
auto* tracer_for(cudaError_t (* /*function*/)(Arguments...)) {
  return &traced<Name, Real, Arguments...>;
}

struct Kernel {
  const void* function = nullptr;
  const char* symbol = "";
  const void* handle = nullptr;
};
constexpr int most_kernels = 4096;
Kernel kernels[most_kernels];
int kernel_count = 0;

Kernel& kernel_of(const void* function_or_handle) {
  for (int at = 0; at < kernel_count; ++at) {
    if (kernels[at].function == function_or_handle || kernels[at].handle == function_or_handle)
      return kernels[at];
  }
  return kernels[most_kernels - 1];
}

template <typename Launch>
cudaError_t traced_launch(const char* symbol, dim3 grid, dim3 block, void** arguments,
                          size_t shared_bytes, const Launch& launch) {
  Line line("launch", symbol);
  for (const unsigned extent : {grid.x, grid.y, grid.z, block.x, block.y, block.z})
    line.add_value(extent);
  line.add_value(shared_bytes);
  char key[1100];
  const int length = std::snprintf(key, sizeof key, "\n%.1000s ", symbol);
  char* sizes = std::strstr(std::getenv("WARPGAUGE_KERNELS"), key);
  for (sizes = sizes == nullptr ? nullptr : sizes + length; sizes != nullptr && *sizes != '\n';) {
    const std::size_t size_bytes = std::strtoul(sizes, &sizes, 10);
    std::uint64_t bits = 0;
    std::memcpy(&bits, *arguments++, size_bytes < sizeof bits ? size_bytes : sizeof bits);
    line.add_value(bits, /*asks_cuda=*/true);
  }
  return line.finish(launch());
}

}  // namespace

// The resolver gives each wrapper the parameters of the function that it wraps.
#define TRACE(name)                                                                             \
  extern "C" decltype(name) __real_##name;                                                      \
  constexpr char name_of_##name[] = #name;                                                      \
  extern "C" decltype(&(name)) resolve_##name() {                                               \
    return tracer_for<name_of_##name, &__real_##name>(static_cast<decltype(&(name))>(nullptr)); \
  }                                                                                             \
  extern "C" decltype(name) __wrap_##name __attribute__((ifunc("resolve_" #name)));

TRACE(cudaSetDevice)
TRACE(cudaMalloc)
TRACE(cudaMallocManaged)
TRACE(cudaMallocPitch)
TRACE(cudaMallocAsync)
TRACE(cudaMallocHost)
TRACE(cudaHostAlloc)
TRACE(cudaHostRegister)
TRACE(cudaHostGetDevicePointer)
TRACE(cudaGetSymbolAddress)
TRACE(cudaFree)
TRACE(cudaFreeAsync)
TRACE(cudaFreeHost)
TRACE(cudaMemcpy)
TRACE(cudaMemcpyAsync)
TRACE(cudaMemcpy2D)
TRACE(cudaMemcpyToSymbol)
TRACE(cudaMemcpyFromSymbol)
TRACE(cudaMemset)
TRACE(cudaMemsetAsync)
TRACE(cudaDeviceSynchronize)
TRACE(cudaDeviceReset)
TRACE(cudaStreamSynchronize)
TRACE(cudaEventRecord)
TRACE(cudaEventSynchronize)
TRACE(cudaFuncSetAttribute)
TRACE(cudaGetLastError)

cudaError_t __wrap_cudaPeekAtLastError() {
  look_back();
  return __real_cudaPeekAtLastError();
}

void __wrap___cudaRegisterFunction(void** binary, const char* function, char* device_function,
                                   const char* symbol, int limit, void* thread, void* block,
                                   void* block_shape, void* grid_shape, int* warp) {
  if (kernel_count < most_kernels - 1) kernels[kernel_count++] = {function, symbol, function};
  __real___cudaRegisterFunction(binary, function, device_function, symbol, limit, thread, block,
                                block_shape, grid_shape, warp);
}

cudaError_t __wrap_cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  before_call(kernel_of(function).symbol);
  return traced_launch(kernel_of(function).symbol, grid, block, arguments, shared_bytes, [&] {
    return __real_cudaLaunchKernel(function, grid, block, arguments, shared_bytes, stream);
  });
}

cudaError_t __wrap_cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                               void** arguments, size_t shared_bytes,
                                               cudaStream_t stream) {
  before_call(kernel_of(function).symbol);
  return traced_launch(kernel_of(function).symbol, grid, block, arguments, shared_bytes, [&] {
    return __real_cudaLaunchCooperativeKernel(function, grid, block, arguments, shared_bytes,
                                              stream);
  });
}

#if CUDART_VERSION >= 13000
namespace {
// A kernel that cannot be loaded has no handle, and the launch that follows fails for that reason.
thread_local const Kernel* unloaded = nullptr;
thread_local cudaError_t why_unloaded = cudaSuccess;
}  // namespace

cudaError_t __wrap___cudaGetKernel(cudaKernel_t* handle, const void* function) {
  before_call(kernel_of(function).symbol);
  why_unloaded = __real___cudaGetKernel(handle, function);
  if (why_unloaded == cudaSuccess) kernel_of(function).handle = *handle;
  unloaded = why_unloaded == cudaSuccess ? nullptr : &kernel_of(function);
  return why_unloaded;
}

cudaError_t __wrap___cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void** arguments,
                                      size_t shared_bytes, cudaStream_t stream) {
  if (unloaded == nullptr) before_call(kernel_of(handle).symbol);
  const Kernel& kernel = unloaded != nullptr ? *unloaded : kernel_of(handle);
  return traced_launch(kernel.symbol, grid, block, arguments, shared_bytes, [&] {
    const cudaError_t status =
        __real___cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
    return &kernel == unloaded && status != cudaSuccess ? why_unloaded : status;
  });
}
#endif
