#include "base/input/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <memory>
#include <stdexcept>

namespace warpgauge {

std::vector<Match> matches(const char* expression, std::string_view text) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  const std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression), PCRE2_ZERO_TERMINATED, 0, &error,
                    &offset, nullptr),
      pcre2_code_free);
  if (!code) throw std::logic_error(std::string("a malformed expression: ") + expression);
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
      pcre2_match_data_create_from_pattern(code.get(), nullptr), pcre2_match_data_free);
  const PCRE2_SIZE* const places = pcre2_get_ovector_pointer(data.get());
  std::vector<Match> found;
  for (PCRE2_SIZE from = 0; from < text.size() &&
                            pcre2_match(code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()),
                                        text.size(), from, PCRE2_NOTEMPTY, data.get(), nullptr) > 0;
       from = places[1]) {
    Match& match = found.emplace_back(pcre2_get_ovector_count(data.get()));
    for (std::size_t group = 0; group < match.size(); ++group) {
      const PCRE2_SIZE start = places[2 * group];
      if (start != PCRE2_UNSET) match[group] = text.substr(start, places[2 * group + 1] - start);
    }
  }
  return found;
}

}  // namespace warpgauge
