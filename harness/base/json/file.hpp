// Reads JSON files in any encoding, and names the file, the place and the cause when it cannot.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "base/input/name_filter.hpp"

namespace warpgauge {

inline constexpr std::uint64_t json_file_limit_bytes = 512ULL << 20U;

// Parses a file that holds one value with no repeated key, such as a policy, and hands the value to
// `read`. Bad syntax, and a FieldError that `read` throws, become an InputError.
void read_json_file(const std::filesystem::path& path,
                    const std::function<void(const nlohmann::ordered_json&)>& read);

// The same for a reader that finds the JSON itself, in the file's bytes as UTF-8.
void read_json_text(const std::filesystem::path& path, std::string_view bytes,
                    const std::function<void(std::string_view)>& read);

// These two throw FieldError unless this warpgauge reads the file.
// For a file that warpgauge wrote, which names its `format` and its `format_version`.
void require_format(const nlohmann::ordered_json& json, std::string_view format,
                    std::uint64_t latest_version);

// For a file that a user wrote, where `format_version` may be left out.
void require_readable_version(const nlohmann::ordered_json& json, std::uint64_t latest_version);

// The regular expression under a key. Throws FieldError.
NameFilter filter_field(const nlohmann::ordered_json& json, const char* key);

}  // namespace warpgauge
