#include "report/out_template.hpp"

#include <fmt/format.h>

#include <cctype>
#include <functional>
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

using Replace = std::function<std::string(const std::string&)>;

std::string file_name_part(const std::string& value) {
  std::string part;
  for (const char letter : value) {
    const bool plain = std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' ||
                       (letter == '.' && !part.empty());
    if (plain) {
      part += letter;
    } else if (!part.empty() && part.back() != '-') {
      part += '-';
    }
  }
  if (part.ends_with('-')) part.pop_back();
  return part.empty() ? "none" : part;
}

std::map<std::string, std::string> values_of(const Report& report) {
  const std::vector<std::string> moment = split(report.started_at, 'T');
  std::string time = moment.back();
  std::erase_if(time, [](char letter) { return letter == ':' || letter == 'Z'; });
  return {{"host", report.host},
          {"gpu", report.device.name},
          {"uuid", report.device.uuid},
          {"driver", report.device.kind == Backend::cpu   ? "cpu"
                     : report.source == Source::warpgauge ? report.software.driver
                                                          : std::string(name_of(report.source))},
          {"date", moment.front()},
          {"time", time}};
}

std::string substitute(const std::string& pattern, const Replace& literal,
                       const Replace& placeholder) {
  std::string text;
  for (std::size_t at = 0;;) {
    const std::size_t open = pattern.find('{', at);
    const std::size_t close = pattern.find('}', open);
    if (close == std::string::npos) return text + literal(pattern.substr(at));
    const std::string name = pattern.substr(open + 1, close - open - 1);
    if (!values_of({}).contains(name)) {
      throw InputError(
          fmt::format("--out: there is no placeholder {{{}}}. Use {{host}}, {{gpu}}, "
                      "{{uuid}}, {{driver}}, {{date}} or {{time}}.",
                      printable(name)));
    }
    text += literal(pattern.substr(at, open - at)) + placeholder(name);
    at = close + 1;
  }
}

}  // namespace

std::string expand_out_template(const std::string& pattern, const Report& report) {
  const auto values = values_of(report);
  return substitute(pattern, std::identity{},
                    [&](const std::string& name) { return file_name_part(values.at(name)); });
}

std::string out_template_glob(const std::string& pattern) {
  const auto quoted = [](const std::string& text) {
    std::string safe;
    for (const char letter : text) {
      if (std::string_view("*?[\\").find(letter) != std::string_view::npos) safe += '\\';
      safe += letter;
    }
    return safe;
  };
  return substitute(pattern, quoted, [](const std::string& /*name*/) { return "*"; });
}

}  // namespace warpgauge
