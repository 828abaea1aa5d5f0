#pragma once

#include <functional>
#include <vector>

namespace warpgauge {

// What `map`, a function or a member, gives for each element.
template <typename Range, typename Map>
auto mapped(Range&& range, const Map& map) {
  std::vector<std::decay_t<decltype(std::invoke(map, *std::begin(range)))>> results;
  results.reserve(std::size(range));
  for (auto&& element : range) results.push_back(std::invoke(map, element));
  return results;
}

}  // namespace warpgauge
