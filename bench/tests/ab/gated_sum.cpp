// One worker that stands for several builds: GATED_SUM makes its sum "slow", "wrong" or "endless".
#include <chrono>
#include <cstdlib>
#include <numeric>
#include <string_view>
#include <thread>

#include "warpgauge/cpu.hpp"

namespace warpgauge {
namespace {

template <typename T>
struct GatedSum {
  static Plan plan(const Problem& /*problem*/) { return {}; }

  static void enqueue(const Call& call) {
    static const char* const setting = std::getenv("GATED_SUM");
    const std::string_view flaw = setting == nullptr ? "" : setting;
    if (flaw == "slow") std::this_thread::sleep_for(std::chrono::microseconds(200));
    if (flaw == "endless") std::this_thread::sleep_for(std::chrono::hours(1));
    const T* const values = call.input<T>(0);
    const std::uint64_t size = call.problem.size - (flaw == "wrong" ? 1 : 0);
    *call.output<T>() = std::accumulate(values, values + size, T{});
  }
};

const CpuVariant<GatedSum, double> gated({.operation = "sum",
                                          .name = "gated",
                                          .block = BlockChoice::variant});

}  // namespace
}  // namespace warpgauge
