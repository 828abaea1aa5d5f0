#include "plan/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/errors.hpp"
#include "base/input/numbers.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "plan/driver_costs.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t most_cases = 1'000'000;

template <typename Range, typename Value>
bool contains(const Range& range, const Value& value) {
  return std::ranges::find(range, value) != range.end();
}

auto order_of(const CatalogEntry& entry) {
  return std::tie(entry.variant.operation, entry.place, entry.variant.name);
}

bool takes_shapes(const CatalogEntry& entry) {
  return entry.axes.size() == 1 && entry.axes[0].name == "cols";
}

bool is_asked_for(const Sweep& sweep, const CatalogEntry& entry,
                  const std::vector<CatalogEntry>& entries) {
  const Variant& variant = entry.variant;
  const auto is_users_peer = [&](const CatalogEntry& other) {
    return other.extra == Extra::none && other.variant.operation == variant.operation;
  };
  const bool is_usual = sweep.only_rows ? takes_shapes(entry) && entry.axes[0].values.empty()
                                        : entry.extra != Extra::operation;
  const bool has_operation = sweep.ops.empty() ? (!sweep.only_rows || takes_shapes(entry)) &&
                                                     (is_usual || sweep.extra_ops ||
                                                      std::ranges::any_of(entries, is_users_peer))
                                               : contains(sweep.ops, variant.operation);
  const bool has_variant = sweep.variants.empty()
                               ? entry.extra != Extra::variant || sweep.extra_variants
                               : contains(sweep.variants, variant.name);
  return has_operation && has_variant;
}

// In the letter case that they are registered in.
void respell(std::vector<std::string>& asked, std::string_view flag,
             const std::vector<CatalogEntry>& entries, std::string Variant::*field,
             bool allow_unknown) {
  std::set<std::string> names;
  for (const CatalogEntry& entry : entries) names.insert(entry.variant.*field);
  const std::vector<std::string> known(names.begin(), names.end());
  for (std::string& name : asked) {
    if (!allow_unknown || std::ranges::count(known, lowercase(name), lowercase) > 0)
      name = known[parse_choice(name, flag, known)];
  }
}

// Each launch shape that the sweep asks of a variant, as a case with nothing else filled in.
std::vector<CaseId> shapes_for(const Sweep& sweep, const Variant& variant) {
  const std::vector<std::uint64_t> own{automatic};
  std::vector<CaseId> shapes;
  for (const std::uint64_t block : variant.block == BlockChoice::variant ? own : sweep.blocks) {
    if (block == automatic && variant.block == BlockChoice::sweep) continue;
    for (const std::uint64_t grid : variant.sweeps_grid ? sweep.grids : own) {
      for (const std::uint64_t items : variant.sweeps_items ? sweep.items : own) {
        shapes.push_back({.block = block, .grid = grid, .items = items});
      }
      if (shapes.size() > most_cases) return shapes;
    }
  }
  return shapes;
}

// Each of the problems at each value of the axis.
std::vector<CaseId> along(const AxisValues& axis, const std::vector<CaseId>& problems) {
  std::vector<CaseId> longer;
  for (const CaseId& problem : problems) {
    for (const std::uint64_t value : axis.values)
      longer.emplace_back(problem).axes.emplace_back(axis.name, value);
    if (longer.size() > most_cases) break;
  }
  return longer;
}

// Each size and value of the axes that the sweep asks of an operation, as a case with nothing else.
std::vector<CaseId> problems_for(const Sweep& sweep, const CatalogEntry& entry) {
  constexpr std::uint64_t usual_cols = 4096;
  const bool lacks_widths = takes_shapes(entry) && entry.axes[0].values.empty();
  std::vector<MatrixShape> matrices =
      takes_shapes(entry) ? sweep.shapes : std::vector<MatrixShape>();
  if (lacks_widths && matrices.empty()) matrices = sweep.usual_shapes;
  const auto problem_of = [](const MatrixShape& shape) {
    return CaseId{.size = shape.rows * shape.cols, .axes = {{"cols", shape.cols}}};
  };
  if (!matrices.empty()) return mapped(matrices, problem_of);

  std::vector<CaseId> problems =
      mapped(sweep.sizes, [](std::uint64_t size) { return CaseId{.size = size}; });
  for (AxisValues own : entry.axes) {
    if (lacks_widths) own.values = {usual_cols};
    const auto given = std::ranges::find(sweep.axes, own.name, &AxisValues::name);
    problems = along(given != sweep.axes.end() ? *given : own, problems);
  }
  if (!lacks_widths) return problems;
  for (const CaseId& problem : problems) {
    const std::uint64_t cols = problem.axes[0].second;
    if (cols == 0) throw InputError("--axes: a row needs at least one column.");
    const MatrixShape whole{ceil_div(problem.size, cols), cols};
    if (!contains(matrices, whole)) matrices.push_back(whole);
  }
  return mapped(matrices, problem_of);
}

void add_cases(const Sweep& sweep, const CatalogEntry& entry, std::vector<CaseId>& cases) {
  const std::vector<CaseId> shapes = shapes_for(sweep, entry.variant);
  const std::vector<CaseId> problems = problems_for(sweep, entry);
  for (const Type type : sweep.types) {
    if (!contains(entry.types, type)) continue;
    for (const CaseId& problem : problems) {
      for (const CaseId& shape : shapes) {
        for (const Cache cache : sweep.caches) {
          cases.push_back({entry.variant.operation, entry.variant.name, type, problem.size,
                           shape.block, shape.grid, shape.items, cache, problem.axes});
        }
      }
      if (cases.size() > most_cases) {
        throw InputError(fmt::format(
            "this sweep has more than {} cases, the most that one run takes. Narrow it.",
            most_cases));
      }
    }
  }
}

std::vector<std::string> unmet_requests(const Sweep& sweep, const std::vector<CaseId>& cases,
                                        Backend backend) {
  std::vector<std::string> warnings;
  const auto any = [&](auto holds) { return std::ranges::any_of(cases, holds); };
  const std::string_view device = backend == Backend::cpu ? "the CPU" : "a GPU";
  for (const std::string& op : sweep.ops) {
    if (any([&](const CaseId& id) { return id.op == op; })) continue;
    warnings.push_back(fmt::format("{} has no case on {} with these options.", op, device));
  }
  for (const std::string& variant : sweep.variants) {
    if (any([&](const CaseId& id) { return id.variant == variant; })) continue;
    warnings.push_back(fmt::format("{} has no case on {} for these operations, types and blocks.",
                                   variant, device));
  }
  const auto note_unused = [&](const char* flag, const std::vector<std::uint64_t>& asked,
                               std::uint64_t CaseId::*field) {
    if (asked == std::vector{automatic}) return;
    if (any([&](const CaseId& id) { return id.*field != automatic; })) return;
    warnings.push_back(fmt::format("{} has no effect: no chosen variant takes it.", flag));
  };
  note_unused("--grids", sweep.grids, &CaseId::grid);
  note_unused("--items", sweep.items, &CaseId::items);
  if (!sweep.shapes.empty() && !any([](const CaseId& id) { return shape_of(id).has_value(); }))
    warnings.emplace_back("--shapes has no effect: no selected case works on rows.");
  for (const AxisValues& axis : sweep.axes) {
    if (!any([&](const CaseId& id) {
          return std::ranges::count(id.axes, axis.name, &Axes::value_type::first) > 0;
        }))
      warnings.push_back(fmt::format("--axes has no effect: no chosen operation has an axis '{}'.",
                                     printable(axis.name)));
  }
  return warnings;
}

// Why a user's kernel that no name has ruled out gives no case; empty if that is no surprise.
std::string why_left_out(const Sweep& sweep, const CatalogEntry& entry,
                         const std::vector<CatalogEntry>& entries, Backend backend) {
  if (entry.backend != backend) {
    const bool has_twin = std::ranges::any_of(entries, [&](const CatalogEntry& other) {
      return other.backend == backend && other.variant.operation == entry.variant.operation &&
             !other.built_in;
    });
    if (has_twin) return "";
    return entry.backend == Backend::cpu ? "it is for the CPU. Use --device cpu"
                                         : "it is for a GPU";
  }
  if (std::ranges::find_first_of(entry.types, sweep.types) == entry.types.end())
    return fmt::format(
        "it has none of these types. Use --types {}",
        join(mapped(entry.types, [](Type type) { return std::string(name_of(type)); }), ","));
  return shapes_for(sweep, entry.variant).empty()
             ? "it has no block of its own. Give --blocks a number"
             : "";
}

}  // namespace

Sweep around_own_kernels(Sweep sweep, const std::vector<CatalogEntry>& entries, Backend backend) {
  std::vector<CatalogEntry> own = entries;
  std::erase_if(
      own, [&](const CatalogEntry& entry) { return entry.built_in || entry.backend != backend; });
  if (own.empty()) {
    throw InputError(backend == Backend::cpu
                         ? "the file's kernels are all for a GPU. Leave --device cpu out."
                         : "the file's kernels are all for the CPU. Add --device cpu.");
  }
  const bool chooses_ops = sweep.ops.empty() && !sweep.extra_ops;
  const std::vector<Type> usual = sweep.types;
  for (const CatalogEntry& entry : own) {
    const std::string& operation = entry.variant.operation;
    if (chooses_ops && !contains(sweep.ops, operation) && (!sweep.only_rows || takes_shapes(entry)))
      sweep.ops.push_back(operation);
    if (!sweep.types_are_given && contains(sweep.ops, operation) &&
        std::ranges::find_first_of(entry.types, usual) == entry.types.end() &&
        !contains(sweep.types, entry.types[0]))
      sweep.types.push_back(entry.types[0]);
  }
  if (chooses_ops && sweep.ops.empty())
    throw InputError("none of the file's kernels works on rows. Give --sizes in place of shapes.");
  return sweep;
}

Selection select_cases(Sweep sweep, const std::vector<CatalogEntry>& entries, Backend backend) {
  respell(sweep.ops, "--ops", entries, &Variant::operation, sweep.allow_unknown_names);
  respell(sweep.variants, "--variants", entries, &Variant::name, sweep.allow_unknown_names);

  std::vector<CatalogEntry> chosen = entries;
  std::erase_if(chosen,
                [&](const CatalogEntry& entry) { return !is_asked_for(sweep, entry, entries); });
  std::ranges::sort(chosen, {}, order_of);

  Selection selection;
  for (const CatalogEntry& entry : chosen) {
    if (entry.backend == backend) add_cases(sweep, entry, selection.cases);
  }
  selection.warnings = unmet_requests(sweep, selection.cases, backend);
  for (const CatalogEntry& entry : chosen) {
    const std::string why = entry.built_in ? "" : why_left_out(sweep, entry, entries, backend);
    if (!why.empty())
      selection.warnings.push_back(
          fmt::format("{}/{} is left out: {}.", entry.variant.operation, entry.variant.name, why));
  }
  selection.filtered_out = std::erase_if(selection.cases, [&](const CaseId& id) {
    return sweep.filter && !sweep.filter(case_name(id));
  });
  if (!sweep.driver_costs) return selection;
  for (const DriverCost& cost : driver_costs) {
    if (!sweep.filter || sweep.filter(cost.name)) selection.others.emplace_back(cost.name);
  }
  selection.filtered_out += driver_costs.size() - selection.others.size();
  return selection;
}

std::vector<std::string> Selection::names() const {
  std::vector<std::string> all = mapped(cases, case_name);
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

}  // namespace warpgauge
