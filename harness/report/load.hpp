// The one way in for reports: warpgauge's own, Google Benchmark's and NVBench's, told apart by
// their content. Failures are InputErrors with the file, the place and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace warpgauge {

struct LoadedReport {
  std::filesystem::path path;
  Report report;
};

// An imported file is one round, and its cases have no `id` unless they bear our names.
Report load_report(const std::filesystem::path& path);

// The same for a file's bytes; `path` is only for messages.
Report parse_report(const std::filesystem::path& path, std::string_view bytes);

// A file, or every *.json file in and below a directory, sorted by path. Names that start with a
// dot are passed over, and so are verdicts, schemas, policies and sweeps. The result is never
// empty, and one unreadable file fails the whole.
std::vector<LoadedReport> load_reports(const std::filesystem::path& file_or_directory);

// Of each in turn.
std::vector<LoadedReport> load_reports(const std::vector<std::string>& sources);

}  // namespace warpgauge
