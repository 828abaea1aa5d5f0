#include "worker/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "common/variants.hpp"

namespace warpgauge {
namespace {

// A name is one part of a case name and one entry of a list.
void require_plain_name(const std::string& name) {
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  if (name.empty() || name == "all" || name.find_first_not_of(allowed) != std::string::npos) {
    throw InputError(
        fmt::format("'{}' cannot name an operation, a variant or an axis. Use letters, digits, "
                    "'_', '-' and '.', and "
                    "not the word 'all'.",
                    printable(name)));
  }
}

void require_complete(const Operation& operation) {
  require_plain_name(operation.name);
  const auto require = [&](bool holds, std::string_view need) {
    if (!holds) throw InputError(fmt::format("the operation {} needs {}.", operation.name, need));
  };
  require(operation.extra || &find_operation(operation.name) == &operation,
          "a name that is not taken");
  require(operation.roundings >= 0, "`roundings` of 0 or more");
  if (operation.row != nullptr) {
    require(operation.axes.size() == 1 && operation.axes[0].name == std::string_view("cols"),
            "`cols` as its only axis, since it has a `row` formula");
    for (const general::Buffer& buffer : operation.buffers) {
      require(buffer.value == nullptr &&
                  (buffer.length == rowwise::per_cell || buffer.length == rowwise::per_row ||
                   (buffer.length == rowwise::per_column && buffer.role == general::Role::input)),
              "buffers with no `value` that are matrices, `per_row`, or inputs `per_column`, since "
              "it has a `row` formula");
    }
  }
  if (!operation.buffers.empty() || operation.reference != nullptr || operation.row != nullptr) {
    require((operation.reference != nullptr) != (operation.row != nullptr),
            "a `reference` function, or else a `row` formula");
    require(operation.buffers.size() <= general::max_buffers &&
                operation.axes.size() <= general::max_axes,
            "at most 8 buffers and 4 axes");
    require(std::ranges::any_of(
                operation.buffers,
                [](const general::Buffer& each) { return each.role != general::Role::input; }),
            "a buffer that is an output");
    std::set<std::string> names{"n", "block", "grid", "items"};
    for (const general::Axis& axis : operation.axes) {
      require_plain_name(axis.name);
      require((!axis.values.empty() || operation.row != nullptr) && names.insert(axis.name).second,
              "values for each axis, and names for them other than n, block, grid and items");
    }
    names.clear();
    for (const general::Buffer& buffer : operation.buffers)
      require(names.insert(buffer.name).second, "a name for each buffer that no other has");
    return;
  }
  require(operation.axes.empty() && operation.scalars.empty(),
          "`buffers`, to have axes or scalars");
  require(operation.inputs >= 1 && operation.inputs <= static_cast<int>(max_inputs),
          "from 1 to 4 inputs");
  require(operation.term != nullptr, "a `term` function");
  require(operation.form != Form::fold || operation.combine != nullptr, "a `combine` function");
  require(operation.factors >= 1, "`factors` of 1 or more");
}

bool is_variant(const Variant& variant, const std::string& operation, const std::string& name) {
  return variant.operation == operation && variant.name == name;
}

// A user's file may hold a name that was built in after it was written.
bool gives_way(const Variant& variant) {
  if (!variant.extra) return false;
  return std::ranges::count(registered_operations(), variant.operation, &Operation::name) > 1 ||
         std::ranges::any_of(registered_kernels(), [&](const Kernel& other) {
           return !other.variant.extra &&
                  is_variant(other.variant, variant.operation, variant.name);
         });
}

using detail::Signature;

// "2 inputs (bf16, bf16), 1 output (bf16), 2 integers and 1 scalar"
std::string parameters_text(const Signature& signature) {
  const auto pointers = [](const std::vector<Type>& types, std::string_view kind) {
    const auto names = mapped(types, [](Type type) { return std::string(name_of(type)); });
    return count_of(types.size(), kind) + (types.empty() ? "" : " (" + join(names, ", ") + ")");
  };
  return fmt::format("{}, {}, {} and {}", pointers(signature.inputs, "input"),
                     pointers(signature.outputs, "output"), count_of(signature.integers, "integer"),
                     count_of(signature.scalars, "scalar"));
}

Signature signature_for(const Operation& operation, Type type) {
  Signature wanted{.integers = 1 + operation.axes.size(), .scalars = operation.scalars.size()};
  for (const general::Buffer& buffer : operation.buffers) {
    (buffer.role == general::Role::input ? wanted.inputs : wanted.outputs)
        .push_back(buffer.type != nullptr ? buffer.type(type) : type);
  }
  if (!operation.buffers.empty()) return wanted;
  wanted.inputs.assign(operation.inputs, type);
  wanted.outputs = {result_type(operation.form, type)};
  return wanted;
}

void require_fitting(const Kernel& kernel) {
  if (!kernel.signature) return;
  const Operation& operation = find_operation(kernel.variant.operation);
  const Signature wanted = signature_for(operation, kernel.type);
  if (*kernel.signature == wanted) return;
  throw InputError(
      fmt::format("the launcher {}/{} takes {}, but {} needs {}. Inputs are pointers to const, "
                  "outputs are other pointers, and scalars are floating-point values. "
                  "The integers are the count and any axes, or a matrix's rows and columns.",
                  operation.name, kernel.variant.name, parameters_text(*kernel.signature),
                  operation.name, parameters_text(wanted)));
}

CatalogEntry entry_of(const Kernel& kernel) {
  const Operation& operation = find_operation(kernel.variant.operation);
  if (kernel.variant.batch_invariant && operation.row == nullptr)
    throw InputError(fmt::format(
        "{}/{} promises `batch_invariant`, which only an operation with a `row` formula can check.",
        operation.name, kernel.variant.name));
  CatalogEntry entry{.backend = kernel.backend,
                     .variant = kernel.variant,
                     .built_in = kernel.built_in,
                     .lists_types = kernel.lists_types};
  entry.place = kernel.built_in
                    ? std::ranges::find(lesson_order, kernel.variant.name) - lesson_order.begin()
                    : lesson_order.size();
  for (const general::Axis& axis : operation.axes) entry.axes.push_back({axis.name, axis.values});
  if (kernel.variant.extra) entry.extra = operation.extra ? Extra::operation : Extra::variant;
  return entry;
}

}  // namespace

std::vector<CatalogEntry> catalog_entries() {
  for (const Operation& operation : registered_operations()) require_complete(operation);

  std::vector<CatalogEntry> entries;
  for (const Kernel& kernel : registered_kernels()) {
    const Variant& variant = kernel.variant;
    require_plain_name(variant.name);
    if (gives_way(variant)) continue;
    require_fitting(kernel);
    auto entry = std::ranges::find_if(entries, [&](const CatalogEntry& known) {
      return known.backend == kernel.backend &&
             is_variant(known.variant, variant.operation, variant.name);
    });
    if (entry == entries.end()) entry = entries.insert(entry, entry_of(kernel));
    if (std::ranges::find(entry->types, kernel.type) != entry->types.end()) {
      throw InputError(fmt::format("{}/{}/{} is registered twice. Give one of them another name.",
                                   variant.operation, variant.name, name_of(kernel.type)));
    }
    entry->types.push_back(kernel.type);
  }
  return entries;
}

const Operation& find_operation(const std::string& name) {
  for (const bool extra : {false, true}) {
    for (const Operation& operation : registered_operations()) {
      if (operation.extra == extra && operation.name == name) return operation;
    }
  }
  throw InputError(
      fmt::format("there is no operation '{}'. Register it with a NewOperation.", printable(name)));
}

const Kernel& find_kernel(Backend backend, const CaseId& id) {
  for (const Kernel& kernel : registered_kernels()) {
    if (kernel.backend == backend && kernel.type == id.type &&
        is_variant(kernel.variant, id.op, id.variant) && !gives_way(kernel.variant)) {
      return kernel;
    }
  }
  throw InputError(fmt::format("this worker has no kernel for {}.", printable(case_name(id))));
}

std::map<std::string, BufferUse>& buffer_uses() {
  static std::map<std::string, BufferUse> uses;
  return uses;
}

Problem problem_of(const CaseId& id, const DeviceInfo& device) {
  Problem problem{id.size, id.block, id.grid, id.items, device};
  const std::vector<general::Axis>& axes = find_operation(id.op).axes;
  for (std::size_t index = 0; index < axes.size(); ++index)
    problem.axes.at(index) = {axes[index].name, id.axes.at(index).second};
  return problem;
}

}  // namespace warpgauge
