// A row for each area of a driver comparison.
#include <fmt/format.h>

#include "base/text.hpp"
#include "render/formats/units.hpp"
#include "render/views/verdict/view.hpp"

namespace warpgauge {
namespace {

std::string evidence(const AreaVerdict& row, const Comparison& comparison) {
  std::string text = fmt::format("{} of {}", row.cases_with_verdict, row.cases);
  if (row.undecided > 0 && row.verdict != Verdict::undecided)
    text += fmt::format(", {} undecided", row.undecided);
  if (row.verdict != Verdict::same || row.cases == 1) {
    text += "; " + row.worst;
    if (const std::optional<Change>& change = row.change)
      text +=
          fmt::format(" {} to {} ({})", format_time(change->base_us),
                      format_time(change->base_us * change->ratio), format_change(change->ratio));
  }
  if (row.area == Area::results && !comparison.changed_bits.empty())
    text += "; other bits from " + count_of(comparison.changed_bits.size(), "kernel");
  return text;
}

}  // namespace

Section sign_off_section(const Comparison& comparison) {
  Section section{"Sign-off", "", {{{"area"}, {"verdict"}, {"cases"}}}};
  std::vector<std::vector<std::string>>& rows = section.table.rows;
  for (const AreaVerdict& row : comparison.areas) {
    const std::string area(name_of(row.area));
    if (!row.verdict) {
      rows.push_back({area, "not tested", ""});
    } else {
      const bool right = row.area == Area::results && row.verdict == Verdict::same;
      rows.push_back(
          {area, right ? "right" : std::string(name_of(*row.verdict)), evidence(row, comparison)});
    }
  }
  for (const std::string& what : comparison.untested) rows.push_back({"other", "not tested", what});
  return section;
}

}  // namespace warpgauge
