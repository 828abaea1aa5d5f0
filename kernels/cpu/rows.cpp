// Softmax and the norms on one CPU core, as their formulas are written.
#include <algorithm>
#include <cmath>

#include "common/row_call.hpp"
#include "warpgauge/cpu.hpp"

namespace warpgauge {
namespace {

template <typename T, typename Term>
float sum_over(const RowCall<T>& row, const Term& term) {
  float sum = 0;
  for (std::uint64_t col = 0; col < row.cols; ++col) sum += term(row[col]);
  return sum;
}

template <typename T>
void softmax_row(const RowCall<T>& row) {
  const float most = *std::max_element(row.x, row.x + row.cols);
  const float sum = sum_over(row, [&](float x) { return std::exp(x - most); });
  for (std::uint64_t col = 0; col < row.cols; ++col) row.y[col] = std::exp(row[col] - most) / sum;
}

// RMSNorm is LayerNorm with no mean and no bias.
template <typename T>
void normalize_row(const RowCall<T>& row) {
  const auto count = static_cast<float>(row.cols);
  const bool centres = row.bias != nullptr;
  const float mean = centres ? sum_over(row, [](float x) { return x; }) / count : 0;
  const float squares = sum_over(row, [&](float x) { return (x - mean) * (x - mean); });
  const float scale = 1 / std::sqrt(squares / count + row.eps);
  for (std::uint64_t col = 0; col < row.cols; ++col)
    row.y[col] = (row[col] - mean) * scale * row.weight[col] + (centres ? float{row.bias[col]} : 0);
}

template <typename T, void (*OneRow)(const RowCall<T>&)>
struct RowByRow {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& call) {
    const auto matrix = RowCall<T>::of(call);
    for (std::uint64_t row = 0; row < matrix.rows; ++row) OneRow(matrix.row(row));
  }
};

template <typename T>
using Softmax = RowByRow<T, softmax_row<T>>;
template <typename T>
using Norm = RowByRow<T, normalize_row<T>>;

template <template <typename> typename Implementation>
using RowLoop = CpuVariant<Implementation, float, Half, BFloat16>;

const RowLoop<Softmax> softmax(row_variant("softmax", "naive", BlockChoice::variant));
const RowLoop<Norm> rmsnorm(row_variant("rmsnorm", "naive", BlockChoice::variant));
const RowLoop<Norm> layernorm(row_variant("layernorm", "naive", BlockChoice::variant));

}  // namespace
}  // namespace warpgauge
