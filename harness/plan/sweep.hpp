// From a sweep to its cases.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/input/name_filter.hpp"
#include "plan/case_id.hpp"
#include "warpgauge/kernel.hpp"

namespace warpgauge {

struct AxisValues {
  std::string name;
  std::vector<std::uint64_t> values;
};

// The list that must ask for an entry, by its name or as "all".
enum class Extra : std::uint8_t { none, operation, variant };

constexpr auto names(Extra /*tag*/) {
  return std::to_array<std::string_view>({"none", "operation", "variant"});
}

// A variant that a worker holds.
struct CatalogEntry {
  Backend backend = Backend::cuda;
  Variant variant;
  std::vector<Type> types;
  std::vector<AxisValues> axes;  // its operation's
  Extra extra = Extra::none;
  bool built_in = true;
  std::uint64_t place = 0;  // among its operation's variants, in a table
  bool lists_types = true;
};

constexpr auto names(BlockChoice /*tag*/) {
  return std::to_array<std::string_view>({"sweep", "variant", "either"});
}

struct Sweep {
  std::vector<std::string> ops;       // empty for all
  std::vector<std::string> variants;  // empty for all
  std::vector<Type> types;
  std::vector<std::uint64_t> sizes;
  std::vector<std::uint64_t> blocks;  // these three may hold `automatic`
  std::vector<std::uint64_t> grids;
  std::vector<std::uint64_t> items;
  std::vector<Cache> caches;
  NameFilter filter;                 // empty accepts every case
  bool allow_unknown_names = false;  // among `ops` and `variants`, where they select nothing
  bool driver_costs = false;
  std::vector<AxisValues> axes;  // in place of an operation's own values
  bool extra_ops = false;        // an empty `ops` includes the extra ones
  bool extra_variants = false;   // likewise
  // For operations whose only axis is `cols`, in place of the sizes and the axes.
  std::vector<MatrixShape> shapes;
  bool only_rows =
      false;  // an empty `ops` stands for those, less the built-in ones with widths of their own
  std::vector<MatrixShape> usual_shapes;  // for those that have none, if nothing else was given
  bool types_are_given = false;
};

// The sweep as it applies to a file of kernels. Unless they were given, its operations are the
// file's, and each kernel has at least one of its types. Throws InputError if no kernel of the file
// can run on that kind of device.
Sweep around_own_kernels(Sweep sweep, const std::vector<CatalogEntry>& entries, Backend backend);

struct Selection {
  std::vector<CaseId> cases;
  std::vector<std::string> others;  // by name: `driver/` cases, or another tool's benchmarks
  std::uint64_t filtered_out = 0;
  std::vector<std::string> warnings;  // about what was asked for by name and gives no case

  [[nodiscard]] std::vector<std::string> names() const;
};

// A variant that picks its own block is in every sweep, once. Throws InputError for a name that
// the worker does not have, unless the sweep allows that.
Selection select_cases(Sweep sweep, const std::vector<CatalogEntry>& entries, Backend backend);

}  // namespace warpgauge
