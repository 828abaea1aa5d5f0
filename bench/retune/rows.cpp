#include <fmt/format.h>

#include <map>

#include "base/errors.hpp"
#include "base/json/codec.hpp"
#include "fit.hpp"

namespace warpgauge::retune {

RowTuning fit_row_tuning(const Report& sweep) {
  RowTuning tuning{architecture_of(sweep), sweep.device.name, *sweep.device.multiprocessors};
  // By operation, element, width and rows; and then by time.
  using Matrix = std::tuple<std::string, std::uint64_t, std::uint64_t, std::uint64_t>;
  std::map<Matrix, std::map<double, const CaseId*>> launches;
  for (const auto& [id, time_us] : swept_times(sweep)) {
    if (id->axes.empty()) continue;
    const std::uint64_t cols = id->axes.front().second;
    launches[{id->op, size_bytes(id->type), cols, ceil_div(id->size, cols)}][time_us] = id;
  }
  for (const auto& [matrix, times] : launches) {
    const auto& [op, element_bytes, cols, rows] = matrix;
    const CaseId& fastest = *times.begin()->second;
    tuning.launches.push_back({op, element_bytes, rows, cols, fastest.block, fastest.items});
  }
  for (const char* op : {"layernorm", "rmsnorm", "rowsum", "softmax"}) {
    if (std::ranges::count(tuning.launches, op, &MeasuredLaunch::operation) == 0) {
      throw InputError(
          fmt::format("the sweep has no time for {}/tuned with a fixed block and items. "
                      "scripts/retune with no argument measures all that a table needs.",
                      op));
    }
  }
  return tuning;
}

std::string tunings_text(std::vector<RowTuning> tunings, const RowTuning& tuning) {
  put_entry(tunings, tuning);
  std::string text =
      "// A RowTuning for each architecture that has been measured. scripts/retune writes one.\n"
      "// Each line has an operation, an element's bytes, rows and columns; and the fastest block "
      "and items.\n";
  for (const RowTuning& each : tunings) {
    text += fmt::format(
        "{{.architecture = {}, .measured_on = {}, .multiprocessors = {}, .launches = {{\n",
        each.architecture, to_text(Json(each.measured_on)), each.multiprocessors);
    for (const auto& [op, element_bytes, rows, cols, block, items] : each.launches) {
      text += fmt::format("  {{{}, {}, {:>7}, {:>6}, {:>4}, {}}},\n", to_text(Json(op)),
                          element_bytes, rows, cols, block, items);
    }
    text += "}},\n";
  }
  return text;
}

}  // namespace warpgauge::retune
