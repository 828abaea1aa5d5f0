#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "render/views/report/view.hpp"

namespace warpgauge {
namespace {

struct Examined {
  CaseId id;
  BitStability bits;
};

// "same", or where it differs: "differs at 8×131072 and 2 more".
std::string stability_text(const std::vector<Examined>& cases, const BitProperty& property) {
  std::vector<std::string> where;
  std::uint64_t threshold = 0;
  bool was_tried = false;
  for (const auto& [id, bits] : cases) {
    was_tried |= (bits.*property.held).has_value();
    if (bits.*property.held != false) continue;
    const std::optional<MatrixShape> shape = shape_of(id);
    if (where.empty() && property.held == &BitStability::row_counts)
      threshold = bits.differs_from_rows;
    const std::string place =
        threshold > 0 && shape ? count_of(shape->cols, "column") : size_text(id);
    if (std::ranges::count(where, place) == 0) where.push_back(place);
  }
  if (where.empty()) return was_tried ? "same" : "not tried";
  return fmt::format("differs{} at {}{}",
                     threshold > 0 ? fmt::format(" from {} rows", threshold) : "", where[0],
                     where.size() > 1 ? fmt::format(", and at {} more", where.size() - 1) : "");
}

}  // namespace

Section stability_section(const Report& report) {
  std::map<std::string, std::vector<Examined>> kernels;
  std::map<std::string, std::string> troubles;
  std::uint64_t launches = 0;
  std::set<std::uint64_t> most_rows;
  for (const CaseResult& result : report.cases) {
    if (!result.bits || !result.id) continue;
    const CaseId& id = *result.id;
    const std::string kernel = fmt::format("{}/{} {}", id.op, id.variant, name_of(id.type));
    kernels[kernel].push_back({id, *result.bits});
    launches += result.bits->launch_count;
    if (result.bits->row_counts) most_rows.insert(result.bits->most_rows);
    if (!result.bits->trouble.empty()) troubles.try_emplace(kernel, result.bits->trouble);
  }
  Section section{"Bits", "", {{{"bits, in another"}}}};
  for (const auto& [kernel, cases] : kernels) section.table.rows.push_back({kernel});
  for (const BitProperty& property : bit_properties) {
    const bool is_of_rows =
        property.held == &BitStability::places || property.held == &BitStability::row_counts;
    if (is_of_rows && most_rows.empty()) continue;
    section.table.columns.push_back({property.title});
    for (std::vector<std::string>& row : section.table.rows)
      row.push_back(stability_text(kernels.at(row[0]), property));
  }
  if (kernels.empty()) return section;
  section.note = fmt::format(
      "\"same\" means that no difference was found, which does not prove that there is "
      "none.\nTried: {} launches in all, pointers one element off, and {}.",
      launches, report.rounds > 1 ? fmt::format("{} processes", report.rounds) : "one process");
  if (!most_rows.empty())
    section.note += fmt::format(
        "\nRows were moved, and put in batches of 1 to {} rows{}.", *most_rows.rbegin(),
        most_rows.size() > 1 ? fmt::format(", or to {} for the widest", *most_rows.begin()) : "");
  for (const auto& [kernel, trouble] : troubles)
    section.note += fmt::format("\n{}: {}", kernel, trouble);
  return section;
}

}  // namespace warpgauge
