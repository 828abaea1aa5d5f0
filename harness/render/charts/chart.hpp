// Charts of points and lines, as SVG that needs no script.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "render/charts/axis.hpp"

namespace warpgauge {

// A colour together with a marker of its own, so that colour is never the only difference.
enum class Pen : std::uint8_t { blue, orange, green, pink, olive, grey };

Pen nth_pen(std::size_t index);

// The CSS class that gives an element the pen's colour.
const char* pen_class(Pen pen);

// The pen's marker around the origin of its SVG element, or around (x, y).
std::string marker_svg(Pen pen, double x = 0, double y = 0, const std::string& tip = "");

struct ChartPoint {
  double x = 0;
  double y = 0;
  std::optional<Interval> range;  // of y
  std::string tip;
};

enum class Drawn : std::uint8_t { markers, line, both };

struct ChartSeries {
  std::string name;
  Pen pen = Pen::blue;
  Drawn drawn = Drawn::both;
  std::vector<ChartPoint> points;
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<ChartSeries> series;
  std::vector<Tick> x_guides;  // dashed lines; those beyond the axis are not drawn
  std::vector<Tick> y_guides;
};

// For a page, whose style it uses.
std::string chart_svg(const Chart& chart);

// A file of its own.
std::string standalone_svg(const Chart& chart);

}  // namespace warpgauge
