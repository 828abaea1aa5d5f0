// A thread's part of a row, in registers: `Items` aligned packs, evenly spaced.
//
// A row that is not `Aligned` starts inside a pack, or ends inside one. Those two packs are read
// element by element, and all the others whole. Columns count modulo the padded width, as the order
// of additions allows, so the places before the row's start hold what would not fit behind its end.
#pragma once

#include "common/row/packs.cuh"

namespace warpgauge {

// What is subtracted from each element. The compiler knows whether it is set.
struct Center {
  bool is_set = false;
  float value = 0;
};

template <typename T, int Items, bool Aligned, typename Column>
class RowTile {
 public:
  static constexpr int width = Pack<T>::width;

  // `pack` is the index of the first, and `step` the distance between them. `cols` is negative for
  // a team that has no row.
  __device__ RowTile(const T* row, Column cols, Column pack, Column step, T padding)
      : first_(pack * width - (Aligned ? 0 : misalignment(row))), step_(step * width), cols_(cols) {
    Pack<T> blank;
#pragma unroll
    for (T& element : blank.elements) element = padding;
#pragma unroll
    for (int item = 0; item < Items; ++item)
      packs_[item] = same_bits<uint4>(load_if(is_whole(item), as_packs(at(row, item)), blank));
    if constexpr (!Aligned) {
      if (first_ < 0) packs_[0] = gather(row, first_, padding);
      // The pack that the row ends in, if it is one of this thread's.
      const Column last = cols_ - ((cols_ - first_) & (width - 1));
      if (last >= 0 && last < cols_ && ((last - first_) & (step_ - 1)) == 0) {
        const uint4 tail = gather(row, last, padding);
#pragma unroll
        for (int item = 0; item < Items; ++item) {
          if (col(item) == last) packs_[item] = tail;
        }
      }
    }
  }

  // For each place in a pack.
  template <typename Term>
  __device__ WidePack<T> sums(const Term& term, const Center& center = {}) const {
    return fold_items<Items>(term, center, 0, 1);
  }

  __device__ float largest() const {
    if constexpr (sizeof(T) == 2) {
      auto most = same_bits<Pack<PairOf<T>>>(packs_[0]).elements[0];
#pragma unroll
      for (const uint4& pack : packs_) {
#pragma unroll
        for (const auto& pair : same_bits<Pack<PairOf<T>>>(pack).elements)
          most = __hmax2(most, pair);
      }
      return fmaxf(__low2float(most), __high2float(most));
    } else {
      float most = __uint_as_float(packs_[0].x);
#pragma unroll
      for (const uint4& pack : packs_) {
#pragma unroll
        for (const float element : same_bits<Pack<T>>(pack).elements) most = fmaxf(most, element);
      }
      return most;
    }
  }

  // Nothing is subtracted from an aligned pack of padding. `whole` saves that test, but only where
  // the compiler does not keep the differences from the pass before.
  __device__ WidePack<T> values(int item, const Center& center, bool whole = false) const {
    WidePack<T> wide = widen(same_bits<Pack<T>>(packs_[item]));
    const float subtracted =
        !Aligned || (whole && Items * width > 32) || is_whole(item) ? center.value : 0;
#pragma unroll
    for (int e = 0; e < width && center.is_set; ++e) wide.elements[e] -= subtracted;
    return wide;
  }

  template <typename Element>
  __device__ Element* at(Element* row, int item) const {
    Element* address = row + first_;
    // A step is one instruction. Seeing through them, the compiler would make each address anew.
#pragma unroll
    for (int i = 0; i < item; ++i) {
      address += static_cast<std::make_unsigned_t<Column>>(step_);
      asm("" : "+l"(address));
    }
    __builtin_assume(__isGlobal(address));
    return address;
  }

  __device__ bool is_whole(int item) const {
    if constexpr (Aligned) return col(item) < cols_;
    return (item > 0 || first_ >= 0) && col(item) + width <= cols_;
  }

  // The compiler would keep each element's f32 value from one pass to the next, in twice the
  // registers. It does not know that `zero` is zero, and so converts the packs again. The later
  // packs are behind branches, which have the same effect.
  __device__ void forget_conversions(unsigned zero) {
#pragma unroll
    for (int item = 0; item <= Items / 2 && Items * width > 32; ++item) {
      auto words = same_bits<Pack<unsigned>>(packs_[item]);
#pragma unroll
      for (unsigned& word : words.elements) word += zero;
      packs_[item] = same_bits<uint4>(words);
    }
  }

 private:
  __device__ Column col(int item) const { return first_ + item * step_; }
  __device__ Column wrapped(Column col) const { return col & (step_ * Items - 1); }

  __device__ uint4 gather(const T* row, Column first, T padding) const {
    Pack<T> pack;
#pragma unroll
    for (int e = 0; e < width; ++e)
      pack.elements[e] = wrapped(first + e) < cols_ ? row[wrapped(first + e)] : padding;
    return same_bits<uint4>(pack);
  }

  // A bit for each place of a pack that holds an element.
  __device__ unsigned places_in_use(int item) const {
    const auto below = [&](Column first) {
      return (1U << max(Column{0}, min(cols_ - first, Column{width}))) - 1;
    };
    if (item > 0 || first_ >= 0) return below(col(item));
    const unsigned before_start = (1U << -first_) - 1;
    return (below(first_) & ~before_start) | (below(wrapped(first_)) & before_start);
  }

  template <int Count, typename Term>
  __device__ WidePack<T> fold_items(const Term& term, const Center& center, int item,
                                    int step) const {
    WidePack<T> sums;
    if constexpr (Count == 1) {
      sums = values(item, center);
#pragma unroll
      for (auto& element : sums.elements) element = term(element);
      if (!Aligned && center.is_set) {
        const unsigned places = places_in_use(item);
#pragma unroll
        for (int e = 0; e < width; ++e) {
          if ((places >> e & 1U) == 0) sums.elements[e] = 0;
        }
      }
    } else {
      sums = fold_items<Count / 2>(term, center, item, 2 * step);
      // Up to half of the packs are only padding, which is skipped.
      if (Items > 2 && item + step > Items / 2 && col(item + step) >= cols_) return sums;
      const WidePack<T> odd = fold_items<Count / 2>(term, center, item + step, 2 * step);
#pragma unroll
      for (int e = 0; e < width; ++e) sums.elements[e] += odd.elements[e];
    }
    return sums;
  }

  Column first_;
  Column step_;
  Column cols_;
  // As words: across a branch, the compiler would give each 16-bit element a register of its own.
  uint4 packs_[Items];
};

}  // namespace warpgauge
