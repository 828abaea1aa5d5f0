// What a kernel's PTX shows of how it uses its parameters and its threads.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace warpgauge {

// Of the memory that a parameter points to.
struct Access {
  bool read = false;
  bool written = false;  // by a plain store
  bool atomic = false;
  bool written_first = false;  // before any load, in the order of the code
  bool indexed = false;        // anything but the first element is used
  bool read_by_thread = false;
  bool read_by_block = false;
  bool stores_own_value = false;  // one that depends on the thread
  // What the addresses of its stores and atomics depend on.
  bool by_thread = false;
  bool by_block = false;
  bool in_loop = false;
  // The pointer is handed to a function, or an address may come from it or from another.
  bool unclear = false;

  [[nodiscard]] bool changes() const { return written || atomic; }
  [[nodiscard]] bool is_used() const { return read || changes() || unclear; }
};

struct Entry {
  std::string symbol;
  std::string body;
  std::vector<std::uint64_t> parameter_bytes;
  std::uint64_t launch_bound = 0;
  bool has_dynamic_shared = false;
};

std::vector<Entry> entries_of(const std::string& ptx);

struct Behaviour {
  std::vector<Access> accesses;  // by parameter
  bool uses_thread = false;      // threadIdx
  bool uses_block = false;       // blockIdx
  bool uses_y = false;           // of either
  bool uses_shared = false;
  bool has_barrier = false;
  bool cooperates = false;  // by a barrier, a shuffle or an atomic
  bool has_effect = false;  // a store outside the block, or a call
  bool syncs_grid = false;
  std::set<std::size_t> scaled;  // the parameters that it multiplies by something
  // Constants that an index is compared with, among which is a size that the code fixes.
  std::set<std::uint64_t> limits;
};

// `is_pointer` has an element for each parameter.
Behaviour behaviour_of(const Entry& entry, const std::vector<bool>& is_pointer);

}  // namespace warpgauge
