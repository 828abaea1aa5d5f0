// A row as the tuned softmax and norms see it: something to sum over, and then to map to its
// result. An operation is a struct with
//
//   padding   fills a row up: -infinity if it starts by finding the largest element, and else 0
//   vectors   how many of `weight` and `bias` it reads
//   run(row)  its formula
//
// A formula spells out each rounding with __fmul_rn and fmaf. The compiler would otherwise be free
// to fuse a product into a sum in one launch shape and not in another.
#pragma once

#include "common/early_launch.cuh"
#include "common/row/read_ahead.cuh"
#include "common/row/team.cuh"
#include "common/row/tile.cuh"
#include "common/row_call.hpp"

namespace warpgauge {

// For each multiprocessor: about what memory delivers to it while one load waits.
inline constexpr std::uint64_t read_ahead_bytes = 32768;

// What a block or a cluster needs before its loads lies in one line of the constant cache.
template <typename T>
struct RowJob {
  const T* x;
  const T* weight;
  const T* bias;
  T* y;
  TeamBits bits;
  int held_cols;  // where the row fits in registers
  float eps;
  float per_column;  // 1 / cols
  std::uint64_t rows;
  std::uint64_t cols;
  ReadAhead later_rows;
  ReadAhead vectors[2];

  RowJob(const RowCall<T>& matrix, const TeamBits& team, std::uint64_t grid,
         std::uint64_t multiprocessors)
      : x(matrix.x),
        weight(matrix.weight),
        bias(matrix.bias),
        y(matrix.y),
        bits(team),
        held_cols(static_cast<int>(matrix.cols)),
        eps(matrix.eps),
        per_column(1 / static_cast<float>(matrix.cols)),
        rows(matrix.rows),
        cols(matrix.cols),
        later_rows(x, rows * cols * sizeof(T), grid, multiprocessors * read_ahead_bytes),
        vectors{{weight, cols * sizeof(T), std::min(grid, multiprocessors)},
                {bias, cols * sizeof(T), std::min(grid, multiprocessors)}} {}
};

template <typename T, TeamKind Kind>
using TeamFor =
    std::conditional_t<Kind == TeamKind::lanes, LaneTeam<Accumulator<T>, Pack<T>::width>,
                       BlockTeam<Accumulator<T>, Pack<T>::width,
                                 Kind == TeamKind::cluster || Kind == TeamKind::rereading_cluster>>;

template <typename Operation, typename T, TeamKind Kind, int Items, bool Aligned>
class TunedRow {
 public:
  __device__ explicit TunedRow(const RowJob<T>& job)
      : job_(job), team_(job.bits, Operation::padding != 0), start_(start()), held_(tile(0)) {
    if constexpr (loads_early) request_first(held_);
    if constexpr (loads_early && !Aligned) load_edge(team_.member());
    if (reads_ahead && threadIdx.x == 0) {
#pragma unroll
      for (int v = 0; v < vectors && ahead < Items; ++v) job.vectors[v].request();
      job.later_rows.request();
    }
  }

  __device__ float cols() const { return static_cast<float>(count()); }
  __device__ float per_column() const { return job_.per_column; }
  __device__ float eps() const { return job_.eps; }

  __device__ float largest() {
    float most = held_.largest();
#pragma unroll 1
    for (unsigned t = 1; t < tiles(); ++t) most = fmaxf(most, tile(t).largest());
    return team_.largest(most);
  }

  // From now on the formula gets each element less `center`. The padding stays zero.
  __device__ void subtract(float center) { center_ = {true, center}; }

  // The term of the padding must be zero.
  template <typename Term>
  __device__ float sum(const Term& term) {
    WidePack<T> sums = held_.sums(term, center_);
    if constexpr (rereads(Kind)) {
      // Taken in bit-reversed order, the tiles fold as a binary counter carries.
      WidePack<T> waiting[32];
#pragma unroll 1
      for (unsigned taken = 1; taken < tiles(); ++taken) {
        waiting[__ffs(taken) - 1] = sums;
        sums = tile(__brev(taken) >> (32 - job_.bits.tiles)).sums(term, center_);
#pragma unroll 1
        for (unsigned level = 0; (taken >> level & 1U) != 0; ++level) {
#pragma unroll
          for (int e = 0; e < width; ++e) sums.elements[e] += waiting[level].elements[e];
        }
      }
    }
    const float total = team_.sum(sums);
    // A held row is one tile, so this is zero.
    if constexpr (!rereads(Kind))
      held_.forget_conversions(__float_as_uint(total) & job_.bits.tiles);
    return total;
  }

  // `result` takes an element, its weight and its bias.
  template <typename Result>
  __device__ void write(const Result& result) {
#pragma unroll 1
    for (unsigned t = 1;; ++t) {
      write_whole_packs(held_, result);
      if (t == tiles()) break;
      held_ = tile(t);
    }
    if constexpr (!Aligned) write_edges(result);
  }

 private:
  using Column = std::conditional_t<rereads(Kind), std::int64_t, int>;
  using Tile = RowTile<T, Items, Aligned, Column>;
  static constexpr int width = Tile::width;
  static constexpr int vectors = Operation::vectors;
  // With few rows, a load after the sums would be a second wait for memory. With many, the
  // registers are better spent on more of the row.
  static constexpr bool loads_early = Kind == TeamKind::cluster
                                          ? Items <= 4 && Aligned && vectors > 0
                                          : Items <= 2 && !rereads(Kind);
  // The weights and biases of this many packs are asked for before they are needed.
  static constexpr int ahead = Items <= 2 || vectors == 1 ? 2 : 1;
  // A team that waits for its weights, or for other blocks, would leave memory idle meanwhile. The
  // others keep it busy anyway, and a block that loads early is for few rows.
  static constexpr bool reads_ahead =
      Kind == TeamKind::cluster ||
      (vectors > 0 && (Kind == TeamKind::lanes || (Kind == TeamKind::block && !loads_early)));

  __device__ std::uint64_t start() const {
    const std::uint64_t first = team_.row() * count();
    wait_for_earlier_kernels();
    return first;
  }

  __device__ Column count() const { return rereads(Kind) ? job_.cols : job_.held_cols; }
  __device__ bool has_row() const { return Kind != TeamKind::lanes || team_.row() < job_.rows; }
  __device__ unsigned tiles() const { return rereads(Kind) ? 1U << job_.bits.tiles : 1; }
  __device__ const T* vector(int index) const { return index == 0 ? job_.weight : job_.bias; }

  __device__ Tile tile(unsigned index) const {
    const Column size = team_.size();
    return {job_.x + start_, has_row() ? count() : -width,
            static_cast<Column>(index * size + team_.member()), static_cast<Column>(size * tiles()),
            static_cast<T>(Operation::padding)};
  }

  __device__ void request(const Tile& tile, int item) {
#pragma unroll
    for (int v = 0; v < vectors && item < Items; ++v)
      requested_[item % (ahead + 1)][v].load_if(tile.is_whole(item), tile.at(vector(v), item));
  }

  __device__ void request_first(const Tile& tile) {
#pragma unroll
    for (int item = 0; item < ahead; ++item) request(tile, item);
  }

  template <typename Result>
  __device__ void write_whole_packs(const Tile& tile, const Result& result) {
    if constexpr (!loads_early) request_first(tile);
    T* const y = job_.y + start_;
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      // Only the first pack can have a whole one after it without being whole itself.
      if (!(loads_early && Aligned) && (Aligned || item > 0) && !tile.is_whole(item)) return;
      request(tile, item + ahead);
      if (!Aligned && !tile.is_whole(item)) continue;
      WidePack<T> values = tile.values(item, center_, true);
      WidePack<T> columns[2]{};
#pragma unroll
      for (int v = 0; v < vectors; ++v)
        columns[v] = widen(requested_[item % (ahead + 1)][v].pack(tile.at(vector(v), 0)));
#pragma unroll
      for (int e = 0; e < width; ++e) {
        values.elements[e] =
            result(values.elements[e], columns[0].elements[e], columns[1].elements[e]);
      }
      const Pack<T> pack = narrow<T>(values);
      if (Aligned || misalignment(tile.at(y, 0)) == 0) {
        if (tile.is_whole(item)) store(as_packs(tile.at(y, item)), pack);
      } else {
#pragma unroll
        for (int e = 0; e < width; ++e) tile.at(y, item)[e] = pack.elements[e];
      }
    }
  }

  // The edges are the elements before the first whole pack and after the last. Each has a thread.
  __device__ Column edge_col(Column index) const {
    const Column head = -misalignment(job_.x + start_) & (width - 1);
    const Column whole = max(count() - head, Column{0}) & -width;
    if (!has_row()) return count();
    return index < head ? index : index + whole;
  }

  __device__ void load_edge(Column index) {
    const Column col = edge_col(index);
    if (col >= count()) return;
    edge_ = job_.x[start_ + col];
#pragma unroll
    for (int v = 0; v < vectors; ++v) edge_columns_[v] = vector(v)[col];
  }

  template <typename Result>
  __device__ void write_edges(const Result& result) {
    if constexpr (!loads_early) load_edge(team_.member());
#pragma unroll 1
    for (Column index = team_.member(); edge_col(index) < count();) {
      const float edge = static_cast<float>(edge_) - center_.value;
      job_.y[start_ + edge_col(index)] =
          static_cast<T>(result(edge, edge_columns_[0], edge_columns_[1]));
      load_edge(index += team_.size());
    }
  }

  const RowJob<T>& job_;
  TeamFor<T, Kind> team_;
  std::uint64_t start_;  // of the row, in the matrix
  Tile held_;
  Center center_;
  ColumnPack<T, Aligned> requested_[ahead + 1][2];
  T edge_{};
  T edge_columns_[2]{};
};

template <typename Operation, typename T, TeamKind Kind, int Items, bool Aligned>
__global__ void __launch_bounds__(widest_row_block)
    tuned_rows(const __grid_constant__ RowJob<T> job) {
  TunedRow<Operation, T, Kind, Items, Aligned> row(job);
  Operation::run(row);
}

}  // namespace warpgauge
