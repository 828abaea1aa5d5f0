// The host side of the tuned add: from a shape to a kernel and its arguments.
#include "add/tuned.cuh"

#include <algorithm>

#include "add/tuned_shape.hpp"
#include "common/float_variant.cuh"
#include "common/items.hpp"
#include "common/tuned_variant.hpp"

namespace warpgauge {
namespace {

constexpr int most_items = 4;

template <typename T, typename Formula>
class TunedAdd {
 public:
  static Plan plan(const Problem& problem) {
    const std::uint64_t items = std::max<std::uint64_t>(problem.items, 1);
    if (!has_kernel_for_items(items, most_items)) return refuse_items(items, most_items);
    if (const auto parts = choose_short_add(problem, sizeof(T))) {
      const std::uint64_t grid =
          ceil_div(cut_into_parts(*parts, problem.size, sizeof(T)).threads, short_block);
      return {.passes = {pass_of(short_kernel(*parts), grid, short_block)}};
    }
    const std::uint64_t packs = problem.size / Pack<T>::width;
    const std::uint64_t block = problem.block != 0 ? problem.block : 1024;
    const std::uint64_t tiles =
        std::clamp<std::uint64_t>(ceil_div(packs, items * block), 1, INT32_MAX);
    return {
        .passes = {pass_of(long_kernel(problem), problem.grid != 0 ? problem.grid : tiles, block)}};
  }

  static void enqueue(const Call& call) {
    const std::uint64_t size = call.problem.size;
    const bool aligned =
        inputs_are_aligned(call, sizeof(Pack<T>)) && is_aligned(call.output_data, sizeof(Pack<T>));
    const auto parts = choose_short_add(call.problem, sizeof(T));
    if (!aligned && parts && size <= call.problem.device.multiprocessors * short_block * 2) {
      // Where every element can have a thread, all are the short kernel's rest.
      launch_early(call, EarlyLaunch{{ceil_div(size, short_block)}, {short_block}}, short_kernel(1),
                   call.input<T>(0), call.input<T>(1), call.output<T>(), 0,
                   static_cast<unsigned>(size));
    } else if (!aligned) {
      launch_early(call, 0, unaligned_add<T, Formula>, call.input<T>(0), call.input<T>(1),
                   call.output<T>(), WholePacks::of(call.output<T>(), size), size);
    } else if (parts) {
      launch_early(call, 0, short_kernel(*parts), call.input<T>(0), call.input<T>(1),
                   call.output<T>(),
                   static_cast<unsigned>(cut_into_parts(*parts, size, sizeof(T)).part_bytes),
                   static_cast<unsigned>(size));
    } else {
      launch_early(call, 0, long_kernel(call.problem), call.input<T>(0), call.input<T>(1),
                   call.output<T>(), size / Pack<T>::width, size);
    }
  }

 private:
  static auto short_kernel(std::uint64_t items) {
    return items == 1 ? &short_add<T, Formula, 1> : &short_add<T, Formula, 2>;
  }

  static auto long_kernel(const Problem& problem) {
    return with_items<most_items>(problem.items, []<int Items>(std::integral_constant<int, Items>) {
      return &long_add<T, Formula, Items>;
    });
  }
};

template <typename T>
using Add = TunedAdd<T, Plus>;
template <typename T>
using Triad = TunedAdd<T, PlusScaled>;

const CudaVariant<Add> add(tuned_variant("add"));
const FloatVariant<Triad> triad(on_request(tuned_variant("triad")));

}  // namespace
}  // namespace warpgauge
