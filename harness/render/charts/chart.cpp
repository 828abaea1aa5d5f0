#include "render/charts/chart.hpp"

#include <fmt/format.h>

#include <array>

#include <algorithm>
#include <utility>
#include "render/assets/assets.hpp"
#include "render/formats/html.hpp"

namespace warpgauge {
namespace {

// In SVG units. The chart is narrow so that its text is still legible when scaled to a phone.
constexpr double chart_width = 440;
constexpr double plot_left = 66;
constexpr double plot_right = chart_width - 12;
constexpr double plot_top = 42;
constexpr double plot_bottom = 252;
constexpr double legend_top = plot_bottom + 56;
constexpr double legend_row = 18;
constexpr double character_width = 7.3;

struct PenLook {
  const char* css_class;
  const char* outline;  // a path, relative to the marker's centre
};

constexpr std::array<PenLook, 6> looks{{{"blue", "m0 4.5l4.5-7.5h-9z"},
                                        {"orange", "m0-4.5l4.5 7.5h-9z"},
                                        {"green", "m-3.2-3.2h6.4v6.4h-6.4z"},
                                        {"pink", "m-3.6 0a3.6 3.6 0 107.2 0a3.6 3.6 0 10-7.2 0"},
                                        {"olive", "m0-4.2l3.4 4.2l-3.4 4.2l-3.4-4.2z"},
                                        {"grey", "m-2.2 0a2.2 2.2 0 104.4 0a2.2 2.2 0 10-4.4 0"}}};

double x_of(const Chart& chart, double value) {
  return plot_left + (plot_right - plot_left) * place_on(chart.x, value);
}

double y_of(const Chart& chart, double value) {
  return plot_bottom - (plot_bottom - plot_top) * place_on(chart.y, value);
}

std::string line_svg(const char* css_class, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<path class="{}" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", css_class, x1, y1,
                     x2, y2);
}

std::string text_svg(const char* css_class, const char* anchor, double x, double y,
                     std::string_view text) {
  return fmt::format(R"(<text class="{}" text-anchor="{}" x="{:.1f}" y="{:.1f}">{}</text>)",
                     css_class, anchor, x, y, html_text(text));
}

double text_width(std::string_view text) {
  const auto capitals =
      std::ranges::count_if(text, [](char next) { return next >= 'A' && next <= 'Z'; });
  return character_width * (static_cast<double>(text.size()) + 0.3 * static_cast<double>(capitals));
}

// A title that is too long is squeezed rather than cut.
std::string title_svg(std::string_view title) {
  const std::string fit =
      1.1 * text_width(title) > chart_width
          ? fmt::format(R"( textLength="{}" lengthAdjust="spacingAndGlyphs")", chart_width - 8)
          : "";
  return fmt::format(R"(<text class="title" x="4" y="17"{}>{}</text>)", fit, html_text(title));
}

std::string axes_svg(const Chart& chart) {
  std::string svg;
  for (const Tick& tick : chart.x.ticks) {
    const double x = x_of(chart, tick.at);
    svg += line_svg("tick", x, plot_top, x, plot_bottom + 4);
    if (chart.x.is_list) {
      svg += fmt::format(R"svg(<g transform="translate({:.1f} {}) rotate(-40)">{}</g>)svg", x + 4,
                         plot_bottom + 14, text_svg("label", "end", 0, 0, tick.label));
      continue;
    }
    svg += text_svg("label", x + text_width(tick.label) / 2 > chart_width + 12 ? "end" : "middle",
                    x, plot_bottom + 19, tick.label);
  }
  for (const Tick& tick : chart.y.ticks) {
    const double y = y_of(chart, tick.at);
    svg += line_svg("tick", plot_left - 4, y, plot_right, y);
    svg += text_svg("label", "end", plot_left - 6, y + 4, tick.label);
  }
  svg += text_svg("label", "middle", (plot_left + plot_right) / 2, plot_bottom + 36, chart.x.title);
  return svg + "<g transform=\"rotate(-90)\">" +
         text_svg("label", "middle", -(plot_top + plot_bottom) / 2, 13, chart.y.title) + "</g>\n";
}

bool is_within(const Axis& axis, double value) {
  return value >= axis.range.low && value <= axis.range.high;
}

// Their labels stay clear of the lines: above the plot for x, and in the legend for y.
std::string guides_svg(const Chart& chart) {
  std::string svg;
  double taken_to = 0;
  for (const Tick& guide : chart.x_guides) {
    if (!is_within(chart.x, guide.at)) continue;
    const double x = x_of(chart, guide.at);
    const double start =
        std::min(x - text_width(guide.label) / 2, chart_width - text_width(guide.label));
    svg += fmt::format("<g><title>{}</title>{}</g>", html_text(guide.label),
                       line_svg("guide", x, plot_top - 3, x, plot_bottom));
    if (start < taken_to) continue;
    svg += text_svg("label", "start", start, plot_top - 7, guide.label);
    taken_to = start + text_width(guide.label) + 4;
  }
  for (const Tick& guide : chart.y_guides) {
    if (is_within(chart.y, guide.at))
      svg += line_svg("guide", plot_left, y_of(chart, guide.at), plot_right, y_of(chart, guide.at));
  }
  return svg;
}

std::string series_svg(const Chart& chart, const ChartSeries& series) {
  std::string path;
  std::string marks;
  for (const ChartPoint& point : series.points) {
    const double x = x_of(chart, point.x);
    const double y = y_of(chart, point.y);
    if (series.drawn != Drawn::markers) path += fmt::format("{:.1f},{:.1f} ", x, y);
    if (const std::optional<Interval>& range = point.range) {
      marks += line_svg("range", x, y_of(chart, range->low), x, y_of(chart, range->high));
    }
    if (series.drawn != Drawn::line) marks += marker_svg(series.pen, x, y, point.tip);
  }
  if (!path.empty()) path = fmt::format(R"(<polyline class="line" points="{}"/>)", path);
  return fmt::format("<g class=\"{}\">{}{}</g>\n", pen_class(series.pen), path, marks);
}

struct Legend {
  std::string svg;
  double end_y = legend_top;
};

Legend legend_of(const Chart& chart) {
  Legend legend;
  if (chart.x.is_list) legend.end_y += 2 * legend_row;
  double x = plot_left;
  const auto place = [&](const std::string& name) {
    const double entry_width = text_width(name) + 32;
    if (x > plot_left && x + entry_width > chart_width + 12) {
      x = plot_left;
      legend.end_y += legend_row;
    }
    return std::pair(std::exchange(x, x + entry_width), legend.end_y - 4);
  };
  for (const ChartSeries& series : chart.series) {
    if (series.points.empty()) continue;
    const auto [at, y] = place(series.name);
    legend.svg +=
        fmt::format("<g class=\"{}\">{}{}{}</g>", pen_class(series.pen),
                    series.drawn == Drawn::markers ? "" : line_svg("line", at, y, at + 16, y),
                    series.drawn == Drawn::line ? "" : marker_svg(series.pen, at + 8, y),
                    text_svg("name", "start", at + 20, y + 4, series.name));
  }
  for (const Tick& guide : chart.y_guides) {
    if (guide.label.empty() || !is_within(chart.y, guide.at)) continue;
    const auto [at, y] = place(guide.label);
    legend.svg += line_svg("guide", at, y, at + 16, y) +
                  text_svg("label", "start", at + 20, y + 4, guide.label);
  }
  return legend;
}

std::string svg_element(const Chart& chart, std::string_view attributes, std::string_view head) {
  const Legend legend = legend_of(chart);
  std::string svg = fmt::format(
      "<svg {}class=\"chart\" viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{}\">{}\n",
      attributes, chart_width, legend.end_y + 10, html_text(chart.title), head);
  svg += title_svg(chart.title) + axes_svg(chart);
  for (const ChartSeries& series : chart.series) svg += series_svg(chart, series);
  return svg + guides_svg(chart) + legend.svg + "</svg>\n";
}

}  // namespace

Pen nth_pen(std::size_t index) { return static_cast<Pen>(index % looks.size()); }

const char* pen_class(Pen pen) { return looks.at(static_cast<std::size_t>(pen)).css_class; }

std::string marker_svg(Pen pen, double x, double y, const std::string& tip) {
  return fmt::format(R"(<path class="mark" d="M{:.1f} {:.1f}{}">{}</path>)", x, y,
                     looks.at(static_cast<std::size_t>(pen)).outline,
                     tip.empty() ? "" : "<title>" + html_text(tip) + "</title>");
}

std::string chart_svg(const Chart& chart) { return svg_element(chart, "", ""); }

std::string standalone_svg(const Chart& chart) {
  return svg_element(chart, R"(xmlns="http://www.w3.org/2000/svg" width="660" )",
                     fmt::format("<style>{}</style>", chart_css));
}

}  // namespace warpgauge
