#include "render/charts/interval_plot.hpp"

#include <fmt/format.h>

#include "render/formats/html.hpp"
#include "render/formats/units.hpp"

namespace warpgauge {
namespace {

std::string percent_along(const Axis& axis, double value) {
  return fmt::format("{:.2f}%", 100 * place_on(axis, value));
}

std::string upright_line(const char* css_class, const Axis& axis, double value) {
  return fmt::format(R"(<line class="{0}" x1="{1}" x2="{1}" y2="100%"/>)", css_class,
                     percent_along(axis, value));
}

std::string row_html(std::string_view label, std::string_view svg, std::string_view text) {
  return fmt::format(
      "<div><span>{}</span><svg aria-hidden=\"true\">{}</svg><span>{}</span></div>\n",
      html_text(label), svg, html_text(text));
}

std::string value_svg(const IntervalRow& row, const Axis& axis) {
  std::string svg = fmt::format(R"(<g class="{}">)", pen_class(row.pen));
  if (row.interval) {
    svg += fmt::format(R"(<line class="line" x1="{}" x2="{}" y1="50%" y2="50%"/>)",
                       percent_along(axis, row.interval->low),
                       percent_along(axis, row.interval->high));
  }
  return svg + fmt::format(R"(<svg x="{}" y="50%">{}</svg></g>)", percent_along(axis, row.value),
                           marker_svg(row.pen));
}

}  // namespace

Pen verdict_pen(Verdict verdict) {
  if (verdict == Verdict::slower) return Pen::orange;  // its marker points up
  if (verdict == Verdict::faster) return Pen::blue;    // and this one down
  return verdict == Verdict::same ? Pen::green : Pen::grey;
}

IntervalRow change_row(std::string label, const Change& change, double threshold) {
  return {std::move(label),
          change.ratio,
          change.interval,
          verdict_pen(change.verdict),
          fmt::format("{}: {} ({})", name_of(change.verdict), format_change(change.ratio),
                      format_change(change.interval)),
          threshold};
}

std::string interval_plot(const std::vector<IntervalRow>& rows, const Axis& axis) {
  std::string labels;
  std::string lines;
  for (const Tick& tick : axis.ticks) {
    labels += fmt::format(R"(<text x="{}" y="70%" text-anchor="middle">{}</text>)",
                          percent_along(axis, tick.at), html_text(tick.label));
    lines += upright_line("tick", axis, tick.at);
  }

  std::string html = "<div class=\"plot\">\n" + row_html("", labels, "");
  for (const IntervalRow& row : rows) {
    const std::string guides = !row.threshold
                                   ? ""
                                   : upright_line("guide", axis, 1 / (1 + *row.threshold)) +
                                         upright_line("guide", axis, 1 + *row.threshold);
    html += row_html(row.label, lines + guides + value_svg(row, axis), row.text);
  }
  return html + "</div>\n";
}

std::string ratio_plot(const std::vector<IntervalRow>& rows) {
  Interval range{1, 1};
  for (const IntervalRow& row : rows) {
    const Interval interval = row.interval.value_or(Interval{row.value, row.value});
    widen(range, std::min(interval.low, 1 / (1 + row.threshold.value())));
    widen(range, std::max(interval.high, 1 + row.threshold.value()));
  }
  return interval_plot(rows, ratio_axis(range));
}

}  // namespace warpgauge
