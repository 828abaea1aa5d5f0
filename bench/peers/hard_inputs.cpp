// The built-in sums, dots and adds on the inputs that are hardest for them, as operations of their
// own.
#include <bit>

#include "warpgauge/operation.hpp"
#include "worker/registry.hpp"

namespace warpgauge {
namespace {

using general::Role;

// Exponents over 2^±30, as far as the type has them. The usual value is random, and its bits pick
// one.
double spread(const Problem& /*problem*/, std::uint64_t /*i*/, double usual) {
  return std::ldexp(usual, static_cast<int>(std::bit_cast<std::uint64_t>(usual) % 61) - 30);
}

double with_a_nan(const Problem& problem, std::uint64_t i, double usual) {
  return i == problem.size / 2 ? NAN : usual;
}

// The second half takes back the first, so that an exact sum must recount.
double cancelling(const Problem& problem, std::uint64_t i, double /*usual*/) {
  const std::uint64_t half = ceil_div(problem.size, 2);
  const std::uint64_t hash = (i % half + 1) * 0x9e3779b97f4a7c15;
  const double size =
      std::ldexp(static_cast<double>(hash >> 11U), static_cast<int>(hash % 61) - 30 - 53);
  return i < half ? size : -size;
}

// Of the products of the inputs' elements, which start this far into their buffers.
template <std::uint64_t... Offsets>
void expect_sum(general::Arrays& arrays) {
  constexpr std::array offsets{Offsets...};
  const general::Input& a = arrays.input("a");
  const general::Input& b = arrays.input(offsets.size() > 1 ? "b" : "a");
  general::Sum sum;
  for (std::uint64_t i = 0; i < arrays.problem().size; ++i)
    sum += a[i + offsets.front()] * (offsets.size() > 1 ? b[i + offsets.back()] : 1);
  arrays.output("result").expect(0, sum);
}

void expect_add(general::Arrays& arrays) {
  const general::Input& a = arrays.input("a");
  const general::Input& b = arrays.input("b");
  general::Output& result = arrays.output("result");
  for (std::uint64_t i = 0; i < result.size(); ++i) result.expect(i, a[i + 1] + b[i]);
}

std::uint64_t one_more(const Problem& problem) { return problem.size + 1; }

const general::Buffer total{"result", Role::output, general::one, accumulator_type};
const general::Buffer longer{"a", Role::input, one_more};

const std::array operations{
    NewOperation({.name = "spread-sum",
                  .buffers = {{.name = "a", .value = spread}, total},
                  .reference = expect_sum<0>}),
    NewOperation({.name = "nan-sum",
                  .buffers = {{.name = "a", .value = with_a_nan}, total},
                  .reference = expect_sum<0>}),
    NewOperation({.name = "cancelling-sum",
                  .buffers = {{.name = "a", .value = cancelling}, total},
                  .reference = expect_sum<0>}),
    NewOperation({.name = "unaligned-sum", .buffers = {longer, total}, .reference = expect_sum<1>}),
    NewOperation({.name = "unaligned-dot",
                  .roundings = 1,
                  .buffers = {longer, {"b"}, total},
                  .reference = expect_sum<1, 0>}),
    NewOperation({.name = "unaligned-add",
                  .buffers = {longer, {"b"}, {"result", Role::output}},
                  .reference = expect_add}),
};

// The kernel of `plain` is looked up at each use, since it may be registered after this one. Its
// first input starts `offset` elements into the buffer.
void borrow(const std::string& kind, const std::string& plain, const char* name, Type type,
            std::uint64_t offset) {
  const auto kernel = [=]() -> const Kernel& {
    return find_kernel(Backend::cuda, {plain, name, type});
  };
  const auto prepare = [=](const Call& call) {
    if (kernel().prepare) kernel().prepare(call);
  };
  const auto enqueue = [=](Call call) {
    call.input_data[0] = call.input<std::byte>(0) + offset * size_bytes(type);
    kernel().enqueue(call);
  };
  registered_kernels().push_back(
      {{.operation = kind + '-' + plain, .name = name, .block = BlockChoice::variant},
       Backend::cuda,
       type,
       [=](const Problem& problem) { return kernel().plan(problem); },
       prepare,
       enqueue});
}

const bool offered = [] {
  for (const char* name : {"cub", "tuned", "exact"}) {
    for (const Type type : {Type::f32, Type::f64, Type::bf16}) {
      for (const char* kind : {"spread", "nan", "cancelling"}) borrow(kind, "sum", name, type, 0);
      if (name == std::string_view("exact")) continue;
      for (const char* plain : {"sum", "dot", "add"}) borrow("unaligned", plain, name, type, 1);
    }
  }
  return true;
}();

}  // namespace
}  // namespace warpgauge
