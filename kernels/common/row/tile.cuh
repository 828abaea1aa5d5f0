// A thread's part of a row, in registers: `Items` aligned packs, evenly spaced.
//
// A row that is not `Aligned` starts inside a pack, or ends inside one. Those two packs move element
// by element, and all the others whole. Columns count modulo the padded width, as the order of
// additions allows, so the places before the row's start hold what would not fit behind its end.
#pragma once

#include "common/row/team.cuh"

namespace warpgauge {

template <typename T>
using WidePack = Pack<Accumulator<T>, Pack<T>::width>;

template <typename T>
__device__ WidePack<T> widen(const Pack<T>& pack) {
  WidePack<T> wide;
#pragma unroll
  for (int e = 0; e < Pack<T>::width; ++e) {
    if constexpr (std::is_same_v<T, __nv_bfloat16>) {
      // One instruction an element, where the conversion takes two for the odd ones.
      const unsigned pair = same_bits<Pack<unsigned>>(pack).elements[e / 2];
      wide.elements[e] = __uint_as_float(e % 2 == 0 ? pair << 16U : pair & 0xffff0000U);
    } else {
      wide.elements[e] = static_cast<Accumulator<T>>(pack.elements[e]);
    }
  }
  return wide;
}

// 16-bit elements are rounded and compared two at a time.
template <typename T>
using PairOf = std::conditional_t<std::is_same_v<T, __half>, __half2, __nv_bfloat162>;

template <typename T>
__device__ Pack<T> narrow(const WidePack<T>& wide) {
  if constexpr (sizeof(T) == 2) {
    Pack<PairOf<T>> pairs;
#pragma unroll
    for (int p = 0; p < 4; ++p) {
      const float2 pair{wide.elements[2 * p], wide.elements[2 * p + 1]};
      if constexpr (std::is_same_v<T, __half>) {
        pairs.elements[p] = __float22half2_rn(pair);
      } else {
        pairs.elements[p] = __float22bfloat162_rn(pair);
      }
    }
    return same_bits<Pack<T>>(pairs);
  } else {
    return wide;
  }
}

template <typename Column>
struct RowWidth {
  Column cols;    // negative for a team that has no row
  Column padded;  // a power of two

  __device__ Column wrapped(Column col) const { return col & (padded - 1); }
};

// Not inlined, to keep them out of the way of the whole packs.
template <typename T, typename Column>
__device__ __noinline__ uint4 gather(const T* row, Column col, RowWidth<Column> width, T padding) {
  Pack<T> pack;
#pragma unroll
  for (int e = 0; e < Pack<T>::width; ++e)
    pack.elements[e] = width.wrapped(col + e) < width.cols ? row[width.wrapped(col + e)] : padding;
  return same_bits<uint4>(pack);
}

template <typename T, typename Column>
__device__ __noinline__ void scatter(T* row, Column col, RowWidth<Column> width, uint4 bits) {
#pragma unroll
  for (int e = 0; e < Pack<T>::width; ++e) {
    if (width.wrapped(col + e) < width.cols)
      row[width.wrapped(col + e)] = same_bits<Pack<T>>(bits).elements[e];
  }
}

template <typename T, int Items, bool Aligned, typename Column>
class RowTile {
 public:
  static constexpr int width = Pack<T>::width;

  // `pack` is the index of the first, and `step` the distance between them.
  __device__ RowTile(const T* row, Column cols, Column pack, Column step, T padding)
      : first_(pack * width - (Aligned ? 0 : misalignment(row))),
        step_(step * width),
        width_{cols, step_ * Items} {
    Pack<T> blank;
#pragma unroll
    for (T& element : blank.elements) element = padding;
#pragma unroll
    for (int item = 0; item < Items; ++item)
      packs_[item] = LOADX(is_whole(item), as_packs(row + first_ + item * step_), blank);
#pragma unroll
    for (int item = 0; item < Items && !Aligned; ++item) {
      if (!is_whole(item) && is_in_row(item))
        packs_[item] = same_bits<Pack<T>>(gather(row, col(item), width_, padding));
    }
  }

  // For each place in a pack. `Masked` is for a term that is not zero on the padding.
  template <bool Masked, typename Term>
  __device__ WidePack<T> sums(const Term& term) const {
    return fold_items<Masked, Items>(term, 0, 1);
  }

  __device__ float largest() const {
    if constexpr (sizeof(T) == 2) {
      auto most = same_bits<Pack<PairOf<T>>>(packs_[0]).elements[0];
#pragma unroll
      for (const Pack<T>& pack : packs_) {
#pragma unroll
        for (const auto pair : same_bits<Pack<PairOf<T>>>(pack).elements) most = __hmax2(most, pair);
      }
      return fmaxf(__low2float(most), __high2float(most));
    } else {
      float most = packs_[0].elements[0];
#pragma unroll
      for (const Pack<T>& pack : packs_) {
#pragma unroll
        for (const float element : pack.elements) most = fmaxf(most, element);
      }
      return most;
    }
  }

  // What a vector with a value for each column has for one pack. `request` starts the loads.
  using Request = std::conditional_t<Aligned, Pack<T>, ShiftedPack<T>>;

  __device__ Request request(const T* vector, int item) const {
    if constexpr (Aligned) {
      return load_if(is_whole(item), as_packs(vector + first_ + item * step_));
    } else {
      return {has_whole_packs(vector, item), vector + col(item), misalignment(vector + first_)};
    }
  }

  __device__ WidePack<T> receive(const Request& request, const T* vector, int item) const {
    if constexpr (Aligned) {
      return widen(request);
    } else {
      Pack<T> pack = request.shifted(misalignment(vector + first_));
      if (!has_whole_packs(vector, item) && is_in_row(item))
        pack = same_bits<Pack<T>>(gather(vector, col(item), width_, T{}));
      return widen(pack);
    }
  }

  __device__ WidePack<T> operator[](int item) const { return widen(packs_[item]); }

  __device__ void store_at(T* row, int item, const WidePack<T>& values) const {
    const Pack<T> pack = narrow<T>(values);
    if (is_whole(item) && (Aligned || misalignment(row + first_) == 0)) {
      store(as_packs(row + first_ + item * step_), pack);
    } else if (!Aligned && is_in_row(item)) {
      scatter(row, col(item), width_, same_bits<uint4>(pack));
    }
  }

  // The compiler would keep each element's f32 value from one pass to the next, in twice the
  // registers. It does not know that `zero` is zero, and so converts the packs again.
  __device__ void forget_conversions(unsigned zero) {
#pragma unroll
    for (int item = 0; item < Items && sizeof(T) == 2 && Items * width > KEEP; ++item) {
      auto words = same_bits<Pack<unsigned>>(packs_[item]);
#pragma unroll
      for (unsigned& word : words.elements) word += zero;
      packs_[item] = same_bits<Pack<T>>(words);
    }
  }

 private:
  __device__ Column col(int item) const { return first_ + item * step_; }
  __device__ bool is_in_row(int item) const { return col(item) < width_.cols; }
  __device__ bool is_whole(int item) const {
    if constexpr (Aligned) return is_in_row(item);
    return (item > 0 || first_ >= 0) && col(item) + width <= width_.cols;
  }

  __device__ bool has_whole_packs(const T* vector, int item) const {
    const int shift = misalignment(vector + first_);
    return col(item) >= shift && col(item) + (shift == 0 ? width : 2 * width - shift) <= width_.cols;
  }

  template <bool Masked, int Count, typename Term>
  __device__ WidePack<T> fold_items(const Term& term, int item, int step) const {
    WidePack<T> sums;
    if constexpr (Count == 1) {
      sums = widen(packs_[item]);
#pragma unroll
      for (int e = 0; e < width; ++e) {
        const bool counts = Aligned ? is_whole(item) : width_.wrapped(col(item) + e) < width_.cols;
        sums.elements[e] = !Masked || counts ? term(sums.elements[e]) : 0;
      }
    } else {
      sums = fold_items<Masked, Count / 2>(term, item, 2 * step);
      const WidePack<T> odd = fold_items<Masked, Count / 2>(term, item + step, 2 * step);
#pragma unroll
      for (int e = 0; e < width; ++e) sums.elements[e] += odd.elements[e];
    }
    return sums;
  }

  Column first_;
  Column step_;
  RowWidth<Column> width_;
  Pack<T> packs_[Items];
};

}  // namespace warpgauge
