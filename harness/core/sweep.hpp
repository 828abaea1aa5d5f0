// From the options of a sweep to its cases.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/case_id.hpp"
#include "warpgauge/kernel.hpp"

namespace warpgauge {

// A variant that a worker holds.
struct Offer {
  Backend backend = Backend::cuda;
  Variant variant;
  std::vector<Type> types;
};

constexpr auto names(BlockChoice /*tag*/) {
  return std::to_array<std::string_view>({"sweep", "variant", "either"});
}

// Option values as typed, by flag name without the dashes.
using OptionTexts = std::map<std::string, std::string>;

struct Sweep {
  std::vector<std::string> ops;       // empty for all
  std::vector<std::string> variants;  // empty for all
  std::vector<Type> types;
  std::vector<std::uint64_t> sizes;
  std::vector<std::uint64_t> blocks;  // these three may hold `automatic`
  std::vector<std::uint64_t> grids;
  std::vector<std::uint64_t> items;
  std::vector<Cache> caches;
  std::string filter;
  bool allow_unknown_names = false;  // among `ops` and `variants`, where they select nothing
};

// Reads ops, variants, types, sizes, blocks, grids, items, cache and filter. Throws InputError.
Sweep parse_sweep(const OptionTexts& options);

struct Selection {
  std::vector<CaseId> cases;
  std::vector<std::string> warnings;  // about what was asked for by name and gives no case
};

// A variant that picks its own block is in every sweep, once. Throws InputError for a name that
// the worker does not have, unless the sweep allows that.
Selection select_cases(const Sweep& sweep, const std::vector<Offer>& offers, Backend backend);

}  // namespace warpgauge
