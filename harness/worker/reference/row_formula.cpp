#include "worker/reference/row_formula.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "warpgauge/rows.hpp"
#include "worker/reference/bounded.hpp"
#include "worker/reference/row_inputs.hpp"

namespace warpgauge::rowwise {

// Values are worked out a column at a time, when they are asked for, so a row of any width takes no
// memory.
struct Values::Node {
  using Compute = std::function<Bounded(const Arithmetic&, std::uint64_t col)>;

  bool is_single = false;
  Compute compute;
  std::uint64_t last_col = UINT64_MAX;
  Bounded last{};

  const Bounded& at(const Arithmetic& arithmetic, std::uint64_t col) {
    if (is_single) col = 0;
    if (col != last_col) last = compute(arithmetic, col);
    last_col = col;
    return last;
  }
};

namespace {

Values values_from(bool is_single, Values::Node::Compute compute) {
  return Values(std::make_shared<Values::Node>(Values::Node{is_single, std::move(compute)}));
}

// With `may_be_stored`, a kernel may round each column's result to the storage type.
template <typename Function>
Values by_column(const Values& left, const Values& right, bool may_be_stored, Function function) {
  const bool is_single = left.node->is_single && right.node->is_single;
  return values_from(is_single, [=](const Arithmetic& arithmetic, std::uint64_t col) {
    // A copy, since a reduction on the right moves the left on to other columns.
    const Bounded first = left.node->at(arithmetic, col);
    Bounded result = std::invoke(function, arithmetic, first, right.node->at(arithmetic, col));
    if (may_be_stored && !is_single && std::isfinite(result.most()))
      result.stored = std::max(result.stored, result.most());
    return result;
  });
}

template <typename Function>
Values by_column(const Values& values, bool may_be_stored, Function function) {
  return by_column(values, values, may_be_stored,
                   [=](const Arithmetic& arithmetic, const Bounded& number, const Bounded&) {
                     return std::invoke(function, arithmetic, number);
                   });
}

Values over_row(const Values& values, Bounded (Arithmetic::*reduce)(const BoundedRow&) const) {
  return values_from(true, [=](const Arithmetic& arithmetic, std::uint64_t /*col*/) {
    return (arithmetic.*
            reduce)([&](std::uint64_t col) { return values.node->at(arithmetic, col); });
  });
}

}  // namespace

Values::Values(double constant)
    : Values(values_from(true, [=](const Arithmetic& arithmetic, std::uint64_t /*col*/) {
        return arithmetic.constant(constant);
      })) {}

// Taking a row's maximum or mean off its elements is done in the compute type.
Values operator+(const Values& left, const Values& right) {
  return by_column(left, right, !left.node->is_single && !right.node->is_single, &Arithmetic::add);
}

Values operator-(const Values& values) {
  return by_column(values, false, [](auto&, const Bounded& number) { return negated(number); });
}

Values operator-(const Values& left, const Values& right) { return left + -right; }

Values operator*(const Values& left, const Values& right) {
  if (left.node == right.node) return square(left);
  return by_column(left, right, true, &Arithmetic::multiply);
}

Values operator/(const Values& left, const Values& right) {
  return by_column(left, right, true, &Arithmetic::divide);
}

Values max(const Values& left, const Values& right) {
  return by_column(left, right, false, [](auto&, const Bounded& one, const Bounded& other) {
    return larger(one, other);
  });
}

Values min(const Values& left, const Values& right) { return -max(-left, -right); }

Values abs(const Values& values) {
  return by_column(values, false, [](auto&, const Bounded& number) { return magnitude(number); });
}

Values square(const Values& values) {
  return by_column(values, true, [](const Arithmetic& arithmetic, const Bounded& number) {
    const Bounded size = magnitude(number);
    Bounded result = arithmetic.multiply(size, size);
    result.stored *= 2;  // one rounding moves both factors
    return result;
  });
}

Values sqrt(const Values& values) { return by_column(values, true, &Arithmetic::sqrt); }
Values exp(const Values& values) { return by_column(values, true, &Arithmetic::exp); }
Values log(const Values& values) { return by_column(values, true, &Arithmetic::log); }

Values rounded(const Values& values) {
  return by_column(values, false, [](const Arithmetic& arithmetic, Bounded number) {
    const Type type = arithmetic.element();
    if (is_integer(type) || !std::isfinite(number.most())) return number;
    const double error =
        relative_bound(type, 2) * std::max({number.stored, number.most(), least_normal(type)});
    return Bounded{number.value, number.low - error, number.high + error};
  });
}

Values sum(const Values& values) { return over_row(values, &Arithmetic::sum); }
Values mean(const Values& values) { return over_row(values, &Arithmetic::mean); }
Values max(const Values& values) { return over_row(values, &Arithmetic::largest); }
Values min(const Values& values) { return -max(-values); }

}  // namespace warpgauge::rowwise

namespace warpgauge {
namespace {

// From the range of a value in the compute type to that of what is stored.
class Storage {
 public:
  Storage(Type type, bool correctly_rounded) : type_(type), correctly_rounded_(correctly_rounded) {
    if (is_integer(type)) return;
    relative_ = relative_bound(type, most_roundings);
    most_ = most_finite(type);
    // A few of f16's subnormal steps. In the wider types, subnormals may be flushed to zero.
    floor_ = std::max(least_normal(type) * 2 * relative_, least_normal(accumulator_type(type)));
  }

  [[nodiscard]] Allowed allowed(Bounded number) const {
    if (number.is_unknown()) return {};
    if (correctly_rounded_) number = Bounded::exactly(number.value);
    if (is_integer(type_)) return whole(number);
    if (!std::isfinite(number.value) || (number.low == number.high && number.stored == 0)) {
      const auto nearest = value_of<double>(type_, bits_of(type_, number.value));
      return {nearest, nearest, nearest};
    }
    const double error = relative_ * std::max(number.stored, number.most()) + floor_;
    if (number.most() + error > most_) return {};
    return {number.value, number.low - error, number.high + error};
  }

 private:
  static constexpr double most_roundings = 4;

  // Either neighbour, where the range spans a rounding boundary. What does not fit is not judged.
  [[nodiscard]] Allowed whole(const Bounded& number) const {
    const double room = std::exp2(traits_of(type_).precision_bits);
    const Allowed range{std::rint(number.value), std::ceil(number.low - 0.5),
                        std::floor(number.high + 0.5)};
    return range.value >= -room && range.value < room ? range : Allowed{};
  }

  Type type_;
  bool correctly_rounded_;
  double relative_ = 0;
  double most_ = 0;
  double floor_ = 0;
};

class CheckedRow final : public rowwise::Row {
 public:
  CheckedRow(const RowJob& job, std::uint64_t id, std::span<const std::span<Allowed>> outputs)
      : job_(job), id_(id), outputs_(outputs) {}

  rowwise::Values operator[](std::string_view name) const override {
    for (const general::Scalar& scalar : job_.operation.scalars) {
      if (scalar.name == name) return scalar.value;
    }
    const std::size_t index = index_of(name, "input or scalar");
    if (!job_.shapes[index].is_read())
      throw std::invalid_argument(fmt::format("the buffer '{}' is only an output", name));
    const FillPattern& content = job_.inputs[index];
    const auto length = job_.shapes[index].buffer->length;
    const std::uint64_t row = length == rowwise::per_column ? 0 : id_;
    return rowwise::values_from(
        length == rowwise::per_row, [&content, row](auto&, std::uint64_t col) {
          return Bounded::exactly(value_of<double>(content.type, row_bits(content, row, col)));
        });
  }

  void expect(std::string_view name, const rowwise::Values& values) override {
    const std::size_t index = index_of(name, "output");
    const ArrayShape& shape = job_.shapes[index];
    if (!shape.is_written())
      throw std::invalid_argument(fmt::format("the buffer '{}' is only an input", name));
    if (shape.buffer->length == rowwise::per_row && !values.node->is_single)
      throw std::invalid_argument(
          fmt::format("'{}' has one value a row, and is given one for each column", name));
    const Storage storage(shape.type, job_.claim.correctly_rounded);
    for (std::uint64_t col = 0; col < outputs_[index].size(); ++col)
      outputs_[index][col] = storage.allowed(values.node->at(arithmetic_, col));
    stated_[index] = true;
  }

  void require_complete() const {
    for (std::size_t index = 0; index < job_.shapes.size(); ++index) {
      if (job_.shapes[index].is_written() && !stated_[index])
        throw std::logic_error(
            fmt::format("it expects nothing of '{}'", job_.shapes[index].buffer->name));
    }
  }

 private:
  [[nodiscard]] std::size_t index_of(std::string_view name, const char* kind) const {
    return &general::named(job_.operation.buffers, name, kind) - job_.operation.buffers.data();
  }

  const RowJob& job_;
  std::uint64_t id_;
  std::span<const std::span<Allowed>> outputs_;
  std::array<bool, general::max_buffers> stated_{};
  Arithmetic arithmetic_{job_.element, job_.cols, job_.claim.depth, job_.is_ordinary};
};

}  // namespace

void allow_row(const RowJob& job, std::uint64_t id, std::span<const std::span<Allowed>> outputs) {
  CheckedRow row(job, id, outputs);
  job.operation.row(row);
  row.require_complete();
}

}  // namespace warpgauge
