// A sweep kept in a file: a JSON object whose values are text, a number, or a list of those.
#include <algorithm>

#include "base/json/codec.hpp"
#include "base/json/file.hpp"
#include "base/mapped.hpp"
#include "plan/options.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t sweep_format_version = 1;

std::string scalar_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  codec::expect(value.is_number(), "text, a number, or a list of those");
  std::string text = value.dump();
  if (text.ends_with(".0")) text.resize(text.size() - 2);  // 1e6 is read as a fraction
  return text;
}

std::string option_text(const std::string& key, const Json& value) {
  std::vector<std::string> keys;
  for (const RunOption& option : run_options()) {
    if (option.in_sweep_file) keys.emplace_back(option.name);
  }
  if (std::ranges::find(keys, key) == keys.end()) {
    throw FieldError("a sweep has no such key. Its keys are " + join(keys, ", "));
  }
  if (!value.is_array()) return scalar_text(value);
  codec::expect(key != "filter", "one regular expression");
  return join(mapped(value, scalar_text), ",");
}

}  // namespace

OptionTexts given_texts(const GivenOptions& given) {
  OptionTexts texts = given.flags;
  if (!given.sweep_file) return texts;
  read_json_file(*given.sweep_file, [&](const Json& json) {
    require_readable_version(json, sweep_format_version);
    for (const auto& [key, value] : json.items()) {
      try {
        if (key != "format_version") texts.try_emplace(key, option_text(key, value));
      } catch (const FieldError& error) {
        throw error.within(printable(key));
      }
    }
  });
  return texts;
}

}  // namespace warpgauge
