// Pointer queries, allocation, pinning and copies.
#include <algorithm>
#include <cstring>

#include "base/random.hpp"
#include "worker/cuda/driver/costs.hpp"
#include "worker/cuda/handles.hpp"

namespace warpgauge {
namespace {

cudaMemoryType memory_type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void copy(void* to, const void* from, std::size_t size_bytes, cudaStream_t stream) {
  check_cuda(cudaMemcpyAsync(to, from, size_bytes, cudaMemcpyDefault, stream));
  check_cuda(cudaStreamSynchronize(stream));
}

MappedMemory<std::byte> make_pinned(std::size_t size_bytes) {
  void* memory = nullptr;
  check_cuda(cudaMallocHost(&memory, size_bytes));
  return MappedMemory<std::byte>(static_cast<std::byte*>(memory));
}

}  // namespace

Samples time_pointer_queries(const CostSetting& setting) {
  const bool of_host = setting.cost.task == DriverTask::query_host_pointer;
  const DeviceMemory<> device = make_device_memory(4096);
  const std::vector<std::byte> host(4096);
  const void* const pointer = of_host ? host.data() : device.get();
  const cudaMemoryType expected = of_host ? cudaMemoryTypeUnregistered : cudaMemoryTypeDevice;
  bool right = true;
  return sample_cost(
      {[&] { right &= memory_type_of(pointer) == expected; },
       [&] { require_result(right, "The query gave the wrong kind of memory."); }, 500},
      setting.sample_ms);
}

Samples time_allocations(const CostSetting& setting) {
  const auto& [cost, stream, sample_ms] = setting;
  const bool ordered = cost.task == DriverTask::allocate_on_stream;
  const std::size_t size_bytes = cost.size_bytes;
  const auto with_memory = [=, on = stream](const auto& use) {
    void* memory = nullptr;
    check_cuda(ordered ? cudaMallocAsync(&memory, size_bytes, on)
                       : cudaMalloc(&memory, size_bytes));
    use(static_cast<std::byte*>(memory) + size_bytes - 4);
    check_cuda(ordered ? cudaFreeAsync(memory, on) : cudaFree(memory));
  };
  const auto call = [&] { with_memory([](std::byte* /*last_word*/) {}); };
  // Waiting empties the stream's pool, and the last free leaves a block in it for the next sample.
  const auto check = [&, on = stream] {
    with_memory([&](std::byte* last_word) {
      check_cuda(cudaMemsetAsync(last_word, 0x5a, 4, on));
      require_result(word_at(last_word, on) == 0x5a5a5a5aU, "The memory does not keep its value.");
    });
  };
  Samples samples_us = sample_cost({call, check, ordered ? 50U : 2U}, sample_ms);
  check_cuda(cudaStreamSynchronize(stream));
  return samples_us;
}

Samples time_pinning(const CostSetting& setting) {
  std::vector<std::byte> host(setting.cost.size_bytes);
  const auto call = [&] {
    check_cuda(cudaHostRegister(host.data(), host.size(), cudaHostRegisterDefault));
  };
  const auto check = [&] {
    const cudaMemoryType type = memory_type_of(host.data());
    check_cuda(cudaHostUnregister(host.data()));
    require_result(type == cudaMemoryTypeHost, "The memory is not pinned afterwards.");
  };
  return sample_cost({call, check}, setting.sample_ms);
}

Samples time_copies(const CostSetting& setting) {
  const DriverCost& cost = setting.cost;
  cudaStream_t stream = setting.stream;
  const std::size_t size_bytes = cost.size_bytes;
  const bool on_device = cost.task == DriverTask::copy_on_device;

  // A long buffer repeats this, whose length is no multiple of any piece that a driver copies.
  std::vector<std::uint64_t> pattern(100'003);
  for (std::size_t index = 0; index < pattern.size(); ++index) pattern[index] = random_at(1, index);
  const std::size_t pattern_bytes = pattern.size() * sizeof pattern[0];
  const auto for_each_piece = [&](const auto& visit) {
    for (std::size_t at = 0; at < size_bytes; at += pattern_bytes)
      visit(at, std::min(pattern_bytes, size_bytes - at));
  };

  const DeviceMemory<> device = make_device_memory(size_bytes * (on_device ? 2 : 1));
  const MappedMemory<std::byte> pinned = cost.pinned ? make_pinned(size_bytes) : nullptr;
  std::vector<std::byte> pageable(cost.pinned || on_device ? 0 : size_bytes);
  std::byte* const host = cost.pinned ? pinned.get() : pageable.data();
  std::byte* from = device.get();
  std::byte* to = on_device ? device.get() + size_bytes : host;
  if (cost.task == DriverTask::upload) std::swap(from, to);
  for_each_piece(
      [&](std::size_t at, std::size_t bytes) { copy(from + at, pattern.data(), bytes, stream); });

  const auto prepare = [&] {
    if (cost.task == DriverTask::download) {
      std::memset(to, 0, size_bytes);
    } else {
      check_cuda(cudaMemsetAsync(to, 0, size_bytes, stream));
      check_cuda(cudaStreamSynchronize(stream));
    }
  };
  const MappedMemory<std::byte> arrived = make_pinned(pattern_bytes);
  const auto check = [&] {
    for_each_piece([&](std::size_t at, std::size_t bytes) {
      copy(arrived.get(), to + at, bytes, stream);
      require_result(std::memcmp(arrived.get(), pattern.data(), bytes) == 0,
                     "The bytes that arrived are not those that were sent.");
    });
  };
  const std::uint64_t calls = size_bytes < pattern_bytes ? 20 : 1;
  return sample_cost(
      {[&] { copy(to, from, size_bytes, stream); }, check, on_device ? 8 : calls, prepare},
      setting.sample_ms);
}

}  // namespace warpgauge
