// Softmax and the norms as people write them, rightly and wrongly, for the CPU and the GPU alike.
#pragma once

#include <cfloat>
#include <cmath>

#include "common/row_call.hpp"
#include "warpgauge/small_floats.hpp"

namespace warpgauge::testing {

enum class RowWay : std::uint8_t {
  // Right.
  two_pass,  // with the fast exp2 and a reciprocal
  online,
  scales_first,
  welford,
  rounds_before_the_weight,
  scales_and_shifts,
  // Wrong.
  all_zeros,
  no_maximum,
  maximum_from_zero,
  drops_the_last_term,
  online_from_infinity,
  no_eps,
  drops_the_tail,
  spills_into_the_next_row,
  sums_in_f16,
  sums_in_bf16,
  shifts_the_weight,
  textbook_variance,
  clamped_textbook_variance,
  padded_variance,
  unbiased_variance,
  no_bias,
  loses_a_warp,
  wraps_at_2_31,
  // Right, with unstable bits.
  other_block_from_256_rows,
  splits_by_the_rows,
  packs_when_aligned,
  adds_by_atomics,
};

inline RowWay row_way = RowWay::two_pass;  // of the next launch

struct Partial {
  float first = 0;
  float second = 0;
  float count = 0;
};

// A team's lanes each take every `lanes`th run of `run` elements.
struct Division {
  unsigned lanes = 256;
  std::uint64_t run = 1;
};

WARPGAUGE_HOST_DEVICE inline float fast_exp(float x) {
#ifdef __CUDA_ARCH__
  return __expf(x);
#else
  return std::exp2(x * 1.44269504F);
#endif
}

WARPGAUGE_HOST_DEVICE inline float fast_rsqrt(float x) {
#ifdef __CUDA_ARCH__
  return rsqrtf(x);
#else
  return 1 / std::sqrt(x);
#endif
}

// `Team` has `fold`, `each` and `atomic_sum`, and its two 16-bit types.
template <typename T, typename Team>
struct RowMutant {
  RowCall<T> row;
  RowWay way;
  Team team;

  template <typename Term>
  [[nodiscard]] WARPGAUGE_HOST_DEVICE float sum(std::uint64_t count, Term term) const {
    if (way == RowWay::adds_by_atomics) return team.atomic_sum(count, term);
    const auto step = [&](Partial own, std::uint64_t col) {
      if (way == RowWay::loses_a_warp && col % 256 >= 224) return own;
      own.first += term(col);
      if (way == RowWay::sums_in_f16) own.first = typename Team::F16(own.first);
      if (way == RowWay::sums_in_bf16) own.first = typename Team::Bf16(own.first);
      return own;
    };
    return team
        .fold(count, {}, step,
              [](Partial one, Partial other) { return Partial{one.first + other.first}; })
        .first;
  }

  WARPGAUGE_HOST_DEVICE void softmax() const {
    Partial found{way == RowWay::maximum_from_zero || way == RowWay::no_maximum ? 0 : -HUGE_VALF};
    if (way == RowWay::online || way == RowWay::online_from_infinity) {
      const auto join = [](Partial one, Partial other) {
        const float most = fmaxf(one.first, other.first);
        return Partial{most, one.second * fast_exp(one.first - most) +
                                 other.second * fast_exp(other.first - most)};
      };
      found = team.fold(
          row.cols, {way == RowWay::online ? -FLT_MAX : -HUGE_VALF},
          [&](Partial own, std::uint64_t col) {
            return join(own, {row[col], 1});
          },
          [&](Partial one, Partial other) { return other.second == 0 ? one : join(one, other); });
      return team.each(row.cols, [&](std::uint64_t col) {
        row.y[col] = T(fast_exp(row[col] - found.first) / found.second);
      });
    }
    const auto larger = [](Partial one, Partial other) {
      return Partial{fmaxf(one.first, other.first)};
    };
    if (way != RowWay::no_maximum)
      found = team.fold(
          row.cols, found, [&](Partial own, std::uint64_t col) { return larger(own, {row[col]}); },
          larger);
    const float shift = found.first * 1.44269504F;
    const auto power = [&](std::uint64_t col) {
      // The product is rounded by itself, as where a kernel keeps the scaled row.
      const volatile float scaled = row[col] * 1.44269504F;
      return exp2f(way == RowWay::scales_first ? scaled - shift
                                               : fmaf(row[col], 1.44269504F, -shift));
    };
    const float scale =
        1 / sum(row.cols - (way == RowWay::drops_the_last_term ? row.cols % 2 : 0), power);
    team.each(row.cols, [&](std::uint64_t col) {
      row.y[col] = T(way == RowWay::all_zeros ? 0 : power(col) * scale);
    });
  }

  WARPGAUGE_HOST_DEVICE void rmsnorm() const {
    std::uint64_t count = way == RowWay::drops_the_tail ? row.cols / 8 * 8 : row.cols;
    if (way == RowWay::spills_into_the_next_row) count += count % 2;
    const float squares = sum(count, [&](std::uint64_t col) { return row[col] * row[col]; });
    const float scale =
        fast_rsqrt(squares / static_cast<float>(row.cols) + (way == RowWay::no_eps ? 0 : row.eps));
    team.each(row.cols, [&](std::uint64_t col) {
      // Only the last column's weight is wrong.
      const std::uint64_t own =
          way == RowWay::shifts_the_weight && col + 1 == row.cols ? col - 1 : col;
      row.y[col] = T(static_cast<float>(T(row[col] * scale)) * static_cast<float>(row.weight[own]));
    });
  }

  // The mean, and the sum of the squares around it.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE Partial moments() const {
    const auto count = static_cast<float>(row.cols);
    if (way == RowWay::welford) {
      const auto step = [&](Partial own, std::uint64_t col) {
        const float gap = row[col] - own.first;
        const float mean = own.first + gap * (1 / (own.count + 1));
        return Partial{mean, own.second + gap * (row[col] - mean), own.count + 1};
      };
      return team.fold(row.cols, {}, step, [](Partial one, Partial other) {
        const float all = one.count + other.count;
        const float share = all > 0 ? 1 / all : 0;
        const float gap = other.first - one.first;
        return Partial{one.count * share * one.first + other.count * share * other.first,
                       one.second + other.second + gap * gap * one.count * other.count * share,
                       all};
      });
    }
    const float mean = sum(row.cols, [&](std::uint64_t col) { return row[col]; }) / count;
    if (way == RowWay::textbook_variance || way == RowWay::clamped_textbook_variance) {
      const float variance =
          sum(row.cols, [&](std::uint64_t col) { return row[col] * row[col]; }) / count -
          mean * mean;
      return {mean, count * (way == RowWay::textbook_variance ? variance : fmaxf(variance, 0))};
    }
    return {mean, sum(way == RowWay::padded_variance ? ceil_div(row.cols, 8) * 8 : row.cols,
                      [&](std::uint64_t col) {
                        const float gap = (col < row.cols ? row[col] : 0) - mean;
                        return gap * gap;
                      })};
  }

  WARPGAUGE_HOST_DEVICE void layernorm() const {
    const Partial found = moments();
    const auto count = static_cast<float>(row.cols - (way == RowWay::unbiased_variance ? 1 : 0));
    const float scale = fast_rsqrt(found.second / count + row.eps);
    team.each(row.cols, [&](std::uint64_t col) {
      const float normal = way == RowWay::scales_and_shifts
                               ? row[col] * scale + -found.first * scale
                               : (row[col] - found.first) * scale;
      row.y[col] = T(normal * static_cast<float>(row.weight[col]) +
                     (way == RowWay::no_bias ? 0 : static_cast<float>(row.bias[col])));
    });
  }

  WARPGAUGE_HOST_DEVICE void run() const {
    if (row.weight == nullptr) return softmax();
    row.bias == nullptr ? rmsnorm() : layernorm();
  }
};

template <typename T>
WARPGAUGE_HOST_DEVICE RowCall<T> row_for(const RowCall<T>& matrix, std::uint64_t index,
                                         RowWay way) {
  const bool wraps = way == RowWay::wraps_at_2_31 && index * matrix.cols >= 1ULL << 31U;
  return matrix.row(wraps ? 0 : index);
}

template <typename T>
Division division_for(const RowCall<T>& matrix, unsigned lanes) {
  if (row_way == RowWay::other_block_from_256_rows && matrix.rows < 256) return {4 * lanes};
  if (row_way == RowWay::splits_by_the_rows && matrix.rows < 12)
    return {lanes, ceil_div(matrix.cols, 4 * lanes)};
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(matrix.x) % 16 == 0;
  return {lanes, row_way == RowWay::packs_when_aligned && is_aligned ? 8U : 1U};
}

Kernel gpu_row_mutant(const std::string& op, Type type);

}  // namespace warpgauge::testing
