// A row for each thing: its name, its value with an interval on a shared axis, and the same in
// words. It is HTML around small SVGs, so that long names wrap on a phone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/charts/chart.hpp"
#include "stats/change.hpp"

namespace warpgauge {

struct IntervalRow {
  std::string label;
  double value = 0;
  std::optional<Interval> interval;
  Pen pen = Pen::blue;
  std::string text;
  std::optional<double> threshold{};  // of a ratio, which is dashed on both sides of no change
};

Pen verdict_pen(Verdict verdict);

// The row for a change in time, with its verdict in the text.
IntervalRow change_row(std::string label, const Change& change, double threshold);

std::string interval_plot(const std::vector<IntervalRow>& rows, const Axis& axis);

// The same on an axis of ratios. Each row has a threshold.
std::string ratio_plot(const std::vector<IntervalRow>& rows);

}  // namespace warpgauge
