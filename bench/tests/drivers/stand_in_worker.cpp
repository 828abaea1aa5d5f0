// A worker that passes the CPU off as a GPU, on whichever stand-in driver it loads.
#include <cstdlib>
#include <numeric>
#include <utility>

#include "worker/cpu/cpu_device.hpp"
#include "worker/driver/driver_library.hpp"
#include "worker/serve.hpp"

namespace warpgauge {
namespace {

template <typename T>
struct Sum {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& call) {
    *call.output<T>() =
        std::accumulate(call.input<T>(0), call.input<T>(0) + call.problem.size, T{});
  }
};

Inventory inventory(Backend /*backend*/, std::optional<std::uint64_t> /*timer_to_prove*/) {
  DriverLibrary library = driver_library();
  library.kernel_module = "900.1";
  const InventoryEntry entry{
      {.kind = Backend::cuda, .name = "Stand-in GPU", .uuid = "GPU-0000"},
      {.driver = library.kernel_module,
       .driver_api = library.cuda,
       .build_type = "Release",
       .code = std::getenv("CUDA_FORCE_PTX_JIT") != nullptr ? "ptx" : "native"},
      "",
      "It is a stand-in."};
  return {{entry}, "", library};
}

class StandInBench final : public DriverBench {
 public:
  std::vector<double> samples_us(const DriverCost& cost, double sample_ms) override {
    const char* const wrong = std::getenv("STAND_IN_WRONG");
    const bool first = !std::exchange(started_, true);
    auto* const query = reinterpret_cast<void (*)()>(driver_function("stand_in_query"));
    const auto call = [&] {
      if (cost.task == DriverTask::query_host_pointer) query();
    };
    const auto check = [&] {
      require_result(first || cost.task != DriverTask::context, "It was not the first case.");
      require_result(wrong == nullptr || cost.name != wrong, "It was told to be wrong.");
    };
    std::vector<double> samples_us = sample_cost({call, check}, sample_ms);
    for (double& time_us : samples_us) time_us += 100;  // so that a busy machine turns no verdict
    return samples_us;
  }

  RoundConditions conditions(bool /*with_power*/) override {
    return {.context_bytes = driver_library().cuda == "13.0" ? 0x1p28 : 0x1p29};
  }

 private:
  bool started_ = false;
};

}  // namespace
}  // namespace warpgauge

int main() {
  using namespace warpgauge;
  register_kernels<Backend::cuda, Sum, float>({"sum", "tuned", BlockChoice::variant});
  const Backends backends{{Backend::cuda},
                          inventory,
                          [](Backend, std::uint64_t, Timer) { return open_cpu_device(); },
                          [](std::uint64_t) -> std::unique_ptr<DriverBench> {
                            return std::make_unique<StandInBench>();
                          }};
  return serve(backends) ? 0 : 1;
}
