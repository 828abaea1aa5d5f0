// Whether a kernel's bits repeat, and whether a row's depend on the matrix around it.
#pragma once

#include "worker/validate/trial.hpp"

namespace warpgauge {

// Fills in the result's `bits`, if the settings ask for them or a row kernel has promised
// something. Throws TrialFailure for a broken promise. False if a launch faulted, so that the
// process is unfit to go on.
bool examine_bits(const Trial& trial);

}  // namespace warpgauge
