// The general form of an operation: named buffers, and a reference over whole arrays.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>
#include <warpgauge/kernel.hpp>

namespace warpgauge {

// Wider than every result type: it holds any 64-bit integer, and 11 more bits than a double.
using Exact = long double;

namespace general {

inline constexpr std::size_t max_buffers = 8;

struct Buffer {
  const char* name = "";
  Role role = Role::input;
  std::uint64_t (*length)(const Problem&) = nullptr;  // the problem's size by default
  Type (*type)(Type element) = nullptr;               // the case's type by default
  // An input of your own: element `i`, given the value that it would have had.
  double (*value)(const Problem&, std::uint64_t i, double usual) = nullptr;
};

// For a buffer's length, and for its type beside `accumulator_type`.
inline std::uint64_t one(const Problem& /*problem*/) { return 1; }
template <Type Fixed>
Type always(Type /*element*/) {
  return Fixed;
}

// Each value gives a case of its own, unless `--axes` gives others.
struct Axis {
  const char* name = "";
  std::vector<std::uint64_t> values;
};

// A total that knows how far a kernel's may be from it, in whatever order that adds.
class Sum {
 public:
  Sum& operator+=(Exact term) {
    const Exact next = high_ + term;
    if (std::isfinite(next))
      low_ += std::fabs(high_) >= std::fabs(term) ? (high_ - next) + term : (term - next) + high_;
    high_ = next;
    magnitude_ += std::fabs(term);
    terms_ += term != 0 ? 1 : 0;
    // Adding this rounds to a whole number, several times as fast as std::trunc.
    constexpr Exact coarse = 1 / std::numeric_limits<Exact>::epsilon();
    const Exact size = std::fabs(term);
    whole_ = whole_ && (size >= coarse || size + coarse - coarse == size);
    return *this;
  }
  Sum operator+(Exact term) const { return Sum(*this) += term; }

  // For a formula to go on with. What it then expects with no tolerance gets this sum's error too.
  [[nodiscard]] Exact value() const {
    last_used() = *this;
    return unrounded();
  }
  static Sum& last_used() {
    thread_local Sum sum;
    return sum;
  }

  // Where the total lies between two values of Exact, the one whose last bit is set. Rounding that
  // to a double gives what rounding the total itself would.
  [[nodiscard]] Exact unrounded() const {
    const Exact total = high_ + low_;
    const Exact rest = (high_ - total) + low_;
    if (rest == 0 || !std::isfinite(total)) return total;
    const Exact other = std::nextafter(total, rest * std::numeric_limits<Exact>::infinity());
    const Exact even = (total + other) / 2;  // a tie, which rounds to the even one
    return even == total ? other : total;
  }
  [[nodiscard]] Exact magnitude() const { return magnitude_; }  // the sum of the terms' sizes
  [[nodiscard]] std::uint64_t terms() const { return terms_; }  // that are not zero
  [[nodiscard]] bool is_whole() const { return whole_; }        // every term is an integer

 private:
  Exact high_ = 0;
  Exact low_ = 0;
  Exact magnitude_ = 0;
  std::uint64_t terms_ = 0;
  bool whole_ = true;
};

// A buffer as it was before the launch.
class Input {
 public:
  virtual ~Input() = default;
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  virtual Exact operator[](std::uint64_t i) const = 0;
};

// A buffer after the launch. The reference states each element; one of a buffer that is both read
// and written must otherwise be unchanged.
class Output {
 public:
  virtual ~Output() = default;
  [[nodiscard]] virtual std::uint64_t size() const = 0;

  // State the value unrounded. It may be off by the operation's `roundings`, and by `tolerance`
  // besides, before it is rounded to the buffer's type.
  virtual void expect(std::uint64_t i, Exact value, Exact tolerance) = 0;
  void expect(std::uint64_t i, Exact value) { expect(i, value, 0); }
  virtual void expect(std::uint64_t i, const Sum& sum) = 0;

  // The error that the sum can have in this buffer's type.
  [[nodiscard]] virtual Exact tolerance(const Sum& sum) const = 0;
};

// What a reference is given.
class Arrays {
 public:
  virtual ~Arrays() = default;
  [[nodiscard]] virtual const Problem& problem() const = 0;
  [[nodiscard]] virtual double scalar(std::string_view name) const = 0;
  [[nodiscard]] virtual const Input& input(std::string_view name) const = 0;
  virtual Output& output(std::string_view name) = 0;
  // Calls `task` for each index below `count`, on several threads. A task may read inputs only.
  virtual void in_parallel(std::size_t count,
                           const std::function<void(std::size_t)>& task) const = 0;
};

}  // namespace general
}  // namespace warpgauge
