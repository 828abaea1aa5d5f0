// What went wrong in the host code of a user's program.
#pragma once

#include <functional>
#include <map>

#include "tryout/program/trace.hpp"
#include "tryout/source/guess.hpp"

namespace warpgauge {

struct TracedProgram {
  std::vector<TracedCall> calls;
  DeviceLimits limits;
  std::optional<Binary> binary;
  bool is_whole = true;  // no launch, copy or fill can be missing from the calls
  // "my.cu:12", or empty.
  std::function<std::string(const TracedCall&)> line_of = [](const TracedCall& /*call*/) {
    return std::string();
  };
};

struct HostFindings {
  std::string fault;  // the first; the rest may follow from it
  std::vector<std::string> warnings;
  bool reaches_host_memory = false;  // which this GPU can, and the sanitizer may not know
  std::map<std::string, std::uint64_t> launches;  // by symbol
  // By symbol: the largest legal launch in one dimension. A smaller one may be a warm-up.
  std::map<std::string, OwnLaunch> own_launches;
  std::map<std::string, std::optional<OwnLaunch>> last_passes;
  std::set<std::string> with_more_dimensions;
  std::set<std::string> with_varied_launches;  // not the same one again, as in a timing loop
  // A grid was rounded down, and another launch may take the rest.
  std::set<std::string> with_shared_work;
};

// There is a guess for each kernel.
HostFindings find_host_faults(const TracedProgram& program, const std::vector<FoundKernel>& kernels,
                              const std::vector<Guess>& guesses);

}  // namespace warpgauge
