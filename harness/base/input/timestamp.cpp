#include "base/input/timestamp.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <ctime>

#include "base/text.hpp"

namespace warpgauge {
namespace {

std::string format_utc(std::time_t moment) {
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&moment, &parts));
  return text.data();
}

}  // namespace

std::optional<std::string> utc_timestamp(std::string_view text) {
  const std::string whole(trim(text));
  const char* rest = whole.c_str();
  std::tm parts{};
  const auto read = [&](std::initializer_list<const char*> forms) {
    for (const char* form : forms) {
      if (const char* end = ::strptime(rest, form, &parts)) return (rest = end) != nullptr;
    }
    return false;
  };
  // Only a year of four digits shows that the year comes first.
  if (whole.find_first_of("-/") != 4 || !read({"%Y-%m-%d", "%Y/%m/%d"})) return std::nullopt;
  if (std::strspn(rest, "Tt -") > 0) {
    if (++rest; !read({"%T", "%R"})) return std::nullopt;
    if (*rest == '.') rest += 1 + std::strspn(rest + 1, "0123456789");
    read({" %z", " z"});
  }
  const auto date = std::chrono::year(1900 + parts.tm_year) / (parts.tm_mon + 1) / parts.tm_mday;
  if (rest != whole.c_str() + whole.size() || !date.ok()) return std::nullopt;
  const std::time_t zone_s = parts.tm_gmtoff;
  return format_utc(::timegm(&parts) - zone_s);
}

std::string utc_timestamp_now() { return format_utc(std::time(nullptr)); }

}  // namespace warpgauge
