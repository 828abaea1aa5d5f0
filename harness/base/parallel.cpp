#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <thread>
#include <vector>

namespace warpgauge {

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& task,
                    std::size_t most_threads) {
  const auto threads =
      std::min<std::size_t>({std::thread::hardware_concurrency(), most_threads, count});

  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index);
      } catch (...) {
        errors[index] = std::current_exception();
        next = count;
      }
    }
  };

  // A thread that cannot be started is deferred, so a limit on processes only makes this slower.
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads) helpers.push_back(std::async(work));
  work();
  helpers.clear();  // waits for them
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace warpgauge
