#include "report/load.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>

#include <set>
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/input/encoding.hpp"
#include "base/json/file.hpp"
#include "base/json/parse.hpp"
#include "base/parallel.hpp"
#include "report/import/import.hpp"
#include "report/report_json.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t nowhere = std::string_view::npos;

// Each costs an exception, so a large file of them would take minutes to refuse.
constexpr std::size_t false_start_limit = 10'000;

std::optional<Source> source_of(const Json& json) {
  if (importing::text_or_empty(json, "format") == report_format) return Source::warpgauge;
  if (!json.contains("benchmarks")) return std::nullopt;
  return json.contains("devices") ? Source::nvbench : Source::google_benchmark;
}

// What warpgauge itself writes, other than a report.
bool is_verdict(const Json& json) {
  const std::string format = importing::text_or_empty(json, "format");
  return format.starts_with("warpgauge-") && format != report_format &&
         json.contains("format_version") && !format.starts_with("warpgauge-history");
}

// A schema, a policy or a sweep, which people keep beside their reports.
bool is_companion(std::string_view bytes) {
  const Json json = Json::parse(bytes, nullptr, /*allow_exceptions=*/false);
  const auto has = [&](const char* key) { return json.contains(key); };
  return !std::ranges::any_of(std::array{"cases", "benchmarks", "context", "format"}, has) &&
         std::ranges::any_of(std::array{"$schema", "threshold_percent", "thresholds", "mutes",
                                        "preset", "ops", "sizes", "variants"},
                             has);
}

// The next '{' that is followed by a key.
std::size_t next_object(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find('{', from); at != nowhere; at = text.find('{', at + 1)) {
    const std::size_t key = text.find_first_not_of(" \t\r\n", at + 1);
    if (key == nowhere || text[key] == '"') return at;
  }
  return nowhere;
}

bool resembles_report(std::string_view fragment) {
  return std::ranges::any_of(
      std::array{"\"benchmarks\"", "\"num_cpus\"", "\"argv\"", "\"format_version\""},
      [&](const char* key) { return fragment.find(key) != nowhere; });
}

// Finds the one report in a text. Console output around it may hold braces and JSON of its own, but
// no other report and no piece of one: those would be rows that nobody compares.
class ReportFinder {
 public:
  explicit ReportFinder(std::string_view text) : text_(text) {}

  ParsedJson find() {
    for (std::size_t at = next_object(text_, 0); at != nowhere;) at = next_object(text_, visit(at));
    if (report_) return std::move(*report_);
    // A file that sets out as JSON is best explained by its own first fault.
    const char first = trim(text_).front();
    if (first == '{' || first == '[') parse_json(text_);
    if (first_error_) throw SyntaxError(*first_error_);
    throw FieldError(
        "this is no report of warpgauge, Google Benchmark or NVBench. Google Benchmark writes one "
        "with --benchmark_out=FILE, and NVBench with --json FILE.");
  }

 private:
  // Returns where to look next.
  std::size_t visit(std::size_t start) {
    std::optional<ParsedJson> parsed;
    try {
      parsed = parse_json(text_, start);
    } catch (const SyntaxError& error) {
      if (!first_error_) first_error_ = error;
      if (resembles_report(text_.substr(start, error.offset() - start))) throw;
      if (report_ && error.offset() == text_.size()) throw;
      if (++false_starts_ > false_start_limit) throw SyntaxError(*first_error_);
      return std::max(error.offset(), start + 1);
    }
    const std::size_t end = parsed->end;
    if (source_of(parsed->value) || is_verdict(parsed->value)) {
      if (report_) throw SyntaxError(start, "a second report begins. Keep each in its own file.");
      if (end < text_.size() && std::string_view(",]}").find(text_[end]) != nowhere) {
        throw SyntaxError(end, fmt::format("'{}' follows the end of the report", text_[end]));
      }
      report_ = std::move(parsed);
    } else if (report_ && parsed->value.contains("real_time")) {
      throw SyntaxError(start, "a benchmark's row follows the end of the report");
    }
    return end;
  }

  std::string_view text_;
  std::optional<ParsedJson> report_;
  std::optional<SyntaxError> first_error_;
  std::size_t false_starts_ = 0;
};

// Nothing for a verdict.
std::optional<Report> report_in(std::string_view text) {
  const ParsedJson parsed = ReportFinder(text).find();
  if (is_verdict(parsed.value)) return std::nullopt;
  const std::optional<Source> source = source_of(parsed.value);
  // Google Benchmark repeats a key when a counter bears the name of one of its own fields.
  if (source == Source::google_benchmark) return import_google_benchmark(parsed.value);
  if (parsed.repeated_key) throw SyntaxError(*parsed.repeated_key);
  return source == Source::nvbench ? import_nvbench(parsed.value) : report_from_json(parsed.value);
}

std::optional<Report> parse_unless_verdict(const fs::path& path, std::string_view bytes) {
  std::optional<Report> report;
  read_json_text(path, bytes, [&](std::string_view text) { report = report_in(text); });
  return report;
}

std::vector<fs::path> json_files_below(const fs::path& directory) {
  std::vector<fs::path> paths;
  try {
    std::set<fs::path> entered{fs::canonical(directory)};
    for (fs::recursive_directory_iterator entry(directory,
                                                fs::directory_options::follow_directory_symlink);
         entry != end(entry); ++entry) {
      if (entry->path().filename().string().starts_with('.') ||
          (entry->is_directory() && !entered.insert(fs::canonical(*entry)).second)) {
        entry.disable_recursion_pending();
      } else if (entry->is_symlink() && !entry->exists()) {
        throw InputError(printable(entry->path().string()) +
                         " is a link to nothing. Mend it, or remove it.");
      } else if (::strcasecmp(entry->path().extension().c_str(), ".json") == 0 &&
                 !entry->is_directory()) {
        paths.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot read all of {}: {}", printable(directory.string()),
                                 error.code().message()));
  }
  if (paths.empty()) {
    throw InputError(fmt::format("{} holds no report: no file in it is named *.json",
                                 printable(directory.string())));
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

Report parse_report(const fs::path& path, std::string_view bytes) {
  std::optional<Report> report = parse_unless_verdict(path, bytes);
  if (report) return std::move(*report);
  throw InputError(printable(path.string()) +
                   ": this is a verdict, not a report. Give a file that `warpgauge run` wrote.");
}

Report load_report(const fs::path& path) {
  keep_input(path);
  return parse_report(path, read_file(path, json_file_limit_bytes));
}

std::vector<LoadedReport> load_reports(const fs::path& file_or_directory) {
  std::error_code ignored;
  if (!fs::is_directory(file_or_directory, ignored)) {
    std::vector<LoadedReport> only;
    only.push_back({file_or_directory, load_report(file_or_directory)});
    return only;
  }
  const std::vector<fs::path> paths = json_files_below(file_or_directory);
  std::vector<std::optional<Report>> parsed(paths.size());
  const auto parse = [&](std::size_t index) {
    const std::string bytes = read_file(paths[index], json_file_limit_bytes);
    try {
      parsed[index] = parse_unless_verdict(paths[index], bytes);
    } catch (const InputError&) {
      if (!is_companion(to_utf8(bytes))) throw;
    }
  };
  for_each_index(paths.size(), parse, few_threads);
  std::vector<LoadedReport> reports;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    std::optional<Report>& report = parsed[index];
    if (!report) continue;
    keep_input(paths[index]);
    reports.push_back({paths[index], std::move(*report)});
  }
  if (reports.empty()) {
    throw InputError(printable(file_or_directory.string()) + " holds no report, only verdicts");
  }
  return reports;
}

std::vector<LoadedReport> load_reports(const std::vector<std::string>& sources) {
  std::vector<LoadedReport> reports;
  for (const std::string& source : sources)
    std::ranges::move(load_reports(fs::path(source)), std::back_inserter(reports));
  return reports;
}

}  // namespace warpgauge
