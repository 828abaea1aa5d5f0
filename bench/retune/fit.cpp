#include "fit.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "base/errors.hpp"
#include "base/json/codec.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "launch/capability.hpp"
#include "report/figures.hpp"

namespace warpgauge::retune {
namespace {

constexpr std::array<std::string_view, 3> operations{"sum", "dot", "dot3"};
constexpr std::uint64_t narrow_block = 128;
constexpr std::uint64_t pack_width = 4;  // of f32
// A smaller gain is not worth a step: the next card would not repeat it.
constexpr double least_gain = 1.01;

using TimesByItems = std::map<std::uint64_t, double>;

auto fastest(const TimesByItems& times) {
  return *std::ranges::min_element(times, {}, &TimesByItems::value_type::second);
}

class Shapes {
 public:
  explicit Shapes(const Report& sweep)
      : multiprocessors_(sweep.device.multiprocessors.value_or(1)) {
    for (const auto& [id, time_us] : swept_times(sweep)) {
      if (id->type != Type::f32) continue;
      times_[{id->op, id->size, id->block}][id->items] = time_us;
      sizes_.insert(id->size);
    }
    if (sizes_.size() < 2)
      throw InputError(
          "this is no sweep of the tuned sum's blocks and items over several sizes. scripts/retune "
          "with no argument measures one.");
  }

  // Each operation keeps its count of items until another is clearly faster.
  [[nodiscard]] ItemSteps steps(std::uint64_t block) const {
    ItemSteps steps;
    ItemStep step{};
    for (const std::uint64_t size : sizes_) {
      for (std::size_t op = 0; op < operations.size(); ++op) {
        const TimesByItems& times = times_of(operations.at(op), size, block);
        const auto [items, best_us] = fastest(times);
        const auto kept = times.find(step.items.at(op));
        if (kept == times.end() || kept->second > least_gain * best_us) step.items.at(op) = items;
      }
      step.most_load = load_after(size, block);
      if (!steps.empty() && steps.back().items == step.items) steps.pop_back();
      steps.push_back(step);
    }
    return steps;
  }

  // The size beyond which to change to a wide block, and that block, for the least time overall.
  void choose_blocks(SumTuning& row) const {
    const std::vector<std::uint64_t> falling(sizes_.rbegin(), sizes_.rend());
    double most_gained = -HUGE_VAL;
    for (const std::uint64_t wide : {512, 1024}) {
      double gained = 0;  // the logarithm of the speed-up, over the sizes beyond this one
      for (const std::uint64_t size : falling) {
        if (gained > most_gained + std::log(least_gain)) {
          most_gained = gained;
          row.most_short_load = load_after(size, short_block);
          row.wide_block = wide;
        }
        for (const std::string_view op : operations) {
          gained += std::log(fastest(times_of(op, size, short_block)).second /
                             fastest(times_of(op, size, wide)).second);
        }
      }
    }
  }

 private:
  [[nodiscard]] const TimesByItems& times_of(std::string_view op, std::uint64_t size,
                                             std::uint64_t block) const {
    const auto found = times_.find({std::string(op), size, block});
    if (found != times_.end()) return found->second;
    throw InputError(
        fmt::format("the sweep has no time for {}/tuned/f32/n={}/block={} with fixed items. "
                    "scripts/retune with no argument measures all that a row needs.",
                    op, size, block));
  }

  // Halfway to the next size, on a logarithmic scale.
  [[nodiscard]] std::uint64_t load_after(std::uint64_t size, std::uint64_t block) const {
    const auto next = sizes_.upper_bound(size);
    if (next == sizes_.end()) return any_load;
    const double middle = std::sqrt(static_cast<double>(size) * static_cast<double>(*next));
    return load_of(static_cast<std::uint64_t>(middle) / pack_width, block, multiprocessors_);
  }

  std::uint64_t multiprocessors_;
  std::set<std::uint64_t> sizes_;
  std::map<std::tuple<std::string, std::uint64_t, std::uint64_t>, TimesByItems> times_;
};

std::string load_text(std::uint64_t load) {
  return load == any_load ? "any_load" : std::to_string(load);
}

std::string steps_text(const ItemSteps& steps) {
  const auto step_text = [](const ItemStep& step) {
    const auto [one, two, three] = step.items;
    return fmt::format("{{{}, {{{}, {}, {}}}}}", load_text(step.most_load), one, two, three);
  };
  return '{' + join(mapped(steps, step_text), ", ") + '}';
}

std::string grid_text(const GridTuning& grid) {
  return fmt::format(
      "{{.most_thread_elements = {}, .most_cluster_bytes = {},\n"
      "          .resident_eighths = {}, .resident_blocks = {},\n"
      "          .tiles_per_block = {}, .usual_blocks = {}, .most_blocks = {},\n"
      "          .heavy_tiles_per_block = {}, .most_heavy_waves = {}}}",
      grid.most_thread_elements, grid.most_cluster_bytes, grid.resident_eighths,
      grid.resident_blocks, grid.tiles_per_block, grid.usual_blocks, grid.most_blocks,
      grid.heavy_tiles_per_block, grid.most_heavy_waves);
}

}  // namespace

std::uint64_t architecture_of(const Report& sweep) {
  const DeviceDescription& device = sweep.device;
  if (device.kind != Backend::cuda || device.multiprocessors.value_or(0) == 0 ||
      device.name.empty())
    throw InputError("this report is not warpgauge's own from a GPU, so it cannot tune one.");
  const auto [major, minor] = parse_capability(device.compute_capability, "compute_capability");
  return 10 * major + minor;
}

std::vector<std::pair<const CaseId*, double>> swept_times(const Report& sweep) {
  std::vector<std::pair<const CaseId*, double>> times;
  const RunFigures run = run_figures(sweep);
  for (const CaseResult& result : sweep.cases) {
    if (is_failure(result.status))
      throw InputError(printable(result.name) + " failed, so this sweep's times are no guide.");
    const auto figures = case_figures(result, sweep.device, run);
    const std::optional<CaseId>& id = result.id;
    if (figures && id && id->variant == "tuned" && id->cache == Cache::cold &&
        id->block != automatic && id->items != automatic && id->grid == automatic)
      times.emplace_back(&*id, figures->median_us);
  }
  return times;
}

SumTuning fit_tuning(const Report& sweep) {
  const std::uint64_t architecture = architecture_of(sweep);
  const Shapes shapes(sweep);

  SumTuning row = sum_tuning({.architecture = architecture});
  row.architecture = architecture;
  row.measured_on = sweep.device.name;
  shapes.choose_blocks(row);
  row.short_blocks = shapes.steps(short_block);
  row.narrow_blocks = shapes.steps(narrow_block);
  row.wide_blocks = shapes.steps(row.wide_block);
  return row;
}

std::string tunings_text(std::vector<SumTuning> rows, const SumTuning& row) {
  put_entry(rows, row);
  std::string text =
      "// A SumTuning for each architecture that has been measured. scripts/retune writes a row.\n"
      "// The first is for all others: as many loads in flight as every block size has registers "
      "for.\n";
  for (const SumTuning& each : rows) {
    text += fmt::format(
        "{{.architecture = {},\n .measured_on = {},\n .most_short_load = {},\n .wide_block = {},\n"
        " .short_blocks = {},\n .narrow_blocks = {},\n .wide_blocks = {},\n .grid = {}}},\n",
        each.architecture, to_text(Json(each.measured_on)), load_text(each.most_short_load),
        each.wide_block, steps_text(each.short_blocks), steps_text(each.narrow_blocks),
        steps_text(each.wide_blocks), grid_text(each.grid));
  }
  return text;
}

}  // namespace warpgauge::retune
