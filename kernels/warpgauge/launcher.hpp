// Binds a function that already exists to an operation, by its parameters' types.
#pragma once

#include <algorithm>
#include <limits>
#include <tuple>

#include "warpgauge/kernel.hpp"

namespace warpgauge::detail {

// What the integers are: the rows and the columns of a matrix, or else the count and then any axes.
inline std::vector<std::uint64_t> launcher_integers(const Problem& problem) {
  std::vector<std::uint64_t> integers{problem.size};
  for (const general::AxisValue& axis : problem.axes) {
    if (*axis.name != 0) integers.push_back(axis.value);
  }
  const bool is_matrix = integers.size() == 2 && problem.axes[0].name == std::string_view("cols");
  if (is_matrix) integers[0] = problem.rows();
  return integers;
}

// `Stream` is the type of a stream on that device, or one that no parameter has.
template <typename Stream, typename... Parameters>
class Launcher {
 public:
  static Kernel bind(Variant variant, Backend backend,
                     const std::function<void(Parameters...)>& function) {
    Signature signature;
    (add_to<Parameters>(signature), ...);
    variant.block = BlockChoice::variant;
    return {.variant = std::move(variant),
            .backend = backend,
            .type = (signature.inputs.empty() ? signature.outputs : signature.inputs)[0],
            .plan = plan,
            .enqueue =
                [function](const Call& call) {
                  Taken taken{launcher_integers(call.problem)};
                  // Braces keep the order.
                  std::apply(function, std::tuple<Parameters...>{next<Parameters>(call, taken)...});
                },
            .signature = signature,
            .recordable = takes_stream};
  }

 private:
  static constexpr bool takes_stream = (std::is_same_v<Parameters, Stream> || ...);

  struct Taken {
    std::vector<std::uint64_t> all_integers;
    std::size_t integers = 0;
    std::size_t scalars = 0;
    std::size_t inputs = 0;
    std::size_t outputs = 0;
  };

  template <typename P>
  static constexpr bool is_buffer = std::is_pointer_v<P> && !std::is_same_v<P, Stream>;
  template <typename P>
  static constexpr bool is_input = std::is_const_v<std::remove_pointer_t<P>>;

  static_assert((is_buffer<Parameters> || ...),
                "warpgauge: a launcher needs a pointer to its output");

  template <typename P>
  static void add_to(Signature& signature) {
    static_assert(
        std::is_pointer_v<P> || (std::is_arithmetic_v<P> && !std::is_same_v<P, bool>),
        "warpgauge: a launcher's parameters are pointers to elements, integers, floating-point "
        "values and a stream. Wrap it in a function that has only those");
    if constexpr (is_buffer<P>) {
      (is_input<P> ? signature.inputs : signature.outputs)
          .push_back(Element<std::remove_cv_t<std::remove_pointer_t<P>>>::type);
    }
    signature.integers += std::is_integral_v<P> ? 1 : 0;
    signature.scalars += std::is_floating_point_v<P> ? 1 : 0;
  }

  template <typename P>
  static P next(const Call& call, Taken& taken) {
    if constexpr (std::is_integral_v<P>) {
      return static_cast<P>(taken.all_integers.at(taken.integers++));
    } else if constexpr (std::is_floating_point_v<P>) {
      return static_cast<P>(call.scalars[taken.scalars++].value);
    } else if constexpr (is_buffer<P>) {
      std::size_t& place = is_input<P> ? taken.inputs : taken.outputs;
      while ((call.buffers[place].role == general::Role::input) != is_input<P>) ++place;
      return static_cast<P>(call.buffers[place++].data);
    } else {
      return static_cast<P>(call.stream_handle);
    }
  }

  static Plan plan(const Problem& problem) {
    std::vector<std::uint64_t> limits;
    const auto add_limit = [&]<typename P>(std::type_identity<P>) {
      if constexpr (std::is_integral_v<P>) limits.push_back(std::numeric_limits<P>::max());
    };
    (add_limit(std::type_identity<Parameters>()), ...);
    if (!std::ranges::equal(launcher_integers(problem), limits, std::less_equal()))
      return Plan::refused("The size does not fit the launcher's integer parameters.");
    return {};
  }
};

}  // namespace warpgauge::detail
