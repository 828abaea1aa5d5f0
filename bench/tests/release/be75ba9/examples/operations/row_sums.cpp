// The sum of each row of a matrix, with an axis for its width; and its CPU version.
#include <numeric>
#include <warpgauge/cpu.hpp>

namespace {
using namespace warpgauge;
using namespace warpgauge::general;

std::uint64_t rows(const Problem& p) { return ceil_div(p.size, p.axis("cols")); }
std::uint64_t cells(const Problem& p) { return rows(p) * p.axis("cols"); }

const NewOperation row_sums({
    .name = "row_sums",
    .buffers = {{"matrix", Role::input, cells}, {"sums", Role::output, rows}},
    .axes = {{"cols", {32, 1000}}},
    .reference =
        [](Arrays& v) {
          const Input& matrix = v.input("matrix");
          Output& sums = v.output("sums");
          const std::uint64_t cols = v.problem().axis("cols");
          for (std::uint64_t row = 0; row < sums.size(); ++row) {
            Sum sum;
            for (std::uint64_t col = 0; col < cols; ++col) sum += matrix[row * cols + col];
            sums.expect(row, sum);
          }
        },
});

template <typename T>
struct Loop {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& c) {
    const std::uint64_t cols = c.problem.axis("cols");
    const T* row = c.buffer<T>("matrix");
    for (T& sum : std::span(c.buffer<T>("sums"), rows(c.problem))) {
      sum = std::accumulate(row, row + cols, T{});
      row += cols;
    }
  }
};
const CpuVariant<Loop, float, double> loop({"row_sums", "loop", BlockChoice::variant});

}  // namespace
