// The wrong twins on the CPU.
#include "wrong_twins.hpp"

namespace {
using namespace warpgauge;

template <typename Twin>
struct Runner {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& c) { Twin{c}(c.problem.size); }
};

const bool registered = twins::register_all<Runner>(Backend::cpu);

}  // namespace
