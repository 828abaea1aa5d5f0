#include "compare/fleet/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <utility>
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "compare/overall.hpp"
#include "report/alignment.hpp"
#include "report/anonymize.hpp"
#include "report/load.hpp"

namespace warpgauge {
namespace {

using Files = std::vector<LoadedReport>;
using Distinct = std::vector<const LoadedReport*>;

// However it was saved, named or linked.
bool is_same_run(const Report& left, const Report& right) {
  const auto origin = [](const Report& of) {
    return std::tie(of.started_at, of.host, of.boot, of.device.uuid, of.device.name, of.program,
                    of.software.driver, of.options, of.device.multiprocessors, of.device.ecc);
  };
  return origin(left) == origin(right) &&
         std::ranges::equal(
             left.cases, right.cases, [](const CaseResult& one, const CaseResult& other) {
               return one.name == other.name && one.status == other.status &&
                      std::ranges::equal(one.rounds, other.rounds, {}, &RoundSamples::samples_us,
                                         &RoundSamples::samples_us);
             });
}

const LoadedReport* copy_in(const Distinct& files, const LoadedReport& file) {
  const auto found = std::ranges::find_if(
      files, [&](const LoadedReport* each) { return is_same_run(each->report, file.report); });
  return found == files.end() ? nullptr : *found;
}

// One measurement counts once, and on one side if that leaves the other something in its place.
void drop_copies(Distinct& base, Distinct& next, std::vector<std::string>& notices) {
  std::vector<std::string> copies;
  for (Distinct* side : {&base, &next}) {
    for (const LoadedReport* file : std::exchange(*side, {})) {
      const LoadedReport* first = copy_in(*side, *file);
      if (first == nullptr)
        side->push_back(file);
      else
        copies.push_back(
            fmt::format("{} (the same run as {})", file->path.string(), first->path.string()));
    }
  }
  const auto has_stand_in = [](const Distinct& side, const Distinct& other, const Report& report) {
    return std::ranges::any_of(side, [&](const LoadedReport* each) {
      return each->report.program == report.program &&
             each->report.device.uuid == report.device.uuid && copy_in(other, *each) == nullptr;
    });
  };
  std::vector<std::string> on_both;
  for (const LoadedReport* file : Distinct(next)) {
    const LoadedReport* twin = copy_in(base, *file);
    if (twin == nullptr) continue;
    if (has_stand_in(next, base, file->report)) {
      std::erase(next, file);
      copies.push_back(file->path.string() + " (which the base has too)");
    } else if (has_stand_in(base, next, file->report)) {
      std::erase(base, twin);
      copies.push_back(twin->path.string() + " (which the new side has too)");
    } else {
      on_both.push_back(file->path.string());
    }
  }
  if (!copies.empty())
    notices.push_back("A run that is there twice counts once. Left out: " + join_some(copies, 3) +
                      ".");
  if (!on_both.empty())
    notices.push_back(
        "The same run is on both sides, where it shows nothing: " + join_some(on_both, 3) + ".");
}

void align(std::vector<Files>& sides) {
  std::vector<Report*> reports;
  for (Files& side : sides) {
    for (LoadedReport& file : side) reports.push_back(&file.report);
  }
  anonymize_alike(reports);
  const bool means =
      std::ranges::any_of(reports, [](Report* each) { return has_only_means(*each); });
  align_names(mapped(sides, [&](Files& side) {
    return mapped(side, [&](LoadedReport& file) {
      if (means) use_means(file.report);
      return names_of(file.report, file.report.cases);
    });
  }));
}

}  // namespace

ExitCode exit_code_of(const Outcome& outcome) {
  if (const auto* fleet = std::get_if<FleetComparison>(&outcome)) return fleet->exit_code;
  return overall_exit_code(std::get<std::vector<Comparison>>(outcome));
}

Outcome compare_files(const ComparedFiles& files, CompareOptions options) {
  const auto hosts = files.hosts ? load_host_list(*files.hosts) : std::vector<std::string>();
  std::vector<Files> sides;
  sides.push_back(load_reports(files.base));
  for (const std::string& path : files.others) sides.push_back(load_reports(path));
  align(sides);
  const auto listed = [](const LoadedReport& file) { return &file; };
  const auto report_of = [](const LoadedReport* file) { return &file->report; };

  // One exit code speaks for all the sides, so they share the chance of a false alarm.
  options.false_alarm_rate /= static_cast<double>(files.others.size());
  std::vector<Comparison> comparisons;
  for (std::size_t other = 0; other < files.others.size(); ++other) {
    Distinct base_files = mapped(sides.front(), listed);
    Distinct new_files = mapped(sides[other + 1], listed);
    options.notices.clear();
    drop_copies(base_files, new_files, options.notices);
    const Side base{files.base, mapped(base_files, report_of)};
    const Side next{files.others[other], mapped(new_files, report_of)};
    if (files.hosts || has_several_gpus(base) || has_several_gpus(next)) {
      if (files.others.size() == 1) return compare_fleet(base, next, options, hosts);
      throw InputError("a fleet is compared two sides at a time. Give BASE and one NEW.");
    }
    comparisons.push_back(compare(base, next, options));
  }
  return comparisons;
}

}  // namespace warpgauge
