#include "tryout/functions.hpp"

#include <fmt/format.h>

#include <set>

#include "base/console.hpp"
#include "base/input/numbers.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "run/device_lock.hpp"
#include "run/edge_cases/checks.hpp"
#include "run/interrupt.hpp"

namespace warpgauge {
namespace {

bool is_case_of(const CaseId& id, const Variant& variant) {
  return id.op == variant.operation && id.variant == variant.name;
}

RunOptions function_options(GivenOptions given, const std::vector<CatalogEntry>& own) {
  const OptionTexts named = given_texts(given);
  OptionTexts usual{{"rounds", "3"}, {"timeout", "20"}, {"bits", "true"}, {"blocks", "256,auto"}};
  if (std::ranges::count(own, Backend::cuda, &CatalogEntry::backend) == 0) usual["device"] = "cpu";
  for (const auto& [name, text] : usual) {
    if (!named.contains(name)) given.flags[name] = text;
  }
  RunOptions options = parse_run_options(given, "quick");
  options.bits_of_built_ins = named.contains("bits");
  if (options.device.is_every_gpu())
    throw InputError("--device: `try` runs on one GPU. Give its index or its UUID.");
  if (options.sanitize) find_sanitizer();
  return options;
}

// A kernel in each type that it lists, and its peers wherever it has a case.
void add_cases_and_peers(const Worker& worker, const RunOptions& options, const CatalogEntry& own,
                         std::vector<CaseId>& cases) {
  Sweep sweep = options.sweep;
  if (!sweep.ops.empty() && std::ranges::count(sweep.ops, own.variant.operation, lowercase) == 0)
    return;
  sweep.ops = {own.variant.operation};
  if (own.lists_types && !sweep.types_are_given) sweep.types = own.types;
  std::erase_if(sweep.types, [&](Type type) { return std::ranges::count(own.types, type) == 0; });
  sweep.types_are_given = sweep.allow_unknown_names = true;
  if (sweep.variants.empty()) sweep.variants = {"cub", "tuned"};
  if (own.backend == Backend::cpu && options.sweep.variants.empty()) sweep.variants = {"naive"};
  sweep.variants.push_back(own.variant.name);
  const std::vector<CaseId> selected = worker.select(sweep, own.backend).cases;
  for (const CaseId& id : selected) {
    CaseId own_choice = id;
    own_choice.block = automatic;
    // A peer that picks its own block needs no other.
    const bool is_spare = id.block != automatic && id.variant != own.variant.name &&
                          std::ranges::count(selected, own_choice) > 0;
    if (!is_spare && std::ranges::count(cases, id) == 0) cases.push_back(id);
  }
}

// Each case of a kernel that hangs would take the whole time limit, so one goes first, alone.
NameFilter without_hanging(Session& session, const TriedFunctions& tried) {
  std::set<std::string, std::less<>> firsts;
  for (const CatalogEntry& own : tried.kernels) {
    const auto cases = tried.cases_of(own.variant);
    if (!cases.empty()) firsts.insert(cases[0]->name);
  }
  session.measure_round(0, [&](std::string_view name) { return firsts.contains(name); });
  std::set<std::string, std::less<>> skipped;
  for (const CaseResult& result : session.report().cases) {
    if (result.status != Status::timeout) continue;
    for (const CaseResult* other : tried.cases_of({result.id->op, result.id->variant}))
      skipped.insert(other->name);
  }
  return [skipped](std::string_view name) { return !skipped.contains(name); };
}

}  // namespace

std::vector<const CaseResult*> TriedFunctions::cases_of(const Variant& variant) const {
  std::vector<const CaseResult*> cases;
  for (const CaseResult& result : report.cases) {
    if (is_case_of(*result.id, variant)) cases.push_back(&result);
  }
  return cases;
}

ExitCode TriedFunctions::exit_code() const {
  ExitCode code = ExitCode::fine;
  for (const CatalogEntry& own : kernels) {
    const std::vector<const CaseResult*> cases = cases_of(own.variant);
    const auto statuses = mapped(cases, &CaseResult::status);
    if (std::ranges::any_of(statuses, is_failure)) return ExitCode::failure;
    if (std::ranges::count(statuses, Status::ok) == 0 ||
        std::ranges::count(statuses, Status::not_run) > 0)
      code = ExitCode::no_verdict;
  }
  return code;
}

TriedFunctions try_functions(const Worker& worker, GivenOptions given,
                             const std::optional<std::string>& kernel) {
  TriedFunctions tried{worker.variants()};
  std::erase_if(tried.kernels, std::mem_fn(&CatalogEntry::built_in));
  if (kernel) {
    std::set<std::string> known;
    for (const CatalogEntry& own : tried.kernels) known.insert(own.variant.name);
    const std::vector<std::string> names(known.begin(), known.end());
    const std::string& name = names[parse_choice(*kernel, "--kernel", names)];
    std::erase_if(tried.kernels, [&](const CatalogEntry& own) { return own.variant.name != name; });
  }
  const RunOptions options = function_options(std::move(given), tried.kernels);
  const Target target = worker.targets(options).front();
  Selection selection;
  for (const CatalogEntry& own : tried.kernels) {
    if (own.backend == target.backend) add_cases_and_peers(worker, options, own, selection.cases);
  }
  const Testbed testbed{worker, target, options, choose_timer(options, {target})};
  tried.report = testbed.blank_report(selection);
  // A PyTorch kernel has an entry for each device. One that is only for the other stays, untried.
  const std::vector<CatalogEntry> entries = tried.kernels;
  std::erase_if(tried.kernels, [&](const CatalogEntry& own) {
    if (own.backend == target.backend) return tried.cases_of(own.variant).empty();
    return !tried.cases_of(own.variant).empty() || !options.sweep.ops.empty() ||
           std::ranges::any_of(entries, [&](const CatalogEntry& other) {
             return other.backend == target.backend && other.variant.name == own.variant.name;
           });
  });
  if (tried.kernels.empty())
    throw Error(ExitCode::no_verdict, "these options select no case of the file's kernels.");

  const DeviceLock turn(target, inform);
  inform(fmt::format("Checking and timing {}.", count_of(selection.cases.size(), "case")));
  Session session(testbed, tried.report);
  const NameFilter wanted = without_hanging(session, tried);
  Report own_cases = tried.report;
  std::erase_if(own_cases.cases, [&](const CaseResult& result) {
    return !wanted(result.name) ||
           std::ranges::none_of(tried.kernels, [&](const CatalogEntry& own) {
             return is_case_of(*result.id, own.variant);
           });
  });
  for (const CaseResult& failure : failures_in_checks(testbed, own_cases))
    session.record({.result = failure});
  for (std::uint64_t round = 0; round < options.rounds && session.measure_round(round, wanted);)
    ++round;
  throw_if_interrupted();
  if (!session.device_problem().empty() && exit_code_of(session.report()) != ExitCode::failure)
    throw Error(ExitCode::no_verdict, "the run could not go on. " + session.device_problem());
  tried.report = session.finished_report();
  return tried;
}

}  // namespace warpgauge
