#include "render/formats/units.hpp"

#include <fmt/format.h>

#include <cmath>

namespace warpgauge {

std::string format_time(double time_us) {
  const auto with_unit = [](double value, const char* unit) {
    return fmt::format("{:.{}f} {}", value, value < 99.995 ? 2 : 1, unit);
  };
  if (time_us < 0.9995) return fmt::format("{:.3g} ns", time_us * 1e3);
  if (time_us < 999.95) return with_unit(time_us, "µs");
  if (time_us < 999.95e3) return with_unit(time_us / 1e3, "ms");
  return with_unit(time_us / 1e6, "s");
}

std::string format_figure(std::optional<double> value) {
  if (!value) return "";
  return *value >= 99.95 && *value < 1e9 ? fmt::format("{:.0f}", *value)
                                         : fmt::format("{:#.3g}", *value);
}

std::string format_ratio(double ratio) { return fmt::format("{:.2f}x", ratio); }

std::string format_percent(double fraction) {
  const double percent = 100 * fraction;
  if (std::abs(percent) < 10) return fmt::format("{:.2g}%", percent);
  return fmt::format("{:.0f}%", percent);
}

std::string format_change(double ratio) {
  // Adding zero turns the -0.0 of a tiny fall into 0.0.
  return fmt::format("{:+.1f}%", std::round(1000 * (ratio - 1)) / 10 + 0.0);
}

std::string format_change(const Interval& ratios) {
  return format_change(ratios.low) + " to " + format_change(ratios.high);
}

}  // namespace warpgauge
