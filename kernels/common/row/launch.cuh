// The host side of the tuned row kernels: from a matrix to a kernel, its shape and its arguments.
#pragma once

#include "common/items.hpp"
#include "common/row/row.cuh"
#include "common/row/tuning.hpp"
#include "common/row_launch.cuh"
#include "common/terms.hpp"

namespace warpgauge {

inline Variant tuned_row_variant(const char* operation) {
  Variant variant = row_variant(operation, "tuned", BlockChoice::either);
  variant.sweeps_items = true;
  return variant;
}

// All of a plan but its passes.
template <typename T>
Plan start_row_plan(const Problem& problem, const RowShape& shape) {
  const std::uint64_t packs = ceil_div(problem.cols(), Pack<T>::width);
  if (!std::has_single_bit(shape.block) || shape.block < warp_size) {
    return Plan::refused(std::to_string(shape.block) +
                         " threads per block; this kernel folds them in halves. Give --blocks a "
                         "power of two from 32.");
  }
  if (const std::uint64_t items = problem.items;
      items != 0 &&
      (!has_kernel_for_items(items, most_items(shape.kind)) || items < fewest_items(shape.kind))) {
    return Plan::refused(std::to_string(items) +
                         " items per thread; this kernel is built for 2, 4 and 8, and not for each "
                         "at every width and block. Give --items another, or auto.");
  }
  if (problem.block != 0 && problem.items != 0 && shape.kind == TeamKind::block &&
      shape.block * shape.items >= 2 * std::bit_ceil(packs)) {
    return Plan::refused(
        "half of the threads or more would have no part of a row. Give --blocks or "
        "--items less, or auto.");
  }
  Plan plan{.depth = halvings(problem.cols()) + 1};
  if (const RowTuning& tuning = row_tuning(problem.device);
      tuning.architecture != problem.device.architecture) {
    plan.note = "The tuned row kernels use the shapes of sm_" +
                std::to_string(tuning.architecture) + " on sm_" +
                std::to_string(problem.device.architecture) + "; scripts/retune measures its own.";
  }
  return plan;
}

template <typename T>
RowShape choose_row_shape(const char* operation, const Problem& problem,
                          std::uint64_t most_blocks) {
  const MeasuredLaunch& nearest =
      nearest_launch(row_tuning(problem.device), operation, sizeof(T), problem);
  return fit_row_shape(problem, ceil_div(problem.cols(), Pack<T>::width), nearest.block,
                       nearest.items, most_blocks);
}

template <typename T>
std::uint64_t row_shared_bytes(const RowShape& shape) {
  return shape.kind == TeamKind::lanes ? 0 : shape.block * sizeof(WidePack<T>);
}

template <typename Operation, typename T>
class TunedRows {
 public:
  static Plan plan(const Problem& problem) {
    const RowShape shape = shape_of(problem);
    Plan plan = start_row_plan<T>(problem, shape);
    if (!plan.refusal.empty()) return plan;
    plan.passes = {pass_of(kernel_for(shape, problem.cols() % Pack<T>::width == 0),
                           shape.grid(problem.rows()), shape.block, row_shared_bytes<T>(shape))};
    return plan;
  }

  static void prepare(const Call& call) {
    const RowShape shape = shape_of(call.problem);
    if (shape.blocks == 1) return;
    for (const bool aligned : {false, true}) {
      check_cuda(cudaFuncSetAttribute(kernel_for(shape, aligned),
                                      cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    }
  }

  static void enqueue(const Call& call) {
    const RowShape shape = shape_of(call.problem);
    const auto matrix = RowCall<T>::of(call);
    const bool aligned = matrix.cols % Pack<T>::width == 0 &&
                         inputs_are_aligned(call, sizeof(Pack<T>)) &&
                         is_aligned(matrix.y, sizeof(Pack<T>));
    const Pass& pass = call.plan.passes[0];
    launch_early(call,
                 {.grid = pass.grid,
                  .block = pass.block,
                  .cluster_blocks = shape.blocks,
                  .shared_bytes = pass.shared_bytes},
                 kernel_for(shape, aligned),
                 RowJob<T>(matrix, shape.bits(), pass.grid.x, call.problem.device.multiprocessors));
  }

 private:
  static RowShape shape_of(const Problem& problem) {
    const std::uint64_t most_blocks = std::bit_floor(
        std::clamp<std::uint64_t>(problem.device.max_cluster_blocks, 1, largest_cluster));
    return choose_row_shape<T>(Operation::name, problem, most_blocks);
  }

  template <TeamKind Kind, bool Aligned>
  static auto kernel_for(const RowShape& shape) {
    return with_items<most_items(Kind), fewest_items(Kind)>(
        shape.items, []<int Items>(std::integral_constant<int, Items>) {
          return &tuned_rows<Operation, T, Kind, Items, Aligned>;
        });
  }

  template <TeamKind Kind>
  static auto kernel_for(const RowShape& shape, bool aligned) {
    return aligned ? kernel_for<Kind, true>(shape) : kernel_for<Kind, false>(shape);
  }

  static auto kernel_for(const RowShape& shape, bool aligned) {
    using enum TeamKind;
    if (shape.kind == lanes) return kernel_for<lanes>(shape, aligned);
    if (shape.kind == block) return kernel_for<block>(shape, aligned);
    if (shape.kind == cluster) return kernel_for<cluster>(shape, aligned);
    return shape.kind == rereading_block ? kernel_for<rereading_block, false>(shape)
                                         : kernel_for<rereading_cluster, false>(shape);
  }
};

}  // namespace warpgauge
