#include "worker/serve.hpp"

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "base/files.hpp"
#include "base/text.hpp"
#include "worker/driver/driver_library.hpp"
#include "worker/loaders/hosted.hpp"
#include "worker/measure_case.hpp"
#include "worker/registry.hpp"

namespace warpgauge {
namespace {

void send(const Message& message) {
  if (write_all(message_descriptor, message_to_line(message))) return;
  throw std::system_error(errno, std::generic_category(), "cannot send a message");
}

CaseId id_of(const std::string& name) {
  const std::optional<CaseId> id = parse_case_name(name);
  if (!id) throw std::invalid_argument("'" + name + "' is not the name of a case");
  return *id;
}

// Without the GPU, a kernel's registers are unknown and its grid is that for one multiprocessor.
void send_refusals(const Request& request) {
  const DeviceLimits limits = limits_of(parse_capability(request.capability, "--cc"));
  constexpr std::uint64_t portable_cluster = 8;
  const DeviceInfo device{
      .max_threads_per_sm = limits.max_threads_per_sm,
      .max_cluster_blocks = limits.capability.major >= 9 ? portable_cluster : 0};
  for (const std::string& name : request.cases) {
    const CaseId id = id_of(name);
    Plan plan = find_kernel(Backend::cuda, id).plan(problem_of(id, device));
    if (plan.passes.empty())
      plan.passes.emplace_back();  // the rule on types holds for a library too
    const LaunchCheck check = check_passes(limits, plan.passes, [&](const Pass& pass) {
      return LoadedPass{{.grid = pass.grid,
                         .block = pass.block,
                         .dynamic_shared_bytes = pass.shared_bytes,
                         .uses_double = id.type == Type::f64}};
    });
    const std::string& reason = check.refusal.empty() ? plan.refusal : check.refusal;
    if (reason.empty()) continue;
    send({.result = CaseResult{.name = name, .status = Status::unsupported, .reason = reason}});
  }
}

std::size_t accepted_count(const References& references, const std::string& key) {
  const auto found = references.find(key);
  if (found == references.end()) return 0;
  const auto& [exact, random, changed] = found->second;
  return exact.accepted.size() + random.accepted.size() + changed.accepted.size();
}

void measure_kernels(const Request& request, const Backends& backends) {
  std::unique_ptr<Device> device = backends.open(request.backend, request.device, request.timer);
  RoundConditions conditions;
  if (request.edge_case == EdgeCase::none) {
    device->warm_up();
    conditions = device->conditions();
  }
  conditions.round = request.round;
  send({.conditions = conditions});

  References references = request.references;
  for (const std::string& name : request.cases) {
    const CaseId id = id_of(name);
    const Kernel& kernel = find_kernel(request.backend, id);
    const std::string key = reference_key(id, kernel.variant);
    const auto share_reference = [&] {
      if (references.contains(key)) send({.references = References{{key, references.at(key)}}});
    };
    MeasureSettings settings{
        request.seed,      request.round,
        request.sample_ms, {},
        request.edge_case, request.bits && (request.bits_of_built_ins || !kernel.built_in)};
    settings.on_reference = [&](bool computing) {
      if (!computing) share_reference();
      send({.computing = computing});
    };
    settings.on_compile = [](bool compiling) { send({.compiling = compiling}); };

    send({.begin = name});
    const std::size_t accepted = accepted_count(references, key);
    const Measurement measured = measure_case(*device, kernel, id, settings, references);
    std::fflush(stdout);
    if (!is_failure(measured.result.status) && accepted_count(references, key) > accepted)
      share_reference();
    send({.result = measured.result});
    if (measured.process_is_suspect) {
      [[maybe_unused]] const Device* const abandoned = device.release();  // closing it could crash
      return;
    }
  }

  for (const std::string& reason : device->throttle_reasons()) {
    if (std::ranges::count(conditions.throttle_reasons, reason) == 0)
      conditions.throttle_reasons.push_back(reason);
  }
  send({.conditions = conditions});
}

void measure_costs(const Request& request, const Backends& backends) {
  std::unique_ptr<DriverBench> bench = backends.open_driver(request.device);
  for (const std::string& name : request.cases) {
    const DriverCost* const cost = driver_cost_named(name);
    if (cost == nullptr) throw std::invalid_argument("'" + name + "' is not a driver's cost");
    send({.begin = name});
    const CaseResult result = measure_cost(*bench, *cost, request.round, request.sample_ms);
    send({.result = result});
    if (is_failure(result.status)) {
      [[maybe_unused]] const DriverBench* const abandoned = bench.release();
      return;
    }
  }
  RoundConditions conditions = bench->conditions(/*with_power=*/request.round == 0);
  conditions.round = request.round;
  send({.conditions = conditions});
}

Catalog catalog_of(const Backends& backends) {
  const HostProgram& host = host_program();
  Catalog catalog{.backends = backends.built, .sources = host.sources, .versions = host.versions};
  for (const CatalogEntry& entry : catalog_entries())
    (entry.extra == Extra::none ? catalog.offers : catalog.extra_offers).push_back(entry);
  return catalog;
}

void answer(const Request& request, const Backends& backends) {
  if (!request.driver.empty() && driver_library().path != request.driver)
    throw std::runtime_error(printable(request.driver) +
                             " is no longer the driver that is loaded.");
  register_plain_kernels(backends.open_module);
  register_hosted_kernels();
  switch (request.action) {
    case Action::catalog:
      return send({.catalog = catalog_of(backends)});
    case Action::inventory:
      return send(
          {.inventory = backends.inventory(request.backend, request.timer == Timer::kernel
                                                                ? std::optional(request.device)
                                                                : std::nullopt)});
    case Action::shapes:
      return send_refusals(request);
    case Action::measure:
      if (!request.cases.empty() && driver_cost_named(request.cases.front()) != nullptr)
        return measure_costs(request, backends);
      return measure_kernels(request, backends);
  }
}

}  // namespace

bool serve(const Backends& backends) {
  try {
    answer(request_from_text(read_all(request_descriptor, "the request")), backends);
    return true;
  } catch (const std::exception& error) {
    std::ignore = write_all(message_descriptor, message_to_line({.error = error.what()}));
    return false;
  }
}

}  // namespace warpgauge
