// Tells whether a stored file is one that this warpgauge reads. Both checks throw FieldError.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace warpgauge {

// For a file that warpgauge wrote, which names its `format` and its `format_version`.
void require_format(const nlohmann::ordered_json& json, std::string_view format,
                    std::uint64_t latest_version);

// For a file that a user wrote, where `format_version` may be left out.
void require_readable_version(const nlohmann::ordered_json& json, std::uint64_t latest_version);

}  // namespace warpgauge
