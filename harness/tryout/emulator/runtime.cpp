// A stand-in for the CUDA runtime, as strict about addresses as a GPU that cannot reach host
// memory.
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <utility>

#include "emulator.hpp"

namespace {

enum Status : int {
  success = 0,
  invalid_value = 1,
  no_image = 209,
  illegal_address = 700,
  not_supported = 801
};

struct Shape {
  unsigned x, y, z;
};

struct Configuration {
  Shape grid, block;
  std::size_t shared_bytes;
};

// The host cannot read these addresses. As on a GPU, there is room beyond each allocation's end.
constexpr std::uint64_t device_base = 0x100000000000;
constexpr std::size_t slack_bytes = 1U << 16U;

struct Allocation {
  std::byte* data;
  std::size_t size_bytes;
};

std::map<std::uint64_t, Allocation> allocations;
std::uint64_t allocated = 0;
Configuration configuration;
Status last_error = success;
bool has_crashed = false;
const bool is_in_worker =
    std::getenv("WARPGAUGE_BINDINGS") != nullptr;  // whose buffers are the host's

Status done(Status status) {
  if (has_crashed) status = illegal_address;
  if (status != success) last_error = status;
  return status;
}

// Null unless all the bytes are within one allocation.
std::byte* on_device(std::uint64_t address, std::size_t bytes, std::size_t slack = 0) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (is_in_worker) return reinterpret_cast<std::byte*>(address);
  auto found = allocations.upper_bound(address);
  if (found == allocations.begin()) return nullptr;
  const auto& [start, allocation] = *--found;
  return address - start + bytes <= allocation.size_bytes + slack
             ? allocation.data + (address - start)
             : nullptr;
}

Status allocate(std::uint64_t* address, std::size_t bytes, bool managed) {
  auto* const data = static_cast<std::byte*>(std::calloc(bytes + slack_bytes, 1));
  *address = managed || is_in_worker ? reinterpret_cast<std::uint64_t>(data)
                                     : device_base + (++allocated << 32U);
  allocations[*address] = {data, bytes};
  return done(success);
}

std::map<const void*, const char*>& symbols() {
  static std::map<const void*, const char*> known;
  return known;
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void* /*code*/) { return nullptr; }
void __cudaRegisterFatBinaryEnd(void** /*binary*/) {}
void __cudaUnregisterFatBinary(void** /*binary*/) {}
char __cudaInitModule(void** /*binary*/) { return 1; }
void __cudaRegisterFunction(void** /*binary*/, const void* function, char* /*own*/,
                            const char* symbol) {
  symbols()[function] = symbol;
}

unsigned __cudaPushCallConfiguration(Shape grid, Shape block, std::size_t shared_bytes) {
  configuration = {grid, block, shared_bytes};
  return 0;
}

Status __cudaPopCallConfiguration(Shape* grid, Shape* block, std::size_t* shared_bytes,
                                  void** stream) {
  *grid = configuration.grid;
  *block = configuration.block;
  *shared_bytes = configuration.shared_bytes;
  *stream = nullptr;
  return success;
}

Status __cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return success;
}

// It has compute capability 9.0. `try` keeps the PTX and the code beside the trace, or the
// bindings.
Status cudaLaunchKernel(const void* function, Shape grid, Shape block, void** arguments,
                        std::size_t shared_bytes) {
  const std::filesystem::path folder =
      std::filesystem::path(std::getenv(is_in_worker ? "WARPGAUGE_BINDINGS" : "WARPGAUGE_TRACE"))
          .parent_path();
  if (std::filesystem::exists(folder / "user.sm_100.cubin")) return done(no_image);
  if (has_crashed || grid.x == 0 || block.x * block.y * block.z > 1024 || shared_bytes > 49152)
    return done(invalid_value);
  const auto memory_at = [](std::uint64_t address) {
    std::byte* const place = on_device(address, 16, slack_bytes);
    if (place == nullptr) throw emulator::IllegalAddress();
    return place;
  };
  try {
    run(emulator::decode(folder / "user.ptx", symbols().at(function)),
        {grid.x, block.x, shared_bytes, arguments, memory_at});
  } catch (const emulator::IllegalAddress&) {
    has_crashed = true;
  }
  return done(success);
}

Status __cudaLaunchKernel(const void* handle, Shape grid, Shape block, void** arguments,
                          std::size_t shared_bytes) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes);
}

Status cudaLaunchKernelExC(const Configuration* shape, const void* function, void** arguments) {
  return cudaLaunchKernel(function, shape->grid, shape->block, arguments, shape->shared_bytes);
}

Status cudaPointerGetAttributes() { return success; }  // and leaves them "unregistered"

Status cudaMalloc(std::uint64_t* address, std::size_t bytes) {
  return allocate(address, bytes, false);
}
Status cudaMallocManaged(std::uint64_t* address, std::size_t bytes) {
  return allocate(address, bytes, true);
}
Status cudaFree(std::uint64_t address) {
  return done(address == 0 || allocations.erase(address) > 0 ? success : invalid_value);
}

Status cudaMemcpy(void* to, void* from, std::size_t bytes, unsigned kind) {
  if ((kind & 1U) != 0) to = on_device(reinterpret_cast<std::uint64_t>(to), bytes);
  if ((kind & 2U) != 0) from = on_device(reinterpret_cast<std::uint64_t>(from), bytes);
  if (to == nullptr || from == nullptr) return done(invalid_value);
  std::memcpy(to, from, bytes);
  return done(success);
}

Status cudaMemset(std::uint64_t address, int value, std::size_t bytes) {
  std::byte* const place = on_device(address, bytes);
  if (place != nullptr) std::memset(place, value, bytes);
  return done(place != nullptr ? success : invalid_value);
}

Status cudaDeviceSynchronize() { return done(success); }
Status cudaPeekAtLastError() { return last_error; }
Status cudaGetLastError() {
  return std::exchange(last_error, has_crashed ? illegal_address : success);
}

const char* cudaGetErrorName(Status status) {
  if (status == invalid_value) return "cudaErrorInvalidValue";
  if (status == no_image) return "cudaErrorNoKernelImageForDevice";
  return status == illegal_address ? "cudaErrorIllegalAddress" : "cudaErrorNotSupported";
}
const char* cudaGetErrorString(Status /*status*/) { return "an error of the stand-in"; }

#define UNSUPPORTED(name) \
  Status name() { return done(not_supported); }
UNSUPPORTED(cudaSetDevice)
UNSUPPORTED(cudaMallocPitch)
UNSUPPORTED(cudaMallocAsync)
UNSUPPORTED(cudaMallocHost)
UNSUPPORTED(cudaHostAlloc)
UNSUPPORTED(cudaHostRegister)
UNSUPPORTED(cudaHostGetDevicePointer)
UNSUPPORTED(cudaGetSymbolAddress)
UNSUPPORTED(cudaFreeAsync)
UNSUPPORTED(cudaFreeHost)
UNSUPPORTED(cudaMemcpyAsync)
UNSUPPORTED(cudaMemcpy2D)
UNSUPPORTED(cudaMemcpyToSymbol)
UNSUPPORTED(cudaMemcpyFromSymbol)
UNSUPPORTED(cudaMemsetAsync)
UNSUPPORTED(cudaDeviceReset)
UNSUPPORTED(cudaStreamSynchronize)
UNSUPPORTED(cudaStreamCreate)
UNSUPPORTED(cudaEventRecord)
UNSUPPORTED(cudaEventSynchronize)
UNSUPPORTED(cudaFuncSetAttribute)
UNSUPPORTED(cudaLaunchCooperativeKernel)
}
