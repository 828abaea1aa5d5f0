// What a CPU kernel file includes. Its `enqueue` does the work before it returns.
#pragma once

#include "warpgauge/kernel.hpp"
#include "warpgauge/launcher.hpp"
#include "warpgauge/operation.hpp"
#include "warpgauge/small_floats.hpp"

namespace warpgauge {

template <>
struct Element<Half> : ElementTraits<Type::f16, float> {};
template <>
struct Element<BFloat16> : ElementTraits<Type::bf16, float> {};

// A constant of this type at namespace scope adds the variant to the worker, for the element types
// listed or else for all five.
template <template <typename> typename Implementation, typename... Ts>
struct CpuVariant {
  [[gnu::always_inline]] explicit CpuVariant(const Variant& variant) {
    if constexpr (sizeof...(Ts) > 0) {
      register_kernels<Backend::cpu, Implementation, Ts...>(variant);
    } else {
      register_kernels<Backend::cpu, Implementation, std::int32_t, float, double, Half, BFloat16>(
          variant);
    }
  }
};

// The same for a function that already exists. Its first input's type is the case's.
struct CpuLauncher {
  template <typename Result, typename... Parameters>
  [[gnu::always_inline]] CpuLauncher(const Variant& variant, Result (*function)(Parameters...)) {
    note_build(registered_kernels().emplace_back(
        detail::Launcher<void, Parameters...>::bind(variant, Backend::cpu, function)));
  }
};

}  // namespace warpgauge
