// cub::DeviceTransform, called the fastest way that we have found: on 16-byte packs with 32-bit
// offsets where the vectors divide into them, and on single elements otherwise.
#include <cub/device/device_transform.cuh>

#include "common/pack.cuh"

namespace warpgauge {
namespace {

template <typename T, typename Word>
struct AddWords {
  WARPGAUGE_HOST_DEVICE Word operator()(Word a, Word b) const {
    using Elements = Pack<T, sizeof(Word) / sizeof(T)>;
    return same_bits<Word>(same_bits<Elements>(a) + same_bits<Elements>(b));
  }
};

template <typename T>
struct CubAdd {
  template <typename Word, typename Count>
  static void transform(const Call& call, std::uint64_t words) {
    check_cuda(cub::DeviceTransform::Transform(
        cuda::std::make_tuple(call.input<Word>(0), call.input<Word>(1)), call.output<Word>(),
        static_cast<Count>(words), AddWords<T, Word>{}, stream_of(call)));
  }

  static Plan plan(const Problem& /*problem*/) { return {}; }

  static void enqueue(const Call& call) {
    // Short of 2^31 by enough that stepping past the end cannot wrap.
    constexpr std::uint64_t most_narrow = 0x7f000000U;
    const std::uint64_t size = call.problem.size;
    const std::uint64_t packs = size / Pack<T>::width;
    if (size % Pack<T>::width == 0 && packs <= most_narrow &&
        inputs_are_aligned(call, sizeof(uint4)) && is_aligned(call.output_data, sizeof(uint4))) {
      transform<uint4, std::int32_t>(call, packs);
    } else if (size <= most_narrow) {
      transform<T, std::int32_t>(call, size);
    } else {
      transform<T, std::int64_t>(call, size);
    }
  }
};

const CudaVariant<CubAdd> add(
    {.operation = "add", .name = "cub", .block = BlockChoice::variant, .deterministic = true});

}  // namespace
}  // namespace warpgauge
