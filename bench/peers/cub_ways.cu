// The other ways to call CUB, as variants to time beside `cub`, which should be the fastest
// at each size. Each takes whole words only, so it refuses a size that does not divide into them.
#include <thrust/iterator/counting_iterator.h>

#include "add/add_words.cuh"
#include "rowsum/cub.cuh"

namespace warpgauge {
namespace {

template <typename T, typename Word>
bool divides_into_words(const Problem& problem) {
  return problem.size * sizeof(T) % sizeof(Word) == 0 && problem.size <= INT32_MAX;
}

Plan refuse_size() { return Plan::refused("This way takes a multiple of 8 elements, below 2^31."); }

template <typename T, int Vectors>
struct TermAt {
  Terms<T, Vectors> terms;
  WARPGAUGE_HOST_DEVICE Accumulator<T> operator()(std::uint32_t i) const { return terms[i]; }
};

// `Word` is what CUB loads; void stands for a counting iterator and a functor that loads.
template <typename T, int Vectors, typename Word, typename Count>
struct Reduction {
  using Loaded = std::conditional_t<std::is_void_v<Word>, T, Word>;

  static Plan plan(const Problem& problem) {
    if (!divides_into_words<T, Loaded>(problem)) return refuse_size();
    return {.scratch_bytes = 1U << 20U, .depth = problem.size / 1024 + 128};
  }

  static void enqueue(const Call& call) {
    const auto reduce = [&](auto input, auto transform) {
      std::size_t bytes = call.plan.scratch_bytes;
      const auto count = static_cast<Count>(call.problem.size * sizeof(T) / sizeof(Loaded));
      check_cuda(sum_transformed<Accumulator<T>>(call, bytes, input, call.output<Accumulator<T>>(),
                                                 count, transform));
    };
    if constexpr (std::is_void_v<Word>) {
      reduce(thrust::counting_iterator<std::uint32_t>(0),
             TermAt<T, Vectors>{Terms<T, Vectors>::of(call)});
    } else {
      reduce(CubSum<T, Vectors>::template words_of<Word>(call), WordSum<T, Word>{});
    }
  }
};

template <typename T, typename Word>
struct Addition {
  static Plan plan(const Problem& problem) {
    return divides_into_words<T, Word>(problem) ? Plan{} : refuse_size();
  }

  static void enqueue(const Call& call) {
    transform_words<T, Word, std::int32_t>(call, call.problem.size * sizeof(T) / sizeof(Word));
  }
};

template <typename T, typename Implementation>
void offer(const char* operation, const char* name) {
  register_kernel<Implementation>({operation, name, BlockChoice::variant}, Backend::cuda,
                                  Element<T>::type);
}

template <typename T, int Vectors>
void offer_reductions(const char* operation) {
  offer<T, Reduction<T, Vectors, T, std::uint32_t>>(operation, "cub-elements");
  offer<T, Reduction<T, Vectors, T, std::uint64_t>>(operation, "cub-64-bit");
  offer<T, Reduction<T, Vectors, void, std::uint32_t>>(operation, "cub-counting");
  offer<T, Reduction<T, Vectors, uint4, std::uint32_t>>(operation, "cub-packs");
  if constexpr (sizeof(T) < 8)
    offer<T, Reduction<T, Vectors, uint2, std::uint32_t>>(operation, "cub-half-packs");
  if constexpr (sizeof(T) == 2) {
    offer<T, Reduction<T, Vectors, std::uint32_t, std::uint32_t>>(operation, "cub-pairs");
    offer<T, Reduction<T, Vectors, std::uint32_t, std::uint64_t>>(operation, "cub-pairs-64-bit");
  }
}

template <typename T>
void offer_all() {
  offer<T, Addition<T, T>>("add", "cub-elements");
  offer<T, Addition<T, uint4>>("add", "cub-packs");
  offer<T, CubRowSum<T, std::int32_t>>("rowsum", "cub-offsets");
  offer<T, CubRowSum<T, std::int64_t>>("rowsum", "cub-64-bit");
  offer_reductions<T, 1>("sum");
  offer_reductions<T, 2>("dot");
  offer_reductions<T, 3>("dot3");
}

const bool offered = [] {
  offer_all<float>();
  offer_all<double>();
  offer_all<__half>();
  offer<__half, Addition<__half, std::uint32_t>>("add", "cub-pairs");
  return true;
}();

}  // namespace
}  // namespace warpgauge
