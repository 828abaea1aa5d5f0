// The built-in sums on exponents that are spread over 2^±30, as the operation `spread-sum`. The
// time of an exact sum can depend on its input.
#include <bit>

#include "warpgauge/operation.hpp"
#include "worker/registry.hpp"

namespace warpgauge {
namespace {

// The usual value is random, and its bits pick the exponent.
double spread(const Problem& /*problem*/, std::uint64_t /*i*/, double usual) {
  return std::ldexp(usual, static_cast<int>(std::bit_cast<std::uint64_t>(usual) % 61) - 30);
}

void expect_sum(general::Arrays& arrays) {
  const general::Input& x = arrays.input("x");
  general::Sum sum;
  for (std::uint64_t i = 0; i < x.size(); ++i) sum += x[i];
  arrays.output("sum").expect(0, sum);
}

const NewOperation spread_sum({
    .name = "spread-sum",
    .buffers = {{.name = "x", .value = spread}, {"sum", general::Role::output, general::one}},
    .reference = expect_sum,
});

// The sum's kernel is looked up at each use, since it may be registered after this one.
void borrow(const char* name, Backend backend, Type type) {
  const auto kernel = [=]() -> const Kernel& { return find_kernel(backend, {"sum", name, type}); };
  const auto prepare = [=](const Call& call) {
    if (kernel().prepare) kernel().prepare(call);
  };
  registered_kernels().push_back({{"spread-sum", name, BlockChoice::variant},
                                  backend,
                                  type,
                                  [=](const Problem& problem) { return kernel().plan(problem); },
                                  prepare,
                                  [=](const Call& call) { kernel().enqueue(call); }});
}

const bool offered = [] {
  for (const Type type : {Type::f32, Type::f64}) {
    for (const char* name : {"cub", "cub-reproducible", "tuned", "exact"})
      borrow(name, Backend::cuda, type);
    borrow("exact", Backend::cpu, type);
  }
  return true;
}();

}  // namespace
}  // namespace warpgauge
