#include "core/name_filter.hpp"

#include <fmt/core.h>

#include <regex>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace warpgauge {

NameFilter name_filter(const std::string& expression, std::string_view what) {
  if (expression.empty()) return [](std::string_view /*name*/) { return true; };
  try {
    return [pattern = std::regex(expression)](std::string_view name) {
      return std::regex_search(name.begin(), name.end(), pattern);
    };
  } catch (const std::regex_error& error) {
    throw InputError(fmt::format("{}: '{}' is not a regular expression: {}", what,
                                 printable(expression), error.what()));
  }
}

}  // namespace warpgauge
