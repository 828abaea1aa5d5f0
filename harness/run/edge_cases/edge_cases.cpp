// Sizes, pointers and values that a kernel can get wrong although it is right on the usual inputs.
#include <fmt/format.h>

#include <set>

#include "base/console.hpp"
#include "base/text.hpp"
#include "run/edge_cases/checks.hpp"
#include "run/interrupt.hpp"

namespace warpgauge {
namespace {

// A tile is a warp, or a block whose threads take a power of two of elements each.
std::set<std::uint64_t> around_tiles(std::uint64_t block) {
  std::set<std::uint64_t> sizes{1, 2, 3};
  const std::uint64_t threads = block == automatic ? 256 : block;
  for (const std::uint64_t tile :
       {std::uint64_t{32}, threads, 2 * threads, 4 * threads, 8 * threads, 16 * threads}) {
    sizes.insert({tile - 1, tile, tile + 1});
  }
  sizes.erase(0);
  return sizes;
}

// The case with at least this size. Axes may be the sides of rows, so it is a multiple of them.
CaseId resized(CaseId id, std::uint64_t size, std::uint64_t more_rows = 0) {
  std::uint64_t row = 1;
  for (const auto& [name, value] : id.axes) row *= std::max<std::uint64_t>(value, 1);
  id.size = (ceil_div(size, row) + (id.axes.empty() ? 0 : more_rows)) * row;
  id.cache = Cache::cold;
  return id;
}

std::vector<CaseId> cases_for(EdgeCase edge_case, const CaseId& own) {
  if (edge_case == EdgeCase::large_count) return {resized(own, (1ULL << 31U) + 1027, 2)};
  std::vector<CaseId> cases;
  const auto add_with = [&](std::size_t axis, std::uint64_t value, std::uint64_t rows) {
    CaseId varied = own;
    varied.axes[axis].second = value;
    cases.push_back(resized(varied, 1, rows - 1));
  };
  if (edge_case != EdgeCase::sizes) {
    cases.push_back(resized(own, 20'011, 1));
    // With an odd width, the rows after the first start at every alignment.
    for (std::size_t axis = 0; axis < own.axes.size() && edge_case == EdgeCase::unaligned; ++axis)
      add_with(axis, own.axes[axis].second | 1U, 9);
    return cases;
  }
  for (const std::uint64_t size : around_tiles(own.block)) {
    cases.push_back(resized(own, size));
    for (std::size_t axis = 0; axis < own.axes.size(); ++axis) add_with(axis, size, 37);
  }
  for (const std::uint64_t rows : {2, 3, 33}) {
    if (!own.axes.empty()) cases.push_back(resized(own, 1, rows - 1));
  }
  return cases;
}

std::string what_was_tried(EdgeCase edge_case, const CaseId& id) {
  const std::string size = shape_of(id)
                               ? "a shape of " + size_text(id)
                               : fmt::format("a size of {}{}{}", id.size,
                                             id.axes.empty() ? "" : " with ", axes_text(id.axes));
  if (edge_case == EdgeCase::sizes) return size;
  if (edge_case == EdgeCase::large_count && shape_of(id))
    return "a row that starts past 2^31, in " + size;
  return std::string(name_of(edge_case)) + (id.axes.empty() ? "" : ", at " + size);
}

}  // namespace

void try_edge_cases(const CheckRunner& runner, const Kernels& kernels, Faults& faults) {
  using enum EdgeCase;
  inform(fmt::format("Taking {} through the edge cases.", count_of(kernels.size(), "kernel")));
  for (const EdgeCase edge_case :
       {sizes, unaligned, nan, infinities, signed_zeros, subnormals, large_values, large_count}) {
    if (edge_case == large_count)
      inform("The last is a count past 2^31, which is by far the slowest.");
    std::vector<CaseId> cases;
    std::map<std::string, std::set<std::string>>
        askers;  // kernels that differ in an axis share cases
    for (const auto& [key, own] : kernels) {
      for (const CaseId& id : cases_for(edge_case, own.front())) {
        if (!askers.contains(case_name(id))) cases.push_back(id);
        askers[case_name(id)].insert(key);
      }
    }
    std::set<std::string> failed;
    std::uint64_t too_large = 0;
    for (CaseResult& result : runner.run(edge_case, cases)) {
      if (result.status == Status::out_of_memory) ++too_large;
      if (!is_failure(result.status)) continue;
      result.reason =
          fmt::format("Cannot take {}: {}", what_was_tried(edge_case, *result.id), result.reason);
      for (const std::string& key : askers.at(result.name)) {
        if (failed.insert(key).second) faults.emplace(key, result);
      }
    }
    if (interrupt_signal() != 0) return;
    if (too_large > 0)
      warn(fmt::format("too little memory to try {} in {}.", name_of(edge_case),
                       count_of(too_large, "case")));
  }
}

}  // namespace warpgauge
