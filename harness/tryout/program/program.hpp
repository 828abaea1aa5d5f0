// Runs a user's `main` as it is written, and says what went wrong in it.
#pragma once

#include "run/processes/worker.hpp"
#include "tryout/answer.hpp"
#include "tryout/source/user_file.hpp"

namespace warpgauge {

// The answer has each of the file's kernels, with its guess, which learns the program's launch.
// Returns how often each symbol was launched.
std::map<std::string, std::uint64_t> run_as_written(const UserFile& file, const Target& target,
                                                    double timeout_s, Answer& answer);

}  // namespace warpgauge
