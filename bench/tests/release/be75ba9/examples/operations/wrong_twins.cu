// The wrong twins on the GPU.
#include <warpgauge/cuda.cuh>

#include "wrong_twins.hpp"

namespace {
using namespace warpgauge;

template <typename Twin>
__global__ void run_twin(Twin twin, std::uint64_t size) {
  twin(size);
}

template <typename Twin>
struct Runner {
  static Plan plan(const Problem& /*problem*/) {
    return {.passes = {pass_of(run_twin<Twin>, 1, 1)}};
  }
  static void enqueue(const Call& c) { launch(c, 0, run_twin<Twin>, Twin{c}, c.problem.size); }
};

const bool registered = twins::register_all<Runner>(Backend::cuda);

}  // namespace
