// The row reduction of the tuned softmax and norms, with nothing after it.
//
// A row that is too wide for one block is cut into parts. Their blocks fold only as far as the
// lanes, which leaves a narrower matrix of sums, and the next launch carries on with that.
#include "common/row/launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
struct RowSumJob {
  const T* cells;
  Accumulator<T>* sums;
  std::uint64_t rows;
  std::uint64_t cols;
  TeamBits bits;
};

template <typename T, TeamKind Kind, int Items, bool Aligned>
__global__ void __launch_bounds__(widest_row_block) sum_rows(const RowSumJob<T> job) {
  using Sum = Accumulator<T>;
  using Column = std::conditional_t<Kind == TeamKind::parts, std::int64_t, int>;
  constexpr int width = Pack<T>::width;
  TeamFor<T, Kind> team(job.bits, false);
  const bool has_row = Kind != TeamKind::lanes || team.row() < job.rows;
  const T* const row = job.cells + team.row() * job.cols;
  wait_for_earlier_kernels();
  if constexpr (Kind == TeamKind::parts) let_later_kernels_start();
  const RowTile<T, Items, Aligned, Column> tile(
      row, has_row ? static_cast<Column>(job.cols) : -width, team.member(), team.size(), T{});
  const WidePack<T> sums = tile.sums([](Sum cell) { return cell; });

  if constexpr (Kind == TeamKind::parts) {
    Sum* const own = job.sums + (std::uint64_t{blockIdx.x} * warp_size + team.lane()) * width;
    team.fold_warps(sums, [&](unsigned place, Sum sum) { own[place] = sum; });
  } else {
    // A row of -0 would otherwise give -0 only where it has no padding.
    const Sum sum = team.sum(sums) + Sum{};
    if (has_row && team.member() == 0) job.sums[team.row()] = sum;
  }
}

// The scratch holds each narrower matrix in turn.
template <typename T>
class TunedRowSum {
 public:
  static Plan plan(const Problem& problem) {
    Plan plan = start_row_plan<T>(problem, shape_of(problem));
    if (plan.refusal.empty()) add_passes(plan, problem);
    return plan;
  }

  static void enqueue(const Call& call) {
    enqueue_from(call, 0, call.problem, call.input<T>(0), call.scratch<Sum>());
  }

  static void add_passes(Plan& plan, const Problem& problem) {
    const RowShape shape = shape_of(problem);
    plan.passes.push_back(pass_of(kernel_for(shape, problem.cols() % width == 0),
                                  shape.grid(problem.rows()), shape.block,
                                  row_shared_bytes<T>(shape)));
    if (shape.kind != TeamKind::parts) return;
    plan.scratch_bytes += narrower(problem, shape).size * sizeof(Sum);
    TunedRowSum<Sum>::add_passes(plan, narrower(problem, shape));
  }

  static void enqueue_from(const Call& call, std::size_t pass, const Problem& problem,
                           const T* cells, Accumulator<T>* scratch) {
    const RowShape shape = shape_of(problem);
    const bool is_last = shape.kind != TeamKind::parts;
    launch_early(call, pass,
                 kernel_for(shape, problem.cols() % width == 0 && misalignment(cells) == 0),
                 {cells, is_last ? call.output<Sum>() : scratch, problem.rows(), problem.cols(),
                  shape.bits()});
    if (is_last) return;
    const Problem next = narrower(problem, shape);
    TunedRowSum<Sum>::enqueue_from(call, pass + 1, next, scratch, scratch + next.size);
  }

 private:
  using Sum = Accumulator<T>;
  static constexpr int width = Pack<T>::width;

  static RowShape shape_of(const Problem& problem) {
    RowShape shape = choose_row_shape<T>("rowsum", problem, any_blocks);
    if (shape.blocks > 1) shape.kind = TeamKind::parts;
    return shape;
  }

  // Only the first launch keeps what the case fixes.
  static Problem narrower(const Problem& problem, const RowShape& shape) {
    const std::uint64_t cols = shape.blocks * warp_size * width;
    return {.size = problem.rows() * cols, .device = problem.device, .axes = {{{"cols", cols}}}};
  }

  template <TeamKind Kind>
  static auto kernel_for(const RowShape& shape, bool aligned) {
    return with_items<most_items(Kind), fewest_items(Kind)>(
        shape.items, [&]<int Items>(std::integral_constant<int, Items>) {
          return aligned ? &sum_rows<T, Kind, Items, true> : &sum_rows<T, Kind, Items, false>;
        });
  }

  static auto kernel_for(const RowShape& shape, bool aligned) {
    using enum TeamKind;
    if (shape.kind == lanes) return kernel_for<lanes>(shape, aligned);
    return shape.kind == block ? kernel_for<block>(shape, aligned)
                               : kernel_for<parts>(shape, aligned);
  }
};

const CudaVariant<TunedRowSum> rowsum(tuned_row_variant("rowsum"));

}  // namespace
}  // namespace warpgauge
