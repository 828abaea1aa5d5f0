// An operation: what every variant of it must compute, stated once for the CPU.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <warpgauge/general.hpp>
#include "warpgauge/types.hpp"

namespace warpgauge {

namespace rowwise {

class Row;

// The lengths of a row operation's buffers.
inline std::uint64_t per_row(const Problem& problem) { return problem.rows(); }
inline std::uint64_t per_column(const Problem& problem) { return problem.cols(); }
inline std::uint64_t per_cell(const Problem& problem) { return problem.rows() * problem.cols(); }

}  // namespace rowwise

enum class Form : std::uint8_t {
  elementwise,  // a vector of the element type: output[i] is term i
  sum,          // one value of the accumulator type: the sum of the terms
  fold,         // one value of the accumulator type: the terms joined by `combine`
};

struct Operation {
  std::string name;
  Form form = Form::elementwise;
  int inputs = 1;  // vectors of the case's size, at most 4

  // Term i, from element i of each input. It is called from several threads.
  Exact (*term)(const double* elements) = nullptr;
  Exact (*combine)(Exact left, Exact right) = nullptr;  // for a fold; associative

  // The most elements that a term multiplies together, which keeps integer inputs in range.
  int factors = 1;
  // How often a kernel may round while computing one term. With 0, an elementwise result or a
  // fold must be the correctly rounded one.
  int roundings = 0;
  // The size of the values that those roundings act on, where a term can cancel: |a·x| + |y| for
  // a·x + y. The default is the term's own size.
  Exact (*magnitude)(const double* elements) = nullptr;
  // Small integers with random signs give partial sums that need no rounding. False for terms
  // that do not cancel, such as squares: that input is then held to the error bound too.
  bool sums_integers_exactly = true;

  // The general form, which has these in place of all but `name` and `roundings`.
  std::vector<general::Buffer> buffers{};
  std::vector<general::Scalar> scalars{};
  std::vector<general::Axis> axes{};
  void (*reference)(general::Arrays&) = nullptr;
  // By default each buffer counts once, and twice if it is both read and written.
  std::uint64_t (*bytes)(const Problem&, Type element) = nullptr;

  // A row operation has this in place of `reference`: its formula for one row, as in rows.hpp.
  void (*row)(rowwise::Row&) = nullptr;

  // Built in, but in a sweep only on request. It gives way to a user's operation of the same name.
  bool extra = false;
};

constexpr Type result_type(Form form, Type element) {
  return form == Form::elementwise ? element : accumulator_type(element);
}

// Each input is read once, and a vector result is written once.
inline std::uint64_t bytes_moved(const Operation& operation, Type type, std::uint64_t size) {
  const int vectors = operation.inputs + (operation.form == Form::elementwise ? 1 : 0);
  return static_cast<std::uint64_t>(vectors) * size * size_bytes(type);
}

inline std::vector<Operation>& registered_operations() {
  static std::vector<Operation> operations;
  return operations;
}

// A constant of this type at namespace scope adds the operation to the worker.
struct NewOperation {
  explicit NewOperation(const Operation& operation) {
    Operation& added = registered_operations().emplace_back(operation);
    if (added.row == nullptr) return;
    if (added.axes.empty()) added.axes = {{"cols"}};
    for (general::Buffer& buffer : added.buffers) {
      if (buffer.length == nullptr) buffer.length = rowwise::per_cell;
    }
  }
};

}  // namespace warpgauge
