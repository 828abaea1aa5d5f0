// Other tools' files as reports of one round. The importers throw FieldError.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/json/codec.hpp"
#include "report/report.hpp"

namespace warpgauge {

Report import_google_benchmark(const Json& json);
Report import_nvbench(const Json& json);

// What the importers share.
namespace importing {

// The sample of a row that gives no time: the case is listed, and is comparable with nothing.
inline constexpr double no_time = std::numeric_limits<double>::quiet_NaN();

// For context, which no verdict rests on: a value of another kind counts as absent. A number may
// be in quotes.
std::string text_or_empty(const Json& object, const char* key);
std::optional<double> positive_number(const Json& object, const char* key);

// A number, bare or in quotes; nothing for null or an absent key.
std::optional<double> number_field(const Json& object, const char* key);

// The same for a whole number, which other programs may have saved as 3.0.
std::optional<std::int64_t> index_field(const Json& object, const char* key);

bool flag_field(const Json& object, const char* key);

// Notes a value of the context, of any kind, among the report's options.
void note_context(Report& report, const std::string& title, const Json& value);

CaseResult timed_case(std::string name, std::vector<double> samples_us);

// Different benchmarks that bear one name stay apart: the second becomes "name #2".
Report report_of(Source source, std::vector<CaseResult> cases);

}  // namespace importing
}  // namespace warpgauge
