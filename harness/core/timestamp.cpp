#include "core/timestamp.hpp"

#include <fmt/core.h>

#include <chrono>

#include "core/text.hpp"

namespace warpgauge {
namespace {

namespace chrono = std::chrono;

constexpr std::string_view digits = "0123456789";

// Reads from the front of a text, and remembers whether anything was out of place.
struct Cursor {
  std::string_view rest;
  bool failed = false;

  bool skip(std::string_view any_of) {
    if (rest.empty() || any_of.find(rest.front()) == std::string_view::npos) return false;
    rest.remove_prefix(1);
    return true;
  }

  void require(std::string_view any_of) { failed = !skip(any_of) || failed; }

  int number(int width, int most) {
    int value = 0;
    for (int place = 0; place < width && !failed; ++place) {
      if (!rest.empty()) value = 10 * value + (rest.front() - '0');
      require(digits);
    }
    failed = failed || value > most;
    return failed ? 0 : value;
  }
};

chrono::seconds time_of_day(Cursor& cursor) {
  chrono::seconds time = chrono::hours(cursor.number(2, 23));
  cursor.require(":");
  time += chrono::minutes(cursor.number(2, 59));
  if (cursor.skip(":")) time += chrono::seconds(cursor.number(2, 60));
  if (cursor.skip(".")) {
    while (cursor.skip(digits)) continue;
  }
  return time;
}

chrono::minutes zone_offset(Cursor& cursor) {
  cursor.skip(" ");
  if (cursor.rest.empty() || cursor.skip("Zz")) return {};
  const bool behind = cursor.rest.front() == '-';
  cursor.require("+-");
  chrono::minutes offset = chrono::hours(cursor.number(2, 23));
  if (cursor.skip(":") || !cursor.rest.empty()) offset += chrono::minutes(cursor.number(2, 59));
  return behind ? -offset : offset;
}

std::string format_utc(chrono::sys_seconds moment) {
  const auto midnight = chrono::floor<chrono::days>(moment);
  const chrono::year_month_day date(midnight);
  const chrono::hh_mm_ss time(moment - midnight);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count());
}

}  // namespace

std::optional<std::string> utc_timestamp(std::string_view text) {
  Cursor cursor{trim(text)};
  const chrono::year year(cursor.number(4, 9998));
  cursor.require("-/");
  const int month = cursor.number(2, 12);
  cursor.require("-/");
  const chrono::year_month_day date = year / month / cursor.number(2, 31);
  if (cursor.failed || !date.ok() || year < chrono::year(1)) return std::nullopt;

  chrono::sys_seconds moment = chrono::sys_days(date);
  if (cursor.skip("Tt -")) {
    moment += time_of_day(cursor);
    moment -= zone_offset(cursor);
  }
  if (cursor.failed || !cursor.rest.empty()) return std::nullopt;
  return format_utc(moment);
}

std::string utc_timestamp_now() {
  return format_utc(chrono::floor<chrono::seconds>(chrono::system_clock::now()));
}

}  // namespace warpgauge
