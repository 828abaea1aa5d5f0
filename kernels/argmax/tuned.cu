// The tuned sum's kernels, over candidates.
#include "argmax/candidate.cuh"
#include "sum/tuned_launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
struct FirstLargest {
  using Element = T;
  static constexpr int vectors = 1;
  static constexpr Weight weight = Weight::heavy;
  template <typename Index>
  using Value = CandidateOf<T, Index>;
  using Result = std::int64_t;

  // Only the pack's best becomes a candidate, which takes more instructions than a comparison.
  template <int Width, typename Index>
  __device__ static Value<Index> of(const Pack<T, Width> (&packs)[1], Index first, bool present) {
    auto largest = static_cast<Compared<T>>(packs[0].elements[0]);
    unsigned place = 0;
#pragma unroll
    for (int e = 1; e < Width; ++e) {
      const auto element = static_cast<Compared<T>>(packs[0].elements[e]);
      if (element > largest) {
        largest = element;
        place = e;
      }
    }
    // Given a choice in place of this mask, the compiler branches, and loads each pack in its turn.
    const Value<Index> best = candidate(largest, first + place);
    const auto mask = decltype(best.rank){0} - present;
    return {best.rank & mask, best.inverted_index & mask};
  }

  template <typename Job, typename Word>
  __device__ static void finish(const Job& job, Candidate<Word> best) {
    if (threadIdx.x == 0) *job.result = best.index();
  }
};

template <typename T>
using Argmax = TunedReduction<FirstLargest<T>>;

const CudaVariant<Argmax> argmax(on_request(tuned_variant("argmax")));

}  // namespace
}  // namespace warpgauge
