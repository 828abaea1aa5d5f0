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

// How the program launches one kernel.
struct KernelUse {
  std::optional<OwnLaunch> largest;  // legal and in one dimension. A smaller one may be a warm-up.
  std::optional<OwnLaunch> last_pass;  // the last launch, if its count is smaller
  bool has_more_dimensions = false;
  bool varies = false;          // not the same launch again, as in a timing loop
  bool may_share_work = false;  // a grid was rounded down, and another launch may take the rest
};

struct HostFindings {
  std::string fault;  // the first; the rest may follow from it
  std::vector<std::string> warnings;
  bool reaches_host_memory = false;  // which this GPU can, and the sanitizer may not know
  std::map<std::string, std::uint64_t> launches;  // by symbol
  std::map<std::string, KernelUse> uses;          // likewise
};

// There is a guess for each kernel.
HostFindings find_host_faults(const TracedProgram& program, const std::vector<FoundKernel>& kernels,
                              const std::vector<Guess>& guesses);

}  // namespace warpgauge
