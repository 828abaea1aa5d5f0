#include "report/load.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "report/json_file.hpp"
#include "report/report_json.hpp"

namespace warpgauge {

Report load_report(const std::filesystem::path& path) {
  Report report;
  read_json_file(path, [&](const auto& json) { report = report_from_json(json); });
  return report;
}

std::vector<LoadedReport> load_reports(const std::filesystem::path& file_or_directory) {
  if (!is_directory(file_or_directory))
    return {{file_or_directory, load_report(file_or_directory)}};
  std::vector<LoadedReport> reports;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(file_or_directory)) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != ".json" || path.filename().string().starts_with('.')) continue;
    reports.push_back({path, load_report(path)});
  }
  if (reports.empty())
    throw InputError(printable(file_or_directory.string()) + " has no .json file");
  std::ranges::sort(reports, {}, &LoadedReport::path);
  return reports;
}

}  // namespace warpgauge
