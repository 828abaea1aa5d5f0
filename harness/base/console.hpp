// Results go to stdout or to --out; progress and warnings go to stderr.
#pragma once

#include <string>
#include <string_view>

namespace warpgauge {

// To stdout when the path is empty or "-". Throws InputError when the text cannot be written.
void write_result(const std::string& path, std::string_view text, bool must_arrive = false);

// One line on stderr.
void inform(std::string_view message);
void warn(std::string_view message);

}  // namespace warpgauge
