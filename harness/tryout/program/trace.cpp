#include "tryout/program/trace.hpp"

#include <cstdlib>

#include "base/text.hpp"

namespace warpgauge {
namespace {

// The runtime does not say how large a symbol or a pitched allocation is.
constexpr std::uint64_t unknown_size_bytes = 1ULL << 31U;

}  // namespace

std::vector<TracedCall> parse_trace(const std::string& text) {
  std::vector<TracedCall> calls;
  for (const std::string& line : split(text, '\n')) {
    const std::vector<std::string> fields = split(line, '\t');
    if (fields.size() != 7) continue;
    TracedCall& call =
        calls.emplace_back(TracedCall{fields[0], fields[1], fields[4], fields[5], fields[2],
                                      std::strtoull(fields[6].c_str(), nullptr, 16)});
    for (const std::string& word : split(fields[3], ' ')) {
      if (!word.empty())
        call.arguments.push_back(
            {std::strtoull(word.c_str(), nullptr, 16), word.ends_with('r'), word.ends_with('s')});
    }
  }
  return calls;
}

// The newest, since addresses are used again.
std::optional<std::size_t> AddressSpace::holder_of(std::uint64_t address) const {
  for (std::size_t at = allocations_.size(); at-- > 0;) {
    if (address - allocations_[at].start < allocations_[at].size_bytes) return at;
  }
  return std::nullopt;
}

void AddressSpace::follow(const TracedCall& call) {
  if (!call.error.empty() || call.arguments.empty()) return;
  const std::string& name = call.name;
  const auto argument = [&](std::size_t at) { return call.arguments.at(at).bits; };
  if (name == "cudaMalloc" || name == "cudaMallocAsync") {
    allocations_.push_back({call.made, argument(1), Kind::device, false});
  } else if (name == "cudaMallocManaged" || name == "cudaMallocHost" || name == "cudaHostAlloc") {
    allocations_.push_back({call.made, argument(1), Kind::shared_with_host});
  } else if (name == "cudaHostRegister") {
    allocations_.push_back({argument(0), argument(1), Kind::shared_with_host});
  } else if (name.starts_with("cudaFree")) {
    const std::optional<std::size_t> at = holder_of(argument(0));
    if (at) allocations_[*at].kind = Kind::freed;
  } else if (name.starts_with("cudaMemcpy") || name.starts_with("cudaMemset")) {
    note_filled(argument(0));
  } else if (call.made != 0 && !holder_of(call.made)) {
    allocations_.insert(allocations_.begin(), {call.made, unknown_size_bytes});
  }
}

void AddressSpace::note_filled(std::uint64_t address) {
  if (const std::optional<std::size_t> at = holder_of(address)) allocations_[*at].was_filled = true;
}

AddressSpace::Place AddressSpace::place_of(const TracedValue& address) const {
  if (address.bits == 0) return {Kind::null};
  const std::optional<std::size_t> at = holder_of(address.bits);
  if (!at && address.is_shared) return {Kind::shared_with_host, unknown_size_bytes};
  const bool is_stale =
      at && address.is_readable && allocations_[*at].kind != Kind::shared_with_host;
  if (!at || is_stale) return {address.is_readable ? Kind::host : Kind::unknown};
  const Allocation& holder = allocations_[*at];
  return {holder.kind, holder.start + holder.size_bytes - address.bits,
          holder.start == address.bits, holder.was_filled};
}

}  // namespace warpgauge
