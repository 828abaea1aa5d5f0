#include "worker/reference/values.hpp"

#include <array>
#include <utility>

namespace warpgauge {
namespace {

template <Type Known>
[[gnu::flatten]] double element_value(const FillPattern& content, std::uint64_t i) {
  if (content.type != Known) std::abort();  // from here on, the compiler knows the type
  if (content.pattern == Pattern::exact && content.planted.count == 0)
    return exact_value(random_at(content.key, i), content.range);
  return value_of<double>(Known, element_bits(content, i));
}

}  // namespace

ElementValue element_value_for(Type type) {
  static constexpr auto functions = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{&element_value<static_cast<Type>(Index)>...};
  }
  (std::make_index_sequence<type_count>());
  return functions.at(static_cast<std::size_t>(type));
}

}  // namespace warpgauge
