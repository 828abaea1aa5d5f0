#include "worker/measure_case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "worker/reference/arrays.hpp"
#include "worker/registry.hpp"
#include "worker/validate/bits.hpp"
#include "worker/validate/trial.hpp"

namespace warpgauge {
namespace {

constexpr const char* unrecorded_note =
    "The launcher is timed from the start of its first work on the GPU to the end of its last. "
    "Gaps in between count, such as those of allocating or synchronising.";

std::uint64_t bytes_of(const Operation& operation, Type type, const Problem& problem) {
  if (operation.buffers.empty()) return bytes_moved(operation, type, problem.size);
  if (operation.bytes != nullptr) return operation.bytes(problem, type);
  std::uint64_t bytes = 0;
  for (const ArrayShape& shape : shapes_of(operation, type, problem))
    bytes += shape.size_bytes() * (shape.is_read() && shape.is_written() ? 2 : 1);
  return bytes;
}

// A loaded kernel does not tell PTX for this very GPU from native code, but its build does.
void correct_code(std::vector<PassDescription>& passes, const std::string& architectures) {
  const std::vector<std::string> built = split(architectures, '+');
  const auto has = [&](const std::string& entry) { return std::ranges::count(built, entry) > 0; };
  for (PassDescription& pass : passes) {
    if (!pass.code.starts_with("sm_")) continue;
    const std::string number = pass.code.substr(3);
    if (has(number + "-virtual") && !has(number + "-real") && !has(number))
      pass.code = "compute_" + number;
  }
}

}  // namespace

std::string reference_key(const CaseId& id, const Variant& variant) {
  return fmt::format("{}/{}/n={}{}", problem_name(id), name_of(id.type), id.size,
                     variant.correctly_rounded ? "/rounded" : "");
}

Measurement measure_case(Device& device, const Kernel& kernel, const CaseId& id,
                         const MeasureSettings& settings, References& references) {
  Measurement outcome{.result = {.name = case_name(id), .id = id}};
  CaseResult& result = outcome.result;
  const Operation& operation = find_operation(id.op);
  try {
    const Problem problem = problem_of(id, device.info());
    call_kernel([&] { result.bytes_moved = bytes_of(operation, id.type, problem); });
    Plan plan;
    device.run([&] { plan = kernel.plan(problem); });
    const LaunchCheck check = device.check_launches(plan.passes);
    result.passes = check.passes;
    result.note = plan.note;
    if (!kernel.recordable && kernel.backend == Backend::cuda) result.note = unrecorded_note;
    result.reason = plan.refusal.empty() ? check.refusal : plan.refusal;
    if (!result.reason.empty()) {
      result.status = Status::unsupported;
      return outcome;
    }
    const Trial trial{device, kernel, operation, problem, plan, settings, references, result};
    run_trial(trial);
    outcome.process_is_suspect = !examine_bits(trial);
    result.status = Status::ok;
  } catch (const TrialFailure& failure) {
    result.status = Status::wrong_result;
    result.reason = failure.reason;
    outcome.process_is_suspect = failure.wrote_astray;
  } catch (const DeviceFault& fault) {
    result.status = fault.status();
    result.reason = fault.what();
    outcome.process_is_suspect = is_failure(fault.status());
  }
  if (result.status != Status::ok) {
    result.rounds.clear();
    result.accuracy.reset();
  }
  correct_code(result.passes, kernel.architectures);
  return outcome;
}

}  // namespace warpgauge
