#include "report/format_version.hpp"

#include <fmt/core.h>

#include "report/json_codec.hpp"

namespace warpgauge {
namespace {

constexpr const char* version_key = "format_version";

void require_in_range(std::uint64_t version, std::uint64_t latest_version) {
  if (version == 0) throw FieldError("versions start at 1", version_key);
  if (version <= latest_version) return;
  throw FieldError(fmt::format(
      "this file has format version {}, and this warpgauge reads up to version {}. Use a newer "
      "warpgauge.",
      version, latest_version));
}

}  // namespace

void require_format(const Json& json, std::string_view format, std::uint64_t latest_version) {
  if (decode_field<std::string>(json, "format") != format) {
    throw FieldError(fmt::format("expected \"{}\"", format), "format");
  }
  require_in_range(decode_field<std::uint64_t>(json, version_key), latest_version);
}

void require_readable_version(const Json& json, std::uint64_t latest_version) {
  require_in_range(decode_field<std::optional<std::uint64_t>>(json, version_key).value_or(1),
                   latest_version);
}

}  // namespace warpgauge
