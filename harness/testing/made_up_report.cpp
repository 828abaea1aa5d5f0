#include "testing/made_up_report.hpp"

#include <algorithm>
#include <map>

namespace warpgauge::testing {

CaseResult made_up_case(const std::string& name, const std::vector<double>& round_times_us) {
  CaseResult result = identified({.name = name, .status = Status::ok});
  static const std::map<std::string, std::uint64_t> vectors{
      {"sum", 1}, {"dot", 2}, {"dot3", 3}, {"add", 3}};
  if (result.id && vectors.contains(result.id->op)) {
    result.bytes_moved = vectors.at(result.id->op) * result.id->size * size_bytes(result.id->type);
  }
  for (const double time_us : round_times_us) {
    result.rounds.push_back({.round = result.rounds.size(), .samples_us = {time_us}});
  }
  return result;
}

CaseResult made_up_failure(const std::string& name, Status status, const std::string& reason) {
  return {.name = name, .id = parse_case_name(name), .status = status, .reason = reason};
}

Report made_up_report(std::vector<CaseResult> cases) {
  Report report;
  report.started_at = "2026-01-01T00:00:00Z";
  report.host = "simulated-host";
  report.boot = "simulated-boot";
  report.device = {.kind = Backend::cuda,
                   .name = "Simulated GPU",
                   .uuid = "GPU-simulated",
                   .compute_capability = "9.0",
                   .l2_bytes = 4U << 20U,
                   .peak_gb_per_s = 1000};
  report.software.driver = "1.0";
  report.cases = std::move(cases);
  for (const CaseResult& result : report.cases) {
    report.rounds = std::max<std::uint64_t>(report.rounds, result.rounds.size());
  }
  return report;
}

Report replayed_report(std::vector<CaseResult> cases) {
  Report report = made_up_report(std::move(cases));
  report.device.peak_gb_per_s.reset();
  return report;
}

void slow_down(Report& report, double factor, std::string_view start,
               const std::vector<std::size_t>& rounds) {
  for (CaseResult& result : report.cases) {
    for (RoundSamples& round : result.rounds) {
      if (!result.name.starts_with(start) ||
          (!rounds.empty() && std::ranges::count(rounds, round.round) == 0))
        continue;
      for (double& sample_us : round.samples_us) sample_us *= factor;
    }
  }
}

}  // namespace warpgauge::testing
