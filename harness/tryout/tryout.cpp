#include "tryout/tryout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/console.hpp"
#include "base/input/numbers.hpp"
#include "base/input/pattern.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "run/device_lock.hpp"
#include "run/interrupt.hpp"
#include "run/session.hpp"
#include "tryout/experiments/examine.hpp"
#include "tryout/functions.hpp"
#include "tryout/program/program.hpp"
#include "tryout/view.hpp"

namespace warpgauge {
namespace {

RunOptions options_of(GivenOptions given) {
  const std::vector<std::string> named = parse_run_options(given).given;
  const auto is_named = [&](const std::string& name) {
    return std::ranges::count(named, name) > 0;
  };
  OptionTexts usual{{"variants", "cub,tuned"}, {"rounds", "3"}, {"timeout", "10"}};
  if (!is_named("preset")) usual.insert({{"types", "f32"}, {"sizes", "2^10,1000003,2^24"}});
  for (const auto& [name, text] : usual) {
    if (!is_named(name)) given.flags[name] = text;
  }
  RunOptions options = parse_run_options(given);
  options.given = named;
  if (is_named("preset")) options.given.emplace_back("sizes");
  if (options.device.backend == Backend::cpu || options.device.is_every_gpu())
    throw InputError("--device: `try` runs on one GPU. Give its index or its UUID.");
  if (options.sanitize) find_sanitizer();
  return options;
}

std::string operation_of(const TryRequest& request, const RunOptions& options) {
  if (request.operation &&
      std::ranges::count(plain_operations, lowercase(*request.operation)) == 0) {
    throw InputError(
        fmt::format("--op: a plain kernel can be {}. For '{}', name the host function that "
                    "launches it with --call.",
                    join(plain_operations, ", "), printable(*request.operation)));
  }
  if (request.operation)
    return plain_operations[parse_choice(*request.operation, "--op", plain_operations)];
  if (options.sweep.ops.size() != 1) return "";
  return plain_operations[parse_choice(options.sweep.ops[0], "--ops", plain_operations)];
}

bool is_called(const FoundKernel& kernel, const std::string& name) {
  return kernel.name == name || kernel.base_name == name;
}

std::string call_hint(const UserFile& file) {
  const SourceFile& source = file.source();
  if (source.has_main || source.launchers.size() != 1) return "";
  return fmt::format("To check it as {0} launches it, add --call {0} --op OPERATION.",
                     source.launchers[0]);
}

// In a file with several kernels, --op is not about those whose names suggest something else.
std::vector<KernelAnswer> guess_all(const UserFile& file, const TryRequest& request,
                                    const std::string& operation) {
  const std::vector<FoundKernel>& kernels = file.kernels();
  if (kernels.empty())
    throw InputError(file.warnings().empty()
                         ? file.name() + " has no __global__ function to try. " + call_hint(file)
                         : file.warnings()[0]);
  const auto is_chosen = [&](const FoundKernel& each) {
    return request.kernel && is_called(each, *request.kernel);
  };
  if (request.kernel && std::ranges::none_of(kernels, is_chosen)) {
    throw InputError(fmt::format("--kernel: {} has no '{}'. Choose from {}.", file.name(),
                                 printable(*request.kernel),
                                 join(mapped(kernels, &FoundKernel::name), ", ")));
  }
  const auto fitting = std::ranges::count_if(kernels, [&](const FoundKernel& each) {
    return guess_binding(each, operation).binding.has_value();
  });
  return mapped(kernels, [&](const FoundKernel& each) {
    const bool is_meant =
        request.kernel ? is_chosen(each) : fitting <= 1 || is_named_for_an_operation(each);
    KernelAnswer answer{each, guess_binding(each, is_meant ? operation : "")};
    if (!is_meant && !operation.empty() && answer.guess.binding)
      answer.guess.doubts[Doubt::parameters] =
          fmt::format("If --op is about this kernel, add --kernel {}.", each.base_name);
    if (!each.behaviour.has_effect && !each.parameters.empty() &&
        (is_named_for_an_operation(each) || (is_meant && !operation.empty()))) {
      answer.judgement = Judgement::wrong;
      answer.finding = "at every size, since it stores nothing";
      answer.causes = {"A result leaves a kernel through a pointer, as in *result = value."};
    }
    return answer;
  });
}

// Of a template's instances, those that the program launches are enough.
void keep_chosen(const TryRequest& request, const std::map<std::string, std::uint64_t>& launches,
                 Answer& answer) {
  std::set<std::string> launched;
  for (const KernelAnswer& each : answer.kernels) {
    if (launches.contains(each.kernel.entry.symbol)) launched.insert(each.kernel.base_name);
  }
  std::erase_if(answer.kernels, [&](const KernelAnswer& each) {
    if (request.kernel &&
        (each.kernel.name == *request.kernel || !is_called(each.kernel, *request.kernel)))
      return each.kernel.name != *request.kernel;
    return launched.contains(each.kernel.base_name) && !launches.contains(each.kernel.entry.symbol);
  });
}

// One that is not taken yet, and then is.
std::string variant_name(const std::string& function, std::set<std::string>& taken) {
  std::string name = join(
      mapped(matches("[A-Za-z0-9_]+", function), [](const Match& word) { return word[0]; }), "-");
  while (name.empty() || name == "all" || !taken.insert(name).second) name += '_';
  return name;
}

Bindings bindings_of(const UserFile& file, Answer& answer, const Worker& stock) {
  Bindings bindings{file.module()};
  std::set<std::string> names;
  for (const CatalogEntry& entry : stock.variants()) names.insert(entry.variant.name);
  for (KernelAnswer& each : answer.kernels) {
    if (!each.guess.binding) continue;
    each.guess.binding->variant = variant_name(each.kernel.name, names);
    bindings.kernels.push_back(*each.guess.binding);
  }
  return bindings;
}

// The peers get the problems that the user's kernels have.
void add_peers(const Worker& stock, const RunOptions& options, std::vector<CaseId>& cases) {
  for (const CaseId& id : std::vector(cases)) {
    Sweep sweep = options.sweep;
    sweep.ops = {id.op};
    sweep.types = {id.type};
    sweep.sizes = {id.size};
    sweep.caches = {id.cache};
    sweep.blocks = {automatic, 256};
    sweep.grids = sweep.items = {automatic};
    sweep.allow_unknown_names = true;
    sweep.driver_costs = false;
    // One launch shape of each: its own, where it has one.
    std::set<std::string> taken;
    for (const CaseId& peer : stock.select(sweep, Backend::cuda).cases) {
      if (taken.insert(peer.variant).second && std::ranges::count(cases, peer) == 0)
        cases.push_back(peer);
    }
  }
}

Report time_cases(const CheckRunner& runner, std::vector<CaseId> cases) {
  std::erase_if(cases,
                [&](const CaseId& id) { return !runner.options.sweep.filter(case_name(id)); });
  std::ranges::stable_sort(cases, {}, &CaseId::size);
  if (!cases.empty()) inform(fmt::format("Timing {}.", count_of(cases.size(), "case")));
  Report report = measure_cases(runner, {cases});
  if (!cases.empty() && report.conditions.empty())
    throw Error(ExitCode::no_gpu, "no usable GPU. " + report.cases.front().reason);
  return report;
}

// A block can pass its experiment by luck, as when unwritten shared memory holds zeros.
void state_blocks(const Examined& examined, KernelAnswer& answer, const Report& report) {
  std::vector<std::uint64_t> blocks = examined.blocks;
  std::erase_if(blocks, [&](std::uint64_t block) {
    const auto has = [&](Status status) {
      return std::ranges::any_of(report.cases, [&](const CaseResult& result) {
        return result.id->variant == answer.guess.binding->variant && result.id->block == block &&
               result.status == status;
      });
    };
    return has(Status::wrong_result) && !has(Status::ok);
  });
  if (!blocks.empty() && (examined.limits_block || blocks != examined.blocks))
    answer.guess.assumptions.push_back(
        fmt::format("The code is written for blocks of {}.", fmt::join(blocks, ", ")));
}

// A kernel that turns out wrong while it is timed keeps none of its times.
void settle(const CheckRunner& runner, const Examined& examined, KernelAnswer& answer,
            Report& report) {
  const std::string& variant = answer.guess.binding->variant;
  std::optional<CaseResult> proof = examined.proof;
  std::set<std::uint64_t> unsound_blocks;
  for (const CaseResult& result : report.cases) {
    if (proof || result.id->variant != variant || !is_failure(result.status)) continue;
    const bool is_own = result.id == answer.own_case;
    if ((is_own || result.id->block == examined.proven_block) &&
        result.status != Status::launch_error) {
      condemn(runner, proof.emplace(result), answer);
      if (!is_own) continue;
      answer.finding = own_launch_text(*std::exchange(answer.own_case, std::nullopt));
      std::ranges::copy(examined.causes_at_own_launch, std::back_inserter(answer.causes));
    } else if (unsound_blocks.insert(result.id->block).second) {
      answer.notes.push_back(fmt::format("It has no time at {} with blocks of {}: {}",
                                         count_of(result.id->size, "element"), result.id->block,
                                         result.reason));
    }
  }
  if (!proof) return state_blocks(examined, answer, report);
  std::erase_if(report.cases,
                [&](const CaseResult& result) { return result.id->variant == variant; });
  report.cases.push_back(*proof);
}

void try_kernels(const UserFile& file, const Worker& stock, const Target& target,
                 const RunOptions& options, Answer& answer) {
  const Bindings bindings = bindings_of(file, answer, stock);
  if (bindings.kernels.empty()) return;
  write_file(file.path_of("bindings.json"), bindings_to_text(bindings));
  const Worker worker(stock.path(),
                      {.force_jit = options.jit,
                       .variables = {{bindings_variable, file.path_of("bindings.json")}}});
  const CheckRunner runner{{worker, target, options, choose_timer(options, {target})}};
  std::map<KernelAnswer*, Examined> examined;
  std::vector<CaseId> cases;
  for (KernelAnswer& each : answer.kernels) {
    if (!each.guess.binding) continue;
    inform(fmt::format("Trying {}.", each.kernel.name));
    const Examined& found = examined[&each] = examine(runner, answer.limits, each);
    cases.insert(cases.end(), found.to_time.begin(), found.to_time.end());
  }
  add_peers(stock, options, cases);
  Report& report = answer.report.emplace(time_cases(runner, cases));
  for (auto& [each, found] : examined) settle(runner, found, *each, report);
}

// A GPU that is newer than the table has the limits of the last one before it.
DeviceLimits limits_near(Capability capability) {
  const std::vector<Capability> known = known_capabilities();
  DeviceLimits limits = limits_of(*std::prev(std::ranges::upper_bound(known, capability)));
  limits.capability = capability;
  return limits;
}

Tried tried_functions(const Worker& worker, const TryRequest& request,
                      const std::optional<std::string>& kernel) {
  TriedFunctions tried = try_functions(worker, request.options, kernel);
  return {answer_text(tried), tried.exit_code(), std::move(tried.report)};
}

Tried try_python(TryRequest request) {
  if (request.call || request.capability || !request.worker.empty())
    throw InputError("--call, --cc and --worker are for CUDA files.");
  if (request.operation) request.options.flags["ops"] = *request.operation;
  return tried_functions(Worker(request.file, {.python = request.python}), request, request.kernel);
}

Tried try_launcher(const TryRequest& request) {
  const Worker stock(request.worker);
  std::set<std::string> names;
  std::set<std::string> operations;
  for (const CatalogEntry& entry : stock.variants()) {
    names.insert(entry.variant.name);
    operations.insert(entry.variant.operation);
  }
  const std::vector<std::string> known(operations.begin(), operations.end());
  if (!request.operation)
    throw InputError("--call needs --op, to say what the function computes: " + join(known, ", ") +
                     '.');
  const Variant variant{known[parse_choice(*request.operation, "--op", known)],
                        variant_name(*request.call, names)};
  const RunOptions options = options_of(request.options);
  const UserFile file(
      request.file,
      parse_capability(stock.targets(options).front().entry.device.compute_capability, "the GPU"));
  write_file(file.path_of("bindings.json"),
             bindings_to_text({.launchers = file.launcher_library(*request.call, variant)}));
  const Worker worker(stock.path(),
                      {.force_jit = options.jit,
                       .variables = {{bindings_variable, file.path_of("bindings.json")}}});
  return tried_functions(worker, request, variant.name);
}

Answer try_plain_kernels(const TryRequest& request) {
  const RunOptions options = options_of(request.options);
  const std::string operation = operation_of(request, options);
  std::optional<Capability> asked;
  if (request.capability)
    asked = limits_of(parse_capability(*request.capability, "--cc")).capability;
  const Worker stock(request.worker);
  if (stock.external()) throw InputError("--worker: `try` needs a warpgauge worker.");
  Answer answer;
  std::optional<Target> target;
  try {
    target = stock.targets(options).front();
  } catch (const NoGpu& none) {
    answer.no_gpu = none.reason();
  }
  const std::optional<Capability> capability =
      target ? parse_capability(target->entry.device.compute_capability, "the GPU") : asked;
  const std::vector<std::uint64_t>& blocks = options.sweep.blocks;
  const TemplateChoice choice{options.sweep.types,
                              blocks.size() == 1 && blocks[0] != automatic ? blocks[0] : 256};
  UserFile file(request.file, capability);
  file.find_kernels(choice);
  if (!file.compiler_warnings().empty()) inform(file.compiler_warnings() + '\n');
  answer.file = file.name();
  answer.warnings = file.warnings();
  answer.way_on = call_hint(file);
  answer.limits = limits_near(capability.value_or(file.built_for()));
  answer.kernels = guess_all(file, request, operation);
  if (!target) {
    keep_chosen(request, {}, answer);
    if (answer.limits.capability != file.built_for()) {
      answer.warnings.push_back(fmt::format(
          "This nvcc cannot build for {}, so the registers are those for {}.",
          capability_name(answer.limits.capability), capability_name(file.built_for())));
    }
    return answer;
  }
  const DeviceLock turn(*target, inform);
  std::map<std::string, std::uint64_t> launches;
  if (file.source().has_main) {
    std::optional<UserFile> other;
    if (asked && asked != capability) other.emplace(request.file, asked).find_kernels(choice);
    inform("Running the program.");
    launches = run_as_written(other ? *other : file, *target, options.timeout_s, answer);
  }
  keep_chosen(request, launches, answer);
  try_kernels(file, stock, *target, options, answer);
  return answer;
}

}  // namespace

Tried try_file(const TryRequest& request) {
  catch_interrupts();
  if (is_python_file(request.file)) return try_python(request);
  if (request.python) throw InputError("--python is for a .py file.");
  if (request.call) return try_launcher(request);
  Answer answer = try_plain_kernels(request);
  return {answer_text(answer), answer.exit_code(), std::move(answer.report)};
}

}  // namespace warpgauge
