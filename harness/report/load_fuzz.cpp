// The libFuzzer target for every reader; scripts/fuzz runs it.
#include <cstdlib>
#include <set>

#include "base/errors.hpp"
#include "base/input/encoding.hpp"
#include "base/json/parse.hpp"
#include "report/figures.hpp"
#include "report/load.hpp"

namespace warpgauge {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void check_report(const Report& report) {
  std::set<std::string> names;
  for (const CaseResult& result : report.cases) {
    require(names.insert(result.name).second);
    require((result.status == Status::ok) == !result.rounds.empty());
    const auto figures = case_figures(result, report.device, run_figures(report));
    require(!figures || figures->median_us > 0);
  }
}

// Strict JSON must come out as it went in.
void check_against_strict_parser(const std::string& text) {
  if (text.starts_with("\xef\xbb\xbf") || !Json::accept(text)) return;
  try {
    const ParsedJson parsed = parse_json(text);
    require(parsed.repeated_key || parsed.value == Json::parse(text));
  } catch (const SyntaxError& error) {
    require(std::string_view(error.what()).starts_with("nesting"));
  }
}

}  // namespace
}  // namespace warpgauge

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  const std::string text = warpgauge::to_utf8(bytes);
  warpgauge::require(!warpgauge::Json(text).dump().empty());  // throws unless it is valid UTF-8
  warpgauge::check_against_strict_parser(text);
  try {
    warpgauge::check_report(warpgauge::parse_report("input", bytes));
  } catch (const warpgauge::InputError& error) {
    warpgauge::require(std::string_view(error.what()).starts_with("input: "));
  }
  return 0;
}
