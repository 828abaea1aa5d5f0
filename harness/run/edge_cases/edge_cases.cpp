// Sizes, pointers and values that a kernel can get wrong although it is right on the usual inputs.
#include <fmt/format.h>

#include <set>

#include "base/console.hpp"
#include "base/text.hpp"
#include "run/edge_cases/checks.hpp"

namespace warpgauge {
namespace {

std::set<std::uint64_t> sizes_for(EdgeCase edge_case, std::uint64_t block) {
  if (edge_case == EdgeCase::large_count) return {(1ULL << 31U) + 1027};
  if (edge_case != EdgeCase::sizes) return {20'011};
  std::set<std::uint64_t> sizes{1, 2, 3};
  // A tile is a warp, or a block whose threads take a power of two of elements each.
  const std::uint64_t threads = block == automatic ? 256 : block;
  for (const std::uint64_t tile :
       {std::uint64_t{32}, threads, 2 * threads, 4 * threads, 8 * threads, 16 * threads}) {
    sizes.insert({tile - 1, tile, tile + 1});
  }
  sizes.erase(0);
  return sizes;
}

}  // namespace

void try_edge_cases(const CheckRunner& runner, const Kernels& kernels, Faults& faults) {
  using enum EdgeCase;
  inform(fmt::format("Taking {} through the edge cases.", count_of(kernels.size(), "kernel")));
  for (const EdgeCase edge_case :
       {sizes, unaligned, nan, infinities, subnormals, large_values, large_count}) {
    if (edge_case == large_count)
      inform("The last is a count past 2^31, which is by far the slowest.");
    std::vector<CaseId> cases;
    for (const auto& [key, own] : kernels) {
      for (const std::uint64_t size : sizes_for(edge_case, own.front().block)) {
        cases.push_back(own.front());
        cases.back().size = size;
        cases.back().cache = Cache::cold;
      }
    }
    std::set<std::string> failed;
    std::uint64_t too_large = 0;
    for (CaseResult& result : runner.run(edge_case, cases)) {
      if (result.status == Status::out_of_memory) ++too_large;
      const std::string key = kernel_key(*result.id);
      if (!is_failure(result.status) || !failed.insert(key).second) continue;
      const std::string what = edge_case == sizes ? fmt::format("a size of {}", result.id->size)
                                                  : std::string(name_of(edge_case));
      result.reason = fmt::format("Cannot take {}: {}", what, result.reason);
      faults.emplace(key, std::move(result));
    }
    if (too_large > 0)
      warn(fmt::format("too little memory to try {} in {}.", name_of(edge_case),
                       count_of(too_large, "case")));
  }
}

}  // namespace warpgauge
