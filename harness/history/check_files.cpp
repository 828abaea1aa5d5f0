#include <fmt/format.h>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "history/history.hpp"
#include "report/alignment.hpp"
#include "report/anonymize.hpp"
#include "report/load.hpp"

namespace warpgauge {
namespace {

Report as_one_run(std::vector<LoadedReport> files) {
  std::map<std::string, const LoadedReport*> owners;
  Report whole = files.front().report;
  whole.cases.clear();
  for (const LoadedReport& file : files) {
    const auto refuse = [&](const LoadedReport& other, const std::string& why) {
      return InputError(
          printable(fmt::format("{} and {} {}, so they are not one run. Check each by itself.",
                                other.path.string(), file.path.string(), why)));
    };
    if (file.report.device.name != whole.device.name || file.report.timer != whole.timer)
      throw refuse(files.front(), "are from different devices or timers");
    whole.complete &= file.report.complete;
    for (const CaseResult& result : file.report.cases) {
      if (const auto [owner, fresh] = owners.try_emplace(result.name, &file); !fresh)
        throw refuse(*owner->second, "both hold " + result.name);
      whole.cases.push_back(result);
    }
  }
  return whole;
}

}  // namespace

Comparison check_files(const std::string& directory, const std::vector<std::string>& sources,
                       const CompareOptions& options) {
  const HistoryStore store(directory);
  HistoryLabels labels{directory, join(sources, " ")};
  std::vector<LoadedReport> files = load_reports(sources);
  for (const LoadedReport& file : files) labels.file_ids.push_back(stored_run(file.report).id);
  History history = store.read(HistoryStore::Need::every_note);
  auto groups = mapped(
      history.runs, [](StoredRun& run) { return std::vector{names_of(run.context, run.cases)}; });
  groups.push_back(mapped(files, [&](LoadedReport& file) {
    if (!history.runs.empty() && has_only_means(history.runs.back().context))
      use_means(file.report);
    return names_of(file.report, file.report.cases);
  }));
  align_names(groups);
  Report report = as_one_run(std::move(files));
  auto reports = mapped(history.runs, [](StoredRun& run) { return &run.context; });
  reports.push_back(&report);
  anonymize_alike(reports);
  if (report.anonymized) {
    labels.history = without_folders(directory);
    labels.report = join(mapped(sources, without_folders), " ");
  }
  return check_against_history(history, report, options, labels);
}

}  // namespace warpgauge
