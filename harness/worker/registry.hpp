// The operations and kernels that are linked into this program.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "plan/sweep.hpp"
#include "warpgauge/kernel.hpp"
#include "warpgauge/operation.hpp"

namespace warpgauge {

// Throws InputError for a registration that cannot work, such as a name that is taken.
std::vector<CatalogEntry> catalog_entries();

// These throw InputError when there is none.
const Operation& find_operation(const std::string& name);
const Kernel& find_kernel(Backend backend, const CaseId& id);

// How a kernel that was written without the contract in mind departs from it.
struct BufferUse {
  std::set<std::size_t> overwritten_inputs;
  std::optional<std::size_t> output_starts_as;  // it works in place on this input
  std::optional<Type> total_type;               // in place of the accumulator's; an integer wraps
};

// By variant.
std::map<std::string, BufferUse>& buffer_uses();

Problem problem_of(const CaseId& id, const DeviceInfo& device);

}  // namespace warpgauge
