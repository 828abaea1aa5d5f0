#include "render/charts/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/mapped.hpp"
#include "render/formats/units.hpp"

namespace warpgauge {
namespace {

// Whatever a file claims, scales stay within these.
constexpr double smallest = 1e-12;
constexpr double largest = 1e20;

constexpr double most_ticks = 6;

// Multiples of 1, 2 or 5 times a power of ten.
std::vector<double> evenly_spaced(Interval range) {
  const double least_step = (range.high - range.low) / (most_ticks - 0.5);
  const double decade = std::pow(10, std::floor(std::log10(least_step)));
  double step = 10 * decade;
  for (const double factor : {5.0, 2.0, 1.0}) {
    if (factor * decade >= least_step) step = factor * decade;
  }
  std::vector<double> values;
  const double first = std::ceil(range.low / step);
  for (int index = 0; (first + index) * step <= range.high; ++index) {
    values.push_back((first + index) * step);
  }
  return values;
}

std::vector<int> exponents_within(Interval range, double base) {
  const auto first = static_cast<int>(std::ceil(std::log(range.low) / std::log(base)));
  const auto last = static_cast<int>(std::floor(std::log(range.high) / std::log(base)));
  int step = 1;
  while (step * most_ticks < last - first + 1) step *= 2;
  std::vector<int> exponents;
  const int start = step > 1 && first % 2 != 0 ? first + 1 : first;
  for (int exponent = start; exponent <= last; exponent += step) exponents.push_back(exponent);
  return exponents;
}

std::vector<double> round_values(Interval range) {
  if (range.high < 5 * range.low) return evenly_spaced(range);
  const double base = range.high < 100 * range.low ? 2 : 10;
  return mapped(exponents_within(range, base), [&](int power) { return std::pow(base, power); });
}

Interval with_room(Interval range, double least_factor) {
  const double low = std::clamp(range.low, smallest, largest);
  const double high = std::clamp(range.high, low, largest);
  const double room = std::max(least_factor, std::pow(high / low, 0.04));
  return {low / room, high * room};
}

// "28 µs" for "28.00 µs".
std::string brief_time(double time_us) {
  std::string text = format_time(time_us);
  const std::size_t space = text.find(' ');
  if (text.find('.') > space || text.find('e') < space) return text;
  std::size_t end = text.find_last_not_of('0', space - 1);
  if (text[end] != '.') ++end;
  return text.erase(end, space - end);
}

std::string superscript(int number) {
  constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text;
  for (const char digit : std::to_string(number)) text += digits.at(digit - '0');
  return text;
}

}  // namespace

double place_on(const Axis& axis, double value) {
  const auto [low, high] = axis.range;
  if (std::isnan(value) || value <= low) return 0;
  if (value >= high) return 1;
  return axis.logarithmic ? std::log(value / low) / std::log(high / low)
                          : (value - low) / (high - low);
}

Interval empty_range() {
  return {std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
}

void widen(Interval& range, double value) {
  range = {std::min(range.low, value), std::max(range.high, value)};
}

Axis axis_from_zero(std::string title, double most) {
  Axis axis{std::move(title), {0, 1.08 * std::clamp(most, smallest, largest)}};
  for (const double value : evenly_spaced(axis.range)) {
    axis.ticks.push_back({value, fmt::format("{:g}", value)});
  }
  return axis;
}

Axis size_axis(Interval elements) {
  Axis axis{"elements", with_room(elements, 1.5), true};
  for (const int exponent : exponents_within({std::max(axis.range.low, 1.0), axis.range.high}, 2)) {
    axis.ticks.push_back({std::exp2(exponent), "2" + superscript(exponent)});
  }
  return axis;
}

Axis time_axis(Interval times_us) {
  Axis axis{"time", with_room(times_us, 1.015), true};
  for (const double value : round_values(axis.range)) {
    axis.ticks.push_back({value, brief_time(value)});
  }
  return axis;
}

Axis ratio_axis(Interval ratios, std::string title) {
  widen(ratios, 1);
  Axis axis{std::move(title), with_room(ratios, 1.005), true};
  for (const double value : round_values(axis.range)) {
    const double percent = std::round(1e4 * (value - 1)) / 100;
    std::string label = percent == 0 ? "0" : fmt::format("{:+g}%", percent);
    axis.ticks.push_back({value, axis.range.high < 2 * axis.range.low
                                     ? std::move(label)
                                     : fmt::format("{:.3g}x", value)});
  }
  return axis;
}

}  // namespace warpgauge
