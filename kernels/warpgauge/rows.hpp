// The formula of a row operation. It is written over values that carry their own error bounds, so
// it states no tolerance.
#pragma once

#include <memory>
#include <string_view>

#include "warpgauge/operation.hpp"

namespace warpgauge::rowwise {

using general::always;
using general::Role;

// A value for each column of the row, or a single one that stands for all the columns.
class Values {
 public:
  struct Node;

  Values(double constant);  // NOLINT(google-explicit-constructor): formulas have plain numbers
  explicit Values(std::shared_ptr<Node> own) : node(std::move(own)) {}

  std::shared_ptr<Node> node;
};

// Column by column.
Values operator+(const Values& left, const Values& right);
Values operator-(const Values& left, const Values& right);
Values operator*(const Values& left, const Values& right);
Values operator/(const Values& left, const Values& right);
Values operator-(const Values& values);
Values max(const Values& left, const Values& right);
Values min(const Values& left, const Values& right);
Values abs(const Values& values);
Values square(const Values& values);
Values sqrt(const Values& values);
Values exp(const Values& values);
Values log(const Values& values);

// The same values, where a kernel may round them to the case's type on the way to a result of
// another type.
Values rounded(const Values& values);

// Over the whole row.
Values sum(const Values& values);
Values mean(const Values& values);
Values max(const Values& values);
Values min(const Values& values);

// What a formula is given. It is called from several threads.
class Row {
 public:
  virtual ~Row() = default;

  // An input or a scalar, by its name.
  virtual Values operator[](std::string_view name) const = 0;
  // States an output.
  virtual void expect(std::string_view name, const Values& values) = 0;
};

}  // namespace warpgauge::rowwise
