// A worker whose "GPU" interprets PTX, and whose "cub" is a loop.
#include <cstring>
#include <filesystem>
#include <map>
#include <numeric>

#include "emulator.hpp"
#include "worker/cpu/cpu_device.hpp"
#include "worker/serve.hpp"

namespace warpgauge {
namespace {

class EmulatedModule final : public Module {
 public:
  explicit EmulatedModule(const std::string& file)
      : ptx_file_(std::filesystem::path(file).replace_extension(".ptx")) {}

  const void* function(const std::string& symbol) override {
    if (!kernels_.contains(symbol)) kernels_[symbol] = emulator::decode(ptx_file_, symbol);
    return &kernels_[symbol];
  }

  void launch(const Call& /*call*/, const Pass& pass, void** arguments,
              bool /*cooperative*/) override {
    const auto memory_at = [](std::uint64_t address) {
      return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
    };
    try {
      run(*static_cast<const emulator::Kernel*>(pass.function),
          {pass.grid.x, pass.block.x, pass.shared_bytes, arguments, memory_at});
    } catch (const emulator::IllegalAddress&) {
      throw DeviceFault(Status::crashed, "The kernel used an illegal address.");
    }
  }

  void zero(const Call& /*call*/, void* to, std::uint64_t size_bytes) override {
    std::memset(to, 0, size_bytes);
  }
  void store(const Call& /*call*/, void* to, std::uint64_t word) override {
    std::memcpy(to, &word, sizeof word);
  }

  void add_up(const Call& call, Type type, const void* values, std::uint64_t count,
              void* /*spare*/) override {
    const auto add = [&]<typename T>(T zero) {
      *call.output<T>() = std::accumulate(static_cast<const T*>(values),
                                          static_cast<const T*>(values) + count, zero);
    };
    if (type == Type::f32) add(0.0F);
    if (type == Type::f64) add(0.0);
    if (type == Type::i32) add(std::uint32_t{});
    if (type == Type::i64) add(std::uint64_t{});
  }

 private:
  std::string ptx_file_;
  std::map<std::string, emulator::Kernel> kernels_;
};

template <typename T>
struct Sum {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& call) {
    *call.output<T>() =
        std::accumulate(call.input<T>(0), call.input<T>(0) + call.problem.size, T{});
  }
};

Inventory inventory(Backend /*backend*/, std::optional<std::uint64_t> /*timer_to_prove*/) {
  return {{{{.kind = Backend::cuda,
             .name = "Emulated GPU",
             .uuid = "GPU-0000",
             .compute_capability = "9.0"},
            {},
            "",
            "It is emulated."}}};
}

}  // namespace
}  // namespace warpgauge

int main() {
  using namespace warpgauge;
  register_kernels<Backend::cuda, Sum, float>(
      {.operation = "sum", .name = "cub", .block = BlockChoice::variant, .baseline = true});
  const Backends backends{{Backend::cuda},
                          inventory,
                          [](Backend, std::uint64_t, Timer) { return open_cpu_device(); },
                          nullptr,
                          [](const std::string& file) -> std::shared_ptr<Module> {
                            return std::make_shared<EmulatedModule>(file);
                          }};
  return serve(backends) ? 0 : 1;
}
