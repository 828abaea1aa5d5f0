// Text as editors and shells save it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpgauge {

// Valid UTF-8 from UTF-8, 16 or 32, marked or not. What is not Unicode becomes U+FFFD, with a
// warning if the bytes come from a `file`.
std::string to_utf8(std::string_view bytes, const std::filesystem::path& file = {});

}  // namespace warpgauge
