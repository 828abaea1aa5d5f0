// The host side of the tuned sum: from a shape to a kernel and its arguments.
#pragma once

#include "common/items.hpp"
#include "sum/tuned.cuh"

namespace warpgauge {

template <typename Reduction>
class TunedReduction {
 public:
  static Plan plan(const Problem& problem) {
    const SumShape shape = shape_of(problem);
    if (!has_kernel_for_items(shape.items, most_items))
      return refuse_items(shape.items, most_items);
    // No thread's chain of additions is longer than its elements are many.
    const std::uint64_t chain = ceil_div(problem.size, shape.reader_blocks * shape.block);
    const std::uint64_t collected = ceil_div(shape.reader_blocks, shape.block);
    return {
        .passes = {shape.is_short ? pass_of(short_kernel(shape), grid_of(shape), shape.block)
                                  : pass_of(long_kernel(shape), grid_of(shape), shape.block)},
        .scratch_bytes = shape.reader_blocks * sizeof(Mailbox<ValueOf<Reduction, std::uint64_t>>),
        .depth = chain + Pack<T>::width + shape.items + collected + 2 * deepest_block_sum,
        .note = note_on_tuning(problem.device),
    };
  }

  static void prepare(const Call& call) {
    check_cuda(cudaMemsetAsync(call.scratch_data, 0, call.plan.scratch_bytes, stream_of(call)));
    if (shape_of(call.problem).combine == CombineMethod::cluster) {
      check_cuda(cudaFuncSetAttribute(call.plan.passes[0].function,
                                      cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    }
  }

  static void enqueue(const Call& call) {
    SumShape shape = shape_of(call.problem);
    const bool aligned = inputs_are_aligned(call, sizeof(Pack<T>));
    if (!aligned && shape.combine == CombineMethod::cluster)
      shape.combine = CombineMethod::mailboxes;

    const EarlyLaunch early{{grid_of(shape)},
                            {shape.block},
                            shape.combine == CombineMethod::cluster ? grid_of(shape) : 1};
    if (!aligned) {
      launch_early(call, early, unaligned_sum<Reduction, unaligned_items>,
                   job_of<std::uint64_t>(call, shape),
                   WholePacks::of(call.input<T>(0), call.problem.size));
    } else if (shape.is_short) {
      launch_early(call, early, short_kernel(shape), job_of<unsigned>(call, shape));
    } else {
      launch_early(call, early, long_kernel(shape), job_of<std::uint64_t>(call, shape),
                   call.problem.size / Pack<T>::width);
    }
  }

 private:
  using T = typename Reduction::Element;
  static constexpr int most_items = most_sum_items(Reduction::vectors);
  static constexpr int unaligned_items = Reduction::vectors == 1 ? 4 : 2;

  static SumShape shape_of(const Problem& problem) {
    return choose_sum_shape(problem, Pack<T>::width, Reduction::vectors, Reduction::weight);
  }

  static std::uint64_t grid_of(const SumShape& shape) {
    return shape.reader_blocks + (shape.combine == CombineMethod::mailboxes ? 1 : 0);
  }

  static auto short_kernel(const SumShape& shape) {
    return with_items<most_items>(shape.items, [&]<int Items>(std::integral_constant<int, Items>) {
      if (shape.combine == CombineMethod::one_block)
        return &short_sum_in_one_block<Reduction, Items>;
      if (shape.combine == CombineMethod::cluster) return &short_sum_in_a_cluster<Reduction, Items>;
      return &short_sum_through_mailboxes<Reduction, Items>;
    });
  }

  static auto long_kernel(const SumShape& shape) {
    return with_items<most_items>(shape.items, []<int Items>(std::integral_constant<int, Items>) {
      return &long_sum<Reduction, Items>;
    });
  }

  template <typename Index>
  static SumJob<Reduction, Index> job_of(const Call& call, const SumShape& shape) {
    return {Terms<T, Reduction::vectors>::of(call), call.output<typename Reduction::Result>(),
            call.scratch<Mailbox<ValueOf<Reduction, Index>>>(),
            static_cast<Index>(call.problem.size), static_cast<unsigned>(shape.reader_blocks)};
  }
};

template <typename T, int Vectors>
using TunedSum = TunedReduction<PlainSum<T, Vectors>>;

}  // namespace warpgauge
