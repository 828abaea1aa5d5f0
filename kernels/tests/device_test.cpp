#include "device_test.hpp"

#include "worker/reference/values.hpp"
#include "worker/registry.hpp"
#include "worker/validate/checker.hpp"

namespace warpgauge::testing {

std::vector<CaseId> OnDevice::cases(const std::string& op, Type type, std::uint64_t size,
                                    const std::vector<std::uint64_t>& blocks) {
  Sweep sweep{{op}, {}, {type}, {size}, blocks, {automatic}, {automatic}, {Cache::hot}};
  sweep.extra_variants = true;
  sweep.axes = {{"cols", {1000}}};
  std::vector<CaseId> ids = select_cases(sweep, catalog_entries(), GetParam().backend).cases;
  // cuBLAS is optional, and an older CUB lacks some calls.
  std::erase_if(ids, [](const CaseId& id) {
    return id.variant.starts_with("cub") &&
           !find_kernel(Backend::cuda, id).plan(problem_of(id, {})).refusal.empty();
  });
  // The tuned row kernels take only powers of two.
  std::erase_if(ids, [](const CaseId& id) {
    return id.variant == "tuned" && !id.axes.empty() && (id.block & (id.block - 1)) != 0;
  });
  // CUB 3.4's reproducible sum is wrong from here, as docs/benchmark.md says.
  if (size >= 1U << 30U)
    std::erase_if(ids, [](const CaseId& id) { return id.variant == "cub-reproducible"; });
  EXPECT_GE(ids.size(), find_operation(op).extra && !on_gpu() ? 1U : 3U);
  return ids;
}

std::vector<Exact> OnDevice::compute(const CaseId& id, const std::vector<Vector>& inputs,
                                     bool in_place) {
  const Kernel& kernel = find_kernel(GetParam().backend, id);
  const Operation& operation = find_operation(id.op);
  const Problem problem = problem_of(id, device().info());
  const Plan plan = kernel.plan(problem);
  EXPECT_EQ(plan.refusal + device().check_launches(plan.passes).refusal, "");

  CaseResult result{.id = id};
  References none;
  const MeasureSettings settings;
  const Trial trial{device(), kernel, operation, problem, plan, settings, none, result};
  CaseBuffers buffers(device(), short_checker(trial)->buffers(), {problem, plan});
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    std::byte* const data = buffers.body(index).data;
    const auto fill = [&](std::uint64_t first, std::uint64_t count, double value) {
      device().fill({{data + first * size_bytes(id.type),
                      count,
                      {id.type, Pattern::constant, bits_of(id.type, value)}}});
    };
    const std::vector<double>& tail = inputs[index].tail;
    fill(0, id.size, inputs[index].fill);
    for (std::size_t at = 0; at < tail.size(); ++at) fill(id.size - tail.size() + at, 1, tail[at]);
  }
  buffers.reset();
  Call call = buffers.next_call();
  if (in_place) call.output_data = buffers.body(0).data;
  device().run([&] {
    if (kernel.prepare != nullptr) kernel.prepare(call);
    kernel.enqueue(call);
  });

  const Type type = result_type(operation.form, id.type);
  std::vector<Exact> values(operation.form == Form::elementwise ? id.size : 1);
  std::vector<std::byte> bytes(values.size() * size_bytes(type));
  device().copy(bytes.data(), call.output_data, bytes.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = value_of(type, bits_at(bytes.data(), type, i));
  return values;
}

CaseResult OnDevice::measure(const CaseId& id, const MeasureSettings& settings) {
  return measure(find_kernel(GetParam().backend, id), id, settings);
}

CaseResult OnDevice::measure(const Kernel& kernel, const CaseId& id,
                             const MeasureSettings& settings) {
  return measure_case(device(), kernel, id, settings, references_[settings.seed]).result;
}

void OnDevice::expect_ok(const CaseResult& result) {
  EXPECT_EQ(name_of(result.status), "ok") << result.name << ": " << result.reason;
}

void OnDevice::expect_total(const std::vector<CaseId>& ids, const std::vector<Vector>& inputs,
                            Exact total) {
  for (const CaseId& id : ids) EXPECT_EQ(compute(id, inputs).at(0), total) << case_name(id);
}

}  // namespace warpgauge::testing
