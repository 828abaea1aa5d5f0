// Moments as reports and git write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpgauge {

// The moment as "2026-01-31T09:30:00Z", a form that sorts as text. Accepts a date with the year
// first, then optionally a time and a zone: "2026-01-31", "2026/01/31-09:30:00",
// "2026-01-31 10:30:00 +0100", "2026-01-31T10:30:00.25+01:00". Without a zone it is taken as UTC.
std::optional<std::string> utc_timestamp(std::string_view text);

std::string utc_timestamp_now();

// "2026-01-31" of a moment in that form.
inline std::string day_of(const std::string& timestamp) {
  return timestamp.substr(0, timestamp.find('T'));
}

}  // namespace warpgauge
