// cub::DeviceTransform over words that each hold one element or several.
#pragma once

#include <cub/device/device_transform.cuh>

#include "common/pack.cuh"

namespace warpgauge {

template <typename T, typename Word>
struct AddWords {
  WARPGAUGE_HOST_DEVICE Word operator()(Word a, Word b) const {
    using Elements = PackIn<T, Word>;
    return same_bits<Word>(same_bits<Elements>(a) + same_bits<Elements>(b));
  }
};

template <typename T, typename Word, typename Count>
void transform_words(const Call& call, std::uint64_t words) {
  check_cuda(cub::DeviceTransform::Transform(
      cuda::std::make_tuple(call.input<Word>(0), call.input<Word>(1)), call.output<Word>(),
      static_cast<Count>(words), AddWords<T, Word>{}, stream_of(call)));
}

}  // namespace warpgauge
