#include "report/sweep_file.hpp"

#include <algorithm>

#include "report/format_version.hpp"
#include "report/json_codec.hpp"
#include "report/json_file.hpp"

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
  const std::vector<std::string> keys{"preset", "ops",   "variants",  "types",  "sizes",
                                      "blocks", "grids", "items",     "cache",  "filter",
                                      "rounds", "seed",  "sample-ms", "timeout"};
  if (std::ranges::find(keys, key) == keys.end()) {
    throw FieldError("a sweep has no such key. Its keys are " + join(keys, ", "));
  }
  if (!value.is_array()) return scalar_text(value);
  codec::expect(key != "filter", "one regular expression");
  std::vector<std::string> entries;
  for (const Json& entry : value) entries.push_back(scalar_text(entry));
  return join(entries, ",");
}

}  // namespace

OptionTexts read_sweep_file(const std::filesystem::path& path) {
  OptionTexts options;
  read_json_file(path, [&](const Json& json) {
    require_readable_version(json, sweep_format_version);
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
      try {
        if (entry.key() != "format_version")
          options[entry.key()] = option_text(entry.key(), *entry);
      } catch (const FieldError& error) {
        throw error.within(printable(entry.key()));
      }
    }
  });
  return options;
}

}  // namespace warpgauge
