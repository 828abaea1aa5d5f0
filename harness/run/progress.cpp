#include "run/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <string_view>
#include <tuple>

#include "base/console.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

bool can_redraw() {
  const char* const terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(bool compiles) : on_terminal_(can_redraw()), compiles_(compiles) {}

void Progress::start_round(std::uint64_t round, std::uint64_t rounds, std::uint64_t remaining) {
  if (compiles_ && done_ > 0) {
    compiles_ = false;
    started_ = Clock::now();
    untimed_ = done_;
  }
  round_ = fmt::format("round {} of {}", round + 1, rounds);
  remaining_ = remaining;
  shown_ = {};
}

void Progress::count_one() {
  ++done_;
  if (remaining_ > 0) --remaining_;
}

std::string Progress::status() const {
  if (compiles_)
    return fmt::format("{}, {} done; the driver compiles each kernel at its first use", round_,
                       count_of(done_, "case"));
  if (done_ == untimed_) return round_;
  // The order is shuffled, so the cases so far are a fair sample of those to come.
  const std::chrono::duration<double> elapsed = Clock::now() - started_;
  const double left_s = std::ceil(elapsed.count() * static_cast<double>(remaining_) /
                                  static_cast<double>(done_ - untimed_));
  return fmt::format(
      "{}, {}%, about {} left", round_, 100 * done_ / (done_ + remaining_),
      left_s < 100 ? fmt::format("{:.0f} s", left_s) : fmt::format("{:.0f} min", left_s / 60));
}

void Progress::show(const std::string& current_case) {
  const std::chrono::milliseconds pause(on_terminal_ ? 100 : 10'000);
  if (shown_ != Clock::time_point{} && Clock::now() - shown_ < pause) return;
  shown_ = Clock::now();
  if (!on_terminal_) return inform(status());
  const std::string line = (status() + "  " + current_case).substr(0, terminal_columns() - 1);
  std::ignore = write_all(STDERR_FILENO, std::string(erase_line) + line);
  drawn_ = true;
}

void Progress::clear() {
  if (drawn_) std::ignore = write_all(STDERR_FILENO, erase_line);
  drawn_ = false;
}

}  // namespace warpgauge
