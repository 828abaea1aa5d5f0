// The kernel contract: what a variant of an operation tells the harness, and what it is given.
// Kernels include cuda.cuh or cpu.hpp, which add the element types and a registrar.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "warpgauge/types.hpp"

namespace warpgauge {

inline constexpr std::size_t max_inputs = 4;

// A namespace of their own keeps these names from clashing with a kernel file's.
namespace general {

inline constexpr std::size_t max_axes = 4;

struct AxisValue {
  const char* name = "";
  std::uint64_t value = 0;
};

struct Scalar {
  const char* name = "";
  double value = 0;
};

enum class Role : std::uint8_t { input, output, both };

struct BufferView {
  const char* name = "";
  void* data = nullptr;
  Type type = Type::f32;
  Role role = Role::input;
};

template <typename Range>
auto& named(Range& range, std::string_view name, const char* kind) {
  for (auto& each : range) {
    if (each.name == name) return each;
  }
  throw std::invalid_argument(std::string("the operation has no ") + kind + " '" +
                              std::string(name) + "'");
}

}  // namespace general

// What a variant may base its launch shape on.
struct DeviceInfo {
  std::uint64_t multiprocessors = 1;
  std::uint64_t max_threads_per_sm = 2048;
  std::uint64_t max_cluster_blocks = 0;  // 0 where the GPU or the build has no clusters
  std::uint64_t l2_bytes = 0;
  std::uint64_t architecture = 0;  // 90 for compute capability 9.0
};

// One case. `block`, `grid` and `items` are 0 where the choice is the variant's.
struct Problem {
  std::uint64_t size = 0;
  std::uint64_t block = 0;
  std::uint64_t grid = 0;
  std::uint64_t items = 0;
  DeviceInfo device;
  std::array<general::AxisValue, general::max_axes> axes{};

  [[nodiscard]] std::uint64_t axis(std::string_view name) const {
    return general::named(axes, name, "axis").value;
  }

  // The shape of a matrix whose width is the axis `cols`. The size is rounded up to whole rows.
  [[nodiscard]] std::uint64_t cols() const {
    if (axis("cols") == 0) throw std::invalid_argument("a row needs at least one column");
    return axis("cols");
  }
  [[nodiscard]] std::uint64_t rows() const { return ceil_div(size, cols()); }
};

// One kernel launch. Each is checked against the device's limits before any of them runs.
struct Pass {
  const void* function = nullptr;
  Dim3 grid;
  Dim3 block;
  std::uint64_t shared_bytes = 0;  // dynamic
};

struct Plan {
  std::vector<Pass> passes;  // empty for a library that picks its own launches, and on the CPU
  std::uint64_t scratch_bytes = 0;
  // The most additions that any one term goes through, which sets the error bound of a
  // floating-point sum. 0 stands for the worst order: the size.
  std::uint64_t depth = 0;
  std::string refusal;  // when set, the case is `unsupported` for this reason
  std::string note{};   // a sentence that a reader of the case's time should see

  static Plan refused(std::string reason) { return {.refusal = std::move(reason)}; }
};

// The arguments of one launch. Pointers are aligned to their element type and may be no more than
// that; scratch is aligned to 256 bytes. Every buffer may move from one launch to the next.
struct Call {
  const Problem& problem;
  const Plan& plan;
  std::array<const void*, max_inputs> input_data{};
  void* output_data = nullptr;
  void* scratch_data = nullptr;
  void* stream_handle = nullptr;
  // A general operation's. Its first inputs and its first written buffer are also those above.
  std::span<const general::BufferView> buffers{};
  std::span<const general::Scalar> scalars{};

  template <typename T>
  [[nodiscard]] T* buffer(std::string_view name) const {
    const general::BufferView& view = general::named(buffers, name, "buffer");
    if (sizeof(T) != size_bytes(view.type) || std::is_integral_v<T> != is_integer(view.type)) {
      throw std::invalid_argument("the buffer '" + std::string(name) + "' holds " +
                                  traits_of(view.type).name + ", and is asked for as another type");
    }
    return static_cast<T*>(view.data);
  }
  [[nodiscard]] double scalar(std::string_view name) const {
    return general::named(scalars, name, "scalar").value;
  }

  template <typename T>
  [[nodiscard]] const T* input(std::size_t index) const {
    return static_cast<const T*>(input_data.at(index));
  }
  template <typename T>
  [[nodiscard]] T* output() const {
    return static_cast<T*>(output_data);
  }
  template <typename T>
  [[nodiscard]] T* scratch() const {
    return static_cast<T*>(scratch_data);
  }
};

// Who picks the block size.
enum class BlockChoice : std::uint8_t { sweep, variant, either };

struct Variant {
  std::string operation;
  std::string name;
  BlockChoice block = BlockChoice::sweep;
  bool sweeps_grid = false;
  bool sweeps_items = false;
  bool deterministic = false;  // gives the same bits for the same input on every launch
  // Its sum is the exact one, rounded once, and is held to that. The operation's `term` must not
  // round either.
  bool correctly_rounded = false;
  // Built in, but in a sweep only on request. It gives way to a user's variant of the same name.
  bool extra = false;
  // The others' speed is given as a ratio to the fastest of the variants that have this. For the
  // built-in CUB variants.
  bool baseline = false;
  // For a row operation: a row's result has the same bits whatever its place in the matrix, and
  // however many rows there are. It implies `deterministic`.
  bool batch_invariant = false;
};

namespace detail {

// A launcher's parameters, by kind.
struct Signature {
  std::vector<Type> inputs;
  std::vector<Type> outputs;
  std::size_t integers = 0;
  std::size_t scalars = 0;

  bool operator==(const Signature&) const = default;
};

}  // namespace detail

// A result that a launch has left in memory of its own, and the output that it stands for.
struct Returned {
  void* output = nullptr;
  void* data = nullptr;
};

// A variant for one element type on one kind of device.
struct Kernel {
  Variant variant;
  Backend backend = Backend::cuda;
  Type type = Type::f32;
  // May be called without a GPU.
  std::function<Plan(const Problem&)> plan;
  // Optional and untimed. Scratch starts as garbage, and this initialises it, once for each copy of
  // it. Each launch must then leave it ready for the next.
  std::function<void(const Call&)> prepare;
  // Queues the work on the call's stream. An exception makes the case a `launch_error`.
  std::function<void(const Call&)> enqueue;
  std::string architectures{};  // CMake's for its file, such as "80-real+90"; empty if unknown
  bool built_in = false;
  std::optional<detail::Signature> signature{};  // a launcher's, which must fit its operation
  // False if it may allocate or synchronise, and end the program when a graph's capture refuses.
  bool recordable = true;
  bool lists_types = true;  // false if it was registered for every type only because it named none
  bool compiles = false;    // its first launches at a shape compile or tune it
  // What the launches since the last reading have returned. They have all run, or been recorded.
  std::function<std::vector<Returned>()> returned{};
};

inline std::vector<Kernel>& registered_kernels() {
  static std::vector<Kernel> kernels;
  return kernels;
}

// Specialised for each C++ element type, with its `type` and its `Accumulator`.
template <typename T>
struct Element {
  static_assert(sizeof(T) == 0,
                "warpgauge: an element is std::int8_t, std::int32_t, float, double, or a 16-bit "
                "float from cuda.cuh or cpu.hpp");
};

template <typename T>
using Accumulator = typename Element<T>::Accumulator;

template <Type Tag, typename Wide>
struct ElementTraits {
  static constexpr Type type = Tag;
  using Accumulator = Wide;
};
template <>
struct Element<std::int32_t> : ElementTraits<Type::i32, std::int64_t> {};
template <>
struct Element<std::int8_t> : ElementTraits<Type::i8, std::int64_t> {};
template <>
struct Element<std::int64_t> : ElementTraits<Type::i64, std::int64_t> {};
template <>
struct Element<float> : ElementTraits<Type::f32, float> {};
template <>
struct Element<double> : ElementTraits<Type::f64, double> {};

// `Implementation` has static functions `plan`, `enqueue` and, optionally, `prepare`.
template <typename Implementation>
void register_kernel(const Variant& variant, Backend backend, Type type) {
  Kernel kernel{variant, backend, type, &Implementation::plan, nullptr, &Implementation::enqueue};
  if constexpr (requires(const Call& call) { Implementation::prepare(call); }) {
    kernel.prepare = &Implementation::prepare;
  }
  registered_kernels().push_back(std::move(kernel));
}

// From the flags of the file that registers it.
[[gnu::always_inline]] inline void note_build([[maybe_unused]] Kernel& kernel) {
#ifdef WARPGAUGE_ARCHITECTURES
  kernel.architectures = WARPGAUGE_ARCHITECTURES;
#endif
#ifdef WARPGAUGE_BUILT_IN
  kernel.built_in = true;
#endif
}

// This and its callers are always inlined: GCC merges the instantiations for two files' templates
// of one name, even from unnamed namespaces, and one file's kernel would run for the other's.
template <Backend Device, template <typename> typename Implementation, typename... Ts>
[[gnu::always_inline]] inline void register_kernels(const Variant& variant) {
  (register_kernel<Implementation<Ts>>(variant, Device, Element<Ts>::type), ...);
  for (Kernel& kernel : std::span(registered_kernels()).last(sizeof...(Ts))) note_build(kernel);
}

}  // namespace warpgauge
