// What scripts/retune runs: warpgauge-retune SWEEP KERNELS_FOLDER
#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "fit.hpp"
#include "report/load.hpp"

int main(int argc, char** argv) {
  using namespace warpgauge;
  try {
    if (argc != 3) throw InputError("give a sweep's report, and the folder kernels.");
    const Report sweep = load_report(argv[1]);
    const bool has_rows = std::ranges::any_of(
        sweep.cases, [](const CaseResult& each) { return each.id && !each.id->axes.empty(); });
    const std::filesystem::path table =
        std::filesystem::path(argv[2]) / (has_rows ? "common/row" : "sum") / "tunings.inc";
    require_no_input(table);
    write_file(table, has_rows ? retune::tunings_text(row_tunings(), retune::fit_row_tuning(sweep))
                               : retune::tunings_text(sum_tunings(), retune::fit_tuning(sweep)));
    inform("Wrote the entry for sm_" + std::to_string(retune::architecture_of(sweep)) + " to " +
           table.string());
    return 0;
  } catch (const std::exception& error) {
    inform(std::string("retune: ") + error.what());
    return static_cast<int>(ExitCode::bad_input);
  }
}
