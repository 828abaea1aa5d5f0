#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace warpgauge {

using NameFilter = std::function<bool(std::string_view name)>;

// Accepts the names in which the ECMAScript expression is found; an empty one accepts all.
// Throws InputError, naming `what`, for a malformed expression.
NameFilter name_filter(const std::string& expression, std::string_view what = "--filter");

}  // namespace warpgauge
