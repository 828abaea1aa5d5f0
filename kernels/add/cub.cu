// cub::DeviceTransform, called the fastest way that we have found, with 32-bit offsets. Short
// vectors of whole tiles go in as elements, and others as 16-byte packs where they divide into
// them.
#include "add/add_words.cuh"
#include "common/float_variant.cuh"
#include "common/variants.hpp"

namespace warpgauge {
namespace {

template <typename T, typename Formula>
struct CubAdd {
  static Plan plan(const Problem& /*problem*/) { return {}; }

  static void enqueue(const Call& call) {
    // Short of 2^31 by enough that stepping past the end cannot wrap.
    constexpr std::uint64_t most_narrow = 0x7f000000U;
    const std::uint64_t size = call.problem.size;
    const std::uint64_t packs = size / Pack<T>::width;
    constexpr std::uint64_t tile_bytes = 4096;
    constexpr std::uint64_t most_short_bytes = sizeof(T) == 2 ? 8U << 20U : 256U << 10U;
    const std::uint64_t bytes = size * sizeof(T);
    const bool is_a_few_tiles = bytes % tile_bytes == 0 && bytes <= most_short_bytes;
    if (!is_a_few_tiles && size % Pack<T>::width == 0 && packs <= most_narrow &&
        inputs_are_aligned(call, sizeof(uint4)) && is_aligned(call.output_data, sizeof(uint4))) {
      transform_words<T, uint4, std::int32_t, Formula>(call, packs);
    } else if (size <= most_narrow) {
      transform_words<T, T, std::int32_t, Formula>(call, size);
    } else {
      transform_words<T, T, std::int64_t, Formula>(call, size);
    }
  }
};

template <typename T>
using Add = CubAdd<T, Plus>;
template <typename T>
using Triad = CubAdd<T, PlusScaled>;

const CudaVariant<Add> add(cub_variant("add"));
const FloatVariant<Triad> triad(on_request(cub_variant("triad")));

}  // namespace
}  // namespace warpgauge
