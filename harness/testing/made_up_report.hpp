// Reports with chosen times, for testing the code that reads reports. They say that they are made
// up.
#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"

namespace warpgauge::testing {

// An `ok` case with one sample in each round.
CaseResult made_up_case(const std::string& name, const std::vector<double>& round_times_us);

CaseResult made_up_failure(const std::string& name, Status status, const std::string& reason);

// On a "Simulated GPU" with a peak of 1000 GB/s and 4 MiB of L2.
Report made_up_report(std::vector<CaseResult> cases);

// The same for times from a recording, whose GPU was faster than the made-up one.
Report replayed_report(std::vector<CaseResult> cases);

// Multiplies the times of the cases whose names start so, in those rounds, or in all if none is
// given.
void slow_down(Report& report, double factor, std::string_view start = "",
               const std::vector<std::size_t>& rounds = {});

}  // namespace warpgauge::testing
