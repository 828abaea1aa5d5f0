#include "report/save.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/input/pattern.hpp"
#include "base/text.hpp"
#include "report/load.hpp"
#include "report/report_json.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

bool is_repeat(const Report& earlier, const Report& later) {
  const auto setup = [](const Report& of) {
    return std::tie(of.source, of.device.uuid, of.device.name, of.host, of.software.driver,
                    of.software.kernel_module, of.software.worker_hash, of.timer, of.options);
  };
  return setup(earlier) == setup(later) &&
         std::ranges::equal(earlier.cases, later.cases, {}, &CaseResult::name, &CaseResult::name);
}

}  // namespace

bool holds_measurements(const fs::path& path, const Report* successor) {
  std::error_code ignored;
  if (is_stream(path) || !fs::is_regular_file(path, ignored)) return false;
  const std::string bytes = read_file(path, UINT64_MAX);
  try {
    const Report earlier = parse_report(path, bytes);
    const bool is_our_export = earlier.program == "warpgauge";
    return !is_our_export && (successor == nullptr || !is_repeat(earlier, *successor));
  } catch (const InputError&) {
    // A damaged report can be mended, and a newer one read by a newer warpgauge.
    return has_match(R"re("format"\s*:\s*"warpgauge-(report|history-run)"|"nv/)re", bytes);
  }
}

fs::path journal_path(const fs::path& report_path) { return report_path.string() + ".journal"; }

fs::path spare_name(const fs::path& path) {
  for (int number = 1;; ++number) {
    const fs::path spare = fmt::format("{}.{}", path.string(), number);
    if (!fs::exists(fs::symlink_status(spare)) && !fs::exists(journal_path(spare))) return spare;
  }
}

void keep_earlier_report(const fs::path& path, const Report* successor) {
  require_no_input(path);
  if (!holds_measurements(path, successor)) return;
  const fs::path spare = spare_name(path);
  write_file(spare, read_file(path, UINT64_MAX));
  warn(printable(
      fmt::format("{} held another report, which is kept as {}.", path.string(), spare.string())));
}

void write_output(const std::string& path, std::string_view text) {
  if (path != "-") keep_earlier_report(path);
  write_result(path, text);
}

void write_report(const std::string& path, const Report& report) {
  if (path != "-") keep_earlier_report(path, &report);
  write_result(path, report_to_json(report), /*must_arrive=*/true);
}

void require_report_path(const std::string& path) {
  if (path == "-") return;
  const std::string ending = lowercase(fs::path(path).extension().string());
  if (has_match(R"(^\.(html?|md|markdown|csv|svg|xml|txt)$)", ending)) {
    throw InputError(
        printable(fmt::format("--out {}: a report is JSON, so name it *.json. `warpgauge show` "
                              "then writes it in other formats.",
                              path)));
  }
  require_writable(path);
}

}  // namespace warpgauge
