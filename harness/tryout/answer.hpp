// All that `warpgauge try` has found out about a file.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "report/report.hpp"
#include "tryout/source/guess.hpp"

namespace warpgauge {

enum class Judgement : std::uint8_t { not_run, right, wrong, undecided };

struct KernelAnswer {
  FoundKernel kernel;
  Guess guess;
  Judgement judgement = Judgement::not_run;
  std::string finding;  // continues "right" or "wrong"; says why, for the others
  std::vector<std::string> causes;
  std::vector<std::string> notes;
  std::optional<CaseId> own_case{};  // the program's launch, if it gives the right result
  std::string limit{};               // where a kernel that is right there stops being so
};

inline std::string own_launch_text(const CaseId& own) {
  return fmt::format("as the program launches it, with {} and <<<{}, {}>>>",
                     count_of(own.size, "element"), own.grid, own.block);
}

struct Answer {
  std::string file;
  DeviceLimits limits;  // of the GPU, or of --cc where there is none
  std::string no_gpu;   // the reason
  std::string way_on;   // the flag that could check what a plain launch cannot
  std::string program_fault;
  bool program_ran = false;
  std::vector<std::string> warnings;
  std::vector<KernelAnswer> kernels;
  std::optional<Report> report;  // the timed cases, and those that show a kernel wrong

  [[nodiscard]] bool has(Judgement judgement) const {
    return std::ranges::count(kernels, judgement, &KernelAnswer::judgement) > 0;
  }

  [[nodiscard]] ExitCode exit_code() const {
    if (!no_gpu.empty()) return ExitCode::no_gpu;
    if (!program_fault.empty() || has(Judgement::wrong)) return ExitCode::failure;
    return has(Judgement::right) && !has(Judgement::undecided) ? ExitCode::fine
                                                               : ExitCode::no_verdict;
  }
};

}  // namespace warpgauge
