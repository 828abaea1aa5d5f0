// A row as the tuned softmax and norms see it: something to sum over, and then to map to its
// result. An operation is a struct with
//
//   padding   a value that adds nothing to its first reduction
//   vectors   how many of `weight` and `bias` it reads
//   run(row)  its formula
//
// A formula spells out each rounding with __fmul_rn and fmaf. The compiler would otherwise be free
// to fuse a product into a sum in one launch shape and not in another.
#pragma once

#ifndef KEEP
#define KEEP 32
#endif
#ifndef EARLY
#define EARLY 2
#endif
#ifndef AHEAD
#define AHEAD (Items <= 2 ? 2 : 3 - vectors)
#endif
#ifndef REGS
#define REGS __launch_bounds__(1024)
#endif
#ifndef SKIP
#define SKIP(i) (Items > 2 && (i) > Items / 2)
#endif
#ifndef LATE
#define LATE false
#endif
#ifndef FORGET
#define FORGET Items
#endif
#ifndef PREFETCH
#define PREFETCH false
#endif
#include "common/early_launch.cuh"
#include "common/row/tile.cuh"
#include "common/row_call.hpp"

namespace warpgauge {

// What a block or a cluster needs lies in one line of the constant cache.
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

  RowJob(const RowCall<T>& matrix, const TeamBits& team)
      : x(matrix.x),
        weight(matrix.weight),
        bias(matrix.bias),
        y(matrix.y),
        bits(team),
        held_cols(static_cast<int>(matrix.cols)),
        eps(matrix.eps),
        per_column(1 / static_cast<float>(matrix.cols)),
        rows(matrix.rows),
        cols(matrix.cols) {}
};

template <typename T, TeamKind Kind>
using TeamFor = std::conditional_t<
    Kind == TeamKind::lanes, LaneTeam<Accumulator<T>, Pack<T>::width>,
    BlockTeam<Accumulator<T>, Pack<T>::width, Kind == TeamKind::cluster || Kind == TeamKind::rereading_cluster>>;

template <typename Operation, typename T, TeamKind Kind, int Items, bool Aligned>
class Row {
 public:
  __device__ explicit Row(const RowJob<T>& job)
      : job_(job), team_(job.bits, Operation::padding != 0), start_(start()), held_(tile(0)) {
    // A few rows would otherwise wait for memory a second time, after their sums.
    if constexpr (requests_early) request_first(held_);
    if constexpr (PREFETCH && !requests_early && !rereads) {
#pragma unroll
      for (int i = 0; i < Items * vectors; ++i) {
        if (held_.is_whole(i % Items))
          asm volatile("prefetch.global.L1 [%0];" ::"l"(held_.at(vector(i / Items), i % Items)));
      }
    }
    if constexpr (!Aligned && Items <= 2) load_edge(team_.member());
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

  // `Masked` is for a term that is not zero on the padding.
  template <bool Masked = false, typename Term>
  __device__ float sum(const Term& term) {
    WidePack<T> sums = held_.template sums<Masked>(term);
    if constexpr (rereads) {
      // Tiles in bit-reversed order fold as a binary counter carries.
      WidePack<T> waiting[32];
#pragma unroll 1
      for (unsigned count = 1; count < tiles(); ++count) {
        waiting[__ffs(count) - 1] = sums;
        sums = tile(__brev(count) >> (32 - job_.bits.tiles)).template sums<Masked>(term);
#pragma unroll 1
        for (unsigned level = 0; (count >> level & 1U) != 0; ++level) {
#pragma unroll
          for (int e = 0; e < Tile::width; ++e) sums.elements[e] += waiting[level].elements[e];
        }
      }
    }
    const float total = team_.sum(sums);
    if constexpr (!rereads) held_.forget_conversions(__float_as_uint(total) & job_.bits.tiles);
    return total;
  }

  // `result` takes an element, its weight and its bias.
  template <typename Result>
  __device__ void write(const Result& result) {
#pragma unroll 1
    for (unsigned t = 1;; ++t) {
      write(held_, result);
      if (t == tiles()) break;
      held_ = tile(t);
    }
    if constexpr (!Aligned) write_edges(result);
  }

 private:
  static constexpr bool rereads = Kind == TeamKind::rereading_block || Kind == TeamKind::rereading_cluster;
  using Column = std::conditional_t<rereads, std::int64_t, int>;
  using Tile = RowTile<T, Items, Aligned, Column>;
  using Request = std::conditional_t<Aligned, uint4, LoosePack<T>>;
  static constexpr int vectors = Operation::vectors;
  static constexpr bool requests_early = Items <= EARLY && !rereads;
  // The packs whose weights are on their way at once: as many as fit in 16 registers.
  static constexpr int ahead = vectors == 0 ? 0 : AHEAD;

  __device__ std::uint64_t start() const {
    const std::uint64_t first = team_.row() * count();
    wait_for_earlier_kernels();
    return first;
  }

  __device__ Column count() const { return rereads ? job_.cols : job_.held_cols; }
  __device__ bool has_row() const { return Kind != TeamKind::lanes || team_.row() < job_.rows; }
  __device__ unsigned tiles() const { return rereads ? 1U << job_.bits.tiles : 1; }

  __device__ Tile tile(unsigned index) const {
    const Column size = team_.size();
    return {job_.x + start_, has_row() ? count() : -Tile::width,
            static_cast<Column>(index * size + team_.member()), static_cast<Column>(size * tiles()),
            static_cast<T>(Operation::padding)};
  }

  __device__ const T* vector(int index) const {
    return index == 0 ? job_.weight : job_.bias;
  }

  __device__ void request(const Tile& tile, int item) {
    if (item >= Items) return;
#pragma unroll
    for (int v = 0; v < vectors; ++v) {
      const T* const address = tile.at(vector(v), item);
      if constexpr (Aligned) {
        if (tile.is_whole(item)) requests_[item][v] = *reinterpret_cast<const uint4*>(address);
      } else {
        if (tile.is_whole(item)) requests_[item][v] = LoosePack<T>(address);
      }
    }
  }

  __device__ void request_first(const Tile& tile) {
#pragma unroll
    for (int item = 0; item < ahead; ++item) request(tile, item);
  }

  template <typename Result>
  __device__ void write(const Tile& tile, const Result& result) {
    if constexpr (!requests_early) request_first(tile);
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (LATE) request(tile, item + ahead);
      if (!tile.is_whole(item)) { if (!LATE && item == 0 && !Aligned) request(tile, item + ahead); continue; }
      WidePack<T> values = tile[item];
      WidePack<T> columns[2]{};
#pragma unroll
      for (int v = 0; v < vectors; ++v) {
        if constexpr (Aligned) {
          columns[v] = widen(same_bits<Pack<T>>(requests_[item][v]));
        } else {
          columns[v] = widen(requests_[item][v].pack(tile.at(vector(v), 0)));
        }
      }
#pragma unroll
      for (int e = 0; e < Tile::width; ++e)
        values.elements[e] = result(values.elements[e], columns[0].elements[e], columns[1].elements[e]);
      if (!LATE) request(tile, item + ahead);
      const Pack<T> pack = narrow<T>(values);
      T* const y = tile.at(job_.y + start_, item);
      if (Aligned || misalignment(tile.at(job_.y + start_, 0)) == 0) {
        store(as_packs(y), pack);
      } else {
#pragma unroll
        for (int e = 0; e < Tile::width; ++e) y[e] = pack.elements[e];
      }
    }
  }

  // The elements before the first whole pack, and then those after the last.
  __device__ Column edge_col(Column index) const {
    const Column head = -misalignment(job_.x + start_) & (Tile::width - 1);
    const Column whole = max(count() - head, Column{0}) & -Tile::width;
    return !has_row() ? count() : index < head ? index : index + whole;
  }

  __device__ void load_edge(Column index) {
    const Column col = edge_col(index);
    if (col >= count()) return;
    edge_[2] = job_.x[start_ + col];
#pragma unroll
    for (int v = 0; v < vectors; ++v) edge_[v] = vector(v)[col];
  }

  template <typename Result>
  __device__ void write_edges(const Result& result) {
    if constexpr (Items > 2) load_edge(team_.member());
#pragma unroll 1
    for (Column index = team_.member(); edge_col(index) < count();) {
      job_.y[start_ + edge_col(index)] = static_cast<T>(result(edge_[2], edge_[0], edge_[1]));
      load_edge(index += team_.size());
    }
  }

  const RowJob<T>& job_;
  TeamFor<T, Kind> team_;
  std::uint64_t start_;
  Tile held_;
  Request requests_[Items][2];
  T edge_[3]{};
};

template <typename Operation, typename T, TeamKind Kind, int Items, bool Aligned>
__global__ void REGS tuned_rows(const __grid_constant__ RowJob<T> job) {
  Row<Operation, T, Kind, Items, Aligned> row(job);
  Operation::run(row);
}

}  // namespace warpgauge
