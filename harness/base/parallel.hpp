#pragma once

#include <cstddef>
#include <functional>

namespace warpgauge {

// For tasks that each hold a parsed file: a login node has many cores but little memory to spare.
inline constexpr std::size_t few_threads = 8;

// Calls `task` for each index below `count`, on several threads. If tasks throw, the exception of
// the lowest index is passed on, as a plain loop would do.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& task,
                    std::size_t most_threads = 32);

}  // namespace warpgauge
