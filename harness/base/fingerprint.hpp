#pragma once

#include <string>
#include <string_view>

namespace warpgauge {

// A name for the content: its version 5 (SHA-1) UUID, such as
// "886313e1-3b8a-5372-9b90-0c9aee199e5d". It tells contents apart; it is no defence against
// forgery.
std::string fingerprint(std::string_view content);

}  // namespace warpgauge
