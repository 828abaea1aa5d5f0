// Preloaded, this gives a program the clocks that STAND_IN_CLOCK names: a wall clock that is `fast`
// by 7% or steps `backwards`, or `all` clocks 7% fast.
#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <string_view>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  static auto* const real =
      reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const char* const named = std::getenv("STAND_IN_CLOCK");
  const std::string_view mode = named != nullptr ? named : "";
  const int status = real(clock, time);
  if (status != 0 || (clock != CLOCK_REALTIME && mode != "all")) return status;

  constexpr std::int64_t second_ns = 1'000'000'000;
  const std::int64_t now_ns = time->tv_sec * second_ns + time->tv_nsec;
  static const std::int64_t wall_start_ns = [] {
    timespec start{};
    real(CLOCK_REALTIME, &start);
    return start.tv_sec * second_ns + start.tv_nsec;
  }();
  const std::int64_t passed_ns = now_ns - (clock == CLOCK_REALTIME ? wall_start_ns : 0);
  // Back by a second, twenty times a second.
  const std::int64_t told_ns =
      now_ns +
      (mode == "backwards" ? -(20 * passed_ns / second_ns) * second_ns : passed_ns / 100 * 7);
  *time = {told_ns / second_ns, told_ns % second_ns};
  return 0;
}
