// The host side of the tuned row sum: from a matrix to a kernel and its shape.
#include "rowsum/tuned.cuh"

#include <bit>

namespace warpgauge {
namespace {

struct RowShape {
  std::uint64_t block = 0;
  std::uint64_t grid = 0;
  std::uint64_t lanes = 0;  // for each row; 0 for long rows
  std::uint64_t rows_at_once = 1;
  std::uint64_t parts = 1;
};

RowShape choose_row_shape(const Problem& problem, std::uint64_t width) {
  const Matrix matrix = Matrix::of(problem);
  const std::uint64_t packs = matrix.cols % width == 0 ? matrix.cols / width : matrix.cols;
  RowShape shape{.block = problem.block != 0 ? problem.block : 256};
  if (packs <= 512) {
    // A team's lanes read at least one whole line of the cache together, or else the whole row.
    shape.rows_at_once = packs < std::uint64_t{8} * row_loads ? row_loads : 1;
    shape.lanes = std::min<std::uint64_t>(
        std::bit_ceil(ceil_div(packs * shape.rows_at_once, row_loads)), warp_size);
    shape.grid = ceil_div(matrix.rows * shape.lanes, shape.block * shape.rows_at_once);
    return shape;
  }
  // A row has one block where that gives every multiprocessor work. If all the rows can be resident
  // at once, they are, since a last wave of a few long rows would leave the memory idle.
  const std::uint64_t multiprocessors = problem.device.multiprocessors;
  const std::uint64_t resident = multiprocessors * problem.device.max_threads_per_sm;
  const bool fits_only_as_narrow = matrix.rows * 512 > resident && matrix.rows * 256 <= resident;
  if (problem.block == 0 && packs >= 512 * row_loads && !fits_only_as_narrow) shape.block = 512;
  const std::uint64_t tiles = ceil_div(packs, shape.block * row_loads);
  if (matrix.rows < multiprocessors * 3 / 2 && tiles > 4) {
    const std::uint64_t most_parts = ceil_div(multiprocessors * 32, matrix.rows);
    shape.parts = ceil_div(tiles, ceil_div(tiles, most_parts));
  }
  shape.grid = matrix.rows * shape.parts;
  return shape;
}

// Where rows have parts, the scratch holds the parts' sums.
template <typename T>
class TunedRowSum {
 public:
  static Plan plan(const Problem& problem) {
    if (problem.block % warp_size != 0)
      return Plan::refused(
          std::to_string(problem.block) +
          " threads per block; this kernel takes whole warps. Give --blocks a multiple of 32.");
    const Matrix matrix = Matrix::of(problem);
    const RowShape shape = choose_row_shape(problem, width);
    const std::uint64_t threads = shape.lanes != 0 ? shape.lanes : shape.parts * shape.block;
    const std::uint64_t part_threads =
        std::clamp<std::uint64_t>(std::bit_ceil(shape.parts), warp_size, 1024);
    Plan plan{
        .passes = {pass_of(kernel_for(shape, matrix.cols % width == 0), shape.grid, shape.block)},
        .depth = ceil_div(matrix.cols, threads) + row_loads + width +
                 ceil_div(shape.parts, part_threads) + 2 * deepest_block_sum};
    if (shape.parts == 1) return plan;
    plan.passes.push_back(pass_of(add_up_parts<Sum>, matrix.rows, part_threads));
    plan.scratch_bytes = shape.grid * sizeof(Sum);
    return plan;
  }

  static void enqueue(const Call& call) {
    const Matrix matrix = Matrix::of(call.problem);
    const RowShape shape = choose_row_shape(call.problem, width);
    const auto parts = static_cast<unsigned>(shape.parts);
    Sum* const sums = parts > 1 ? call.scratch<Sum>() : call.output<Sum>();
    launch_early(
        call, 0,
        kernel_for(shape, matrix.cols % width == 0 && inputs_are_aligned(call, sizeof(Pack<T>))),
        {call.input<T>(0), matrix, sums, static_cast<unsigned>(std::countr_zero(shape.lanes)),
         parts});
    if (parts > 1) launch_early(call, 1, add_up_parts<Sum>, sums, parts, call.output<Sum>());
  }

 private:
  using Sum = Accumulator<T>;
  static constexpr int width = Pack<T>::width;

  template <int Width>
  static auto kernel_for(const RowShape& shape) {
    if (shape.lanes == 0) return &sum_long_rows<T, Width>;
    return shape.rows_at_once == 1 ? &sum_short_rows<T, Width, 1>
                                   : &sum_short_rows<T, Width, row_loads>;
  }

  static auto kernel_for(const RowShape& shape, bool has_wide_loads) {
    return has_wide_loads ? kernel_for<width>(shape) : kernel_for<1>(shape);
  }
};

const CudaVariant<TunedRowSum> rowsum({.operation = "rowsum",
                                       .name = "tuned",
                                       .block = BlockChoice::either,
                                       .deterministic = true,
                                       .extra = true});

}  // namespace
}  // namespace warpgauge
