#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace warpgauge {

using NameFilter = std::function<bool(std::string_view name)>;

// Accepts the names in which the regular expression is found; an empty one accepts all. Throws
// InputError, naming `what`, for a malformed one. So does the filter, if a match takes too long.
NameFilter name_filter(const std::string& expression, std::string_view what = "--filter");

}  // namespace warpgauge
