#include "report/import/import.hpp"

#include <fmt/format.h>

#include <charconv>
#include <unordered_map>

namespace warpgauge::importing {
namespace {

std::optional<double> as_number(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (!value.is_string()) return std::nullopt;
  const std::string_view text = trim(value.get_ref<const std::string&>());
  double number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && stop == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string text_or_empty(const Json& object, const char* key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

std::optional<double> positive_number(const Json& object, const char* key) {
  const double number = as_number(member(object, key)).value_or(0);
  // The upper limit keeps a conversion to a whole number defined.
  return number > 0 && number < 1e18 ? std::optional(number) : std::nullopt;
}

std::optional<double> number_field(const Json& object, const char* key) {
  const Json& value = member(object, key);
  if (value.is_null()) return std::nullopt;
  if (const std::optional<double> number = as_number(value)) return number;
  if (!value.is_string()) throw FieldError("expected a number", key);
  const std::string_view text = trim(value.get_ref<const std::string&>());
  throw FieldError(fmt::format("expected a number, found \"{}\"", printable(text)), key);
}

std::optional<std::int64_t> index_field(const Json& object, const char* key) {
  const std::optional<double> number = number_field(object, key);
  if (!number) return std::nullopt;
  if (std::trunc(*number) == *number && std::abs(*number) < 1e18) {
    return static_cast<std::int64_t>(*number);
  }
  throw FieldError("expected a whole number", key);
}

bool flag_field(const Json& object, const char* key) {
  return decode_field<std::optional<bool>>(object, key).value_or(false);
}

void note_context(Report& report, const std::string& title, const Json& value) {
  if (!value.is_null())
    report.options[title] = value.is_string() ? value.get<std::string>() : to_text(value);
}

CaseResult timed_case(std::string name, std::vector<double> samples_us) {
  CaseResult result{.name = std::move(name), .status = Status::ok};
  result.rounds.push_back({.samples_us = std::move(samples_us)});
  return result;
}

Report report_of(Source source, std::vector<CaseResult> cases) {
  std::unordered_map<std::string, std::uint64_t> uses;
  for (const CaseResult& result : cases) uses[result.name] = 0;
  for (CaseResult& result : cases) {
    std::uint64_t& number = uses[result.name];
    if (++number > 1) {
      while (uses.contains(fmt::format("{} #{}", result.name, number))) ++number;
      result.name += fmt::format(" #{}", number);
    }
    result = identified(std::move(result));
  }
  return {.source = source, .timer = Timer::host, .rounds = 1, .cases = std::move(cases)};
}

}  // namespace warpgauge::importing
