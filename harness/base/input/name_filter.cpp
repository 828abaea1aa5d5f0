#include "base/input/name_filter.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include <array>
#include <memory>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

PCRE2_SPTR units_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::shared_ptr<pcre2_code> compile(const std::string& expression, const std::string& named) {
  constexpr std::uint32_t as_ecmascript =
      PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF | PCRE2_DOLLAR_ENDONLY;
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* const code = pcre2_compile(units_of(expression), expression.size(),
                                         as_ecmascript | PCRE2_ANCHORED, &error, &offset, nullptr);
  if (code != nullptr) return {code, pcre2_code_free};
  std::array<char, 256> cause{};
  pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(cause.data()), cause.size());
  throw InputError(fmt::format(
      "{} is not a regular expression: {}.{}", named, cause.data(),
      expression.starts_with('*')
          ? " It looks like a shell pattern; write .* for each *, or leave out those at the ends."
          : ""));
}

}  // namespace

NameFilter name_filter(const std::string& expression, std::string_view what) {
  if (expression.empty()) return [](std::string_view /*name*/) { return true; };
  const std::string named = fmt::format("{}: '{}'", what, printable(expression));
  compile(expression, named);
  // The search is part of the expression, since the limit counts anew from each starting place.
  const auto code = compile("(*LIMIT_MATCH=200000)(?s:.*?)(?:" + expression + ")", named);
  return [code, named](std::string_view name) {
    pcre2_match_data* const match = pcre2_match_data_create(1, nullptr);
    const int status = pcre2_match(code.get(), units_of(name), name.size(), 0, 0, match, nullptr);
    pcre2_match_data_free(match);
    if (status >= PCRE2_ERROR_NOMATCH) return status != PCRE2_ERROR_NOMATCH;
    throw InputError(
        fmt::format("{} takes too many steps on '{}'. Avoid nested repeats like (.*)*.", named,
                    printable(name.substr(0, 80))));
  };
}

}  // namespace warpgauge
