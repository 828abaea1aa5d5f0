#include "run/processes/worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/fingerprint.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "report/driver_name.hpp"
#include "run/interrupt.hpp"
#include "run/processes/worker_process.hpp"

namespace warpgauge {
namespace {

std::filesystem::file_time_type time_written(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::last_write_time(path, ignored);
}

// CUDA lists one slice only: the first that this variable names, if it is set.
void expose_slice(const std::string& slice) {
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible != nullptr && std::string_view(visible).find(slice) == std::string_view::npos) {
    throw NoGpu(
        fmt::format("CUDA_VISIBLE_DEVICES hides {}. Add it there, or unset the variable.", slice));
  }
  ::setenv("CUDA_VISIBLE_DEVICES", slice.c_str(), 1);
}

bool is_chosen(const Target& target, const DeviceChoice& choice) {
  if (choice.index) return *choice.index == target.index;
  const std::string& uuid = target.entry.device.uuid;
  return choice.is_mig || uuid.starts_with(choice.uuid) || uuid.starts_with("GPU-" + choice.uuid);
}

}  // namespace

Worker::Worker(const std::filesystem::path& path, WorkerSetup setup)
    : path_(path.empty()
                ? std::filesystem::read_symlink("/proc/self/exe").parent_path() / "warpgauge-worker"
                : path),
      driver_(std::move(setup.driver)),
      variables_(std::move(setup.variables)),
      written_{{path_, time_written(path_)}},
      python_(std::move(setup.python)) {
  keep_input(path_);
  if (setup.force_jit) jit_cache_.emplace();
  if (is_python_file(path_)) {
    python_file_.emplace(path_, python_, all_variables());
  } else if (python_) {
    throw InputError("--python is for a worker that is a .py file.");
  }
  read_catalog();
  for (const std::string& source : catalog_.sources) {
    keep_input(source);
    written_.emplace(source, time_written(source));
  }
  if (catalog_.protocol > protocol_version) {
    throw InputError(fmt::format(
        "{} speaks protocol {}, and this warpgauge only up to {}. Use a newer warpgauge.",
        printable(path_.string()), catalog_.protocol, protocol_version));
  }
}

void Worker::read_catalog() {
  // Another kind of program would complain of the argument, or else run all its benchmarks.
  const CapturedOutput output;
  Invocation quiet = invocation();
  quiet.variables["BENCHMARK_LIST_TESTS"] = "true";
  quiet.standard_output = quiet.standard_error = output.descriptor();
  try {
    const std::vector<Message> answer = ask({.action = Action::catalog}, quiet);
    if (answer.empty() || !answer.front().catalog) {
      throw InputError(
          python_file_
              ? fmt::format("{} ended with no answer. If it is not Python, name an interpreter "
                            "with --python.",
                            printable(python_.value_or("python3")))
              : fmt::format(
                    "{} is not a warpgauge worker, nor a Google Benchmark or NVBench program. "
                    "Build one with warpgauge_add_worker().",
                    printable(path_.string())));
    }
    catalog_ = *answer.front().catalog;
    std::ranges::copy(catalog_.extra_offers, std::back_inserter(catalog_.offers));
  } catch (const InputError&) {
    if (!python_file_) external_ = ExternalProgram::recognise(path_, all_variables());
    if (external_) return;
    std::ignore = write_all(STDERR_FILENO, output.text());
    throw;
  }
}

WorkerProcess Worker::start(Request request, std::vector<std::string> launcher) const {
  if (driver_) request.driver = driver_->library();
  return {invocation(std::move(launcher)), request};
}

Invocation Worker::invocation(std::vector<std::string> launcher) const {
  if (python_file_) return python_file_->invocation(std::move(launcher));
  return {path_, {serve_argument}, all_variables(), std::move(launcher)};
}

std::string Worker::as_options() const {
  return "--worker " + shell_word(path_) + (python_ ? " --python " + shell_word(*python_) : "");
}

Variables Worker::all_variables() const {
  Variables variables = variables_;
  if (driver_) variables.merge(driver_->variables());
  // A cache of the run's own: this driver compiles each kernel, and only once.
  if (jit_cache_) {
    variables.insert({{"CUDA_FORCE_PTX_JIT", "1"},
                      {"CUDA_CACHE_PATH", jit_cache_->path().string()},
                      {"CUDA_CACHE_DISABLE", "0"},
                      {"CUDA_CACHE_MAXSIZE", "2147483648"}});
  }
  return variables;
}

std::vector<Message> Worker::ask(const Request& request, const Invocation& invocation) const {
  // Waking a driver with many GPUs can take most of a minute.
  const std::chrono::seconds patience(request.action == Action::catalog && !python_file_ ? 20
                                                                                         : 120);
  WorkerProcess process(invocation, request);
  const Clock::time_point until = Clock::now() + patience;
  std::vector<Message> messages;
  WorkerEvent event;
  while ((event = process.next(until)).kind == WorkerEvent::Kind::message && !event.message.error) {
    messages.push_back(std::move(event.message));
  }
  throw_if_interrupted();
  if (event.succeeded) return messages;

  std::string problem = event.detail;
  if (event.message.error) problem = "says that " + printable(*event.message.error);
  if (event.kind == WorkerEvent::Kind::garbled)
    problem = fmt::format("sent '{}', which is no message", event.detail);
  if (event.kind == WorkerEvent::Kind::silent)
    problem = fmt::format("gave no answer in {} s", patience.count());
  problem = fmt::format("the worker {} {}", printable(path_.string()), problem);
  if (python_file_ && event.message.error)
    problem = printable(path_.string() + ": " + *event.message.error);
  if (request.action == Action::inventory) throw NoGpu("Asked for its devices, " + problem + ".");
  throw InputError(problem);
}

const std::string& Worker::hash() const {
  if (!hash_.empty()) return hash_;
  std::string content = read_file(python_file_ ? PythonFile::library() : path_, UINT64_MAX);
  for (const std::string& source : catalog_.sources) content += read_file(source);
  for (const auto& [name, version] : catalog_.versions) content += name + version;
  return hash_ = fingerprint(content);
}

void Worker::require_unchanged() const {
  for (const auto& [file, time] : written_) {
    if (time_written(file) == time) continue;
    throw InputError(fmt::format(
        fmt::runtime(python_file_ ? "{} was changed or removed during the run."
                                  : "The worker {} was rebuilt or removed during the run."),
        printable(file.filename().string())));
  }
}

void Worker::require_backend(Backend backend) const {
  if (std::ranges::count(catalog_.backends, backend) > 0) return;
  throw NoGpu("This worker was built without CUDA. Install the CUDA toolkit and build again.");
}

Selection Worker::select(const Sweep& sweep, Backend backend) const {
  if (external_) {
    Selection selection{.others = external_->names()};
    selection.filtered_out = std::erase_if(selection.others, [&](const std::string& name) {
      return sweep.filter && !sweep.filter(name);
    });
    return selection;
  }
  require_backend(backend);
  return select_cases(python_file_ ? around_own_kernels(sweep, catalog_.offers, backend) : sweep,
                      catalog_.offers, backend);
}

Selection Worker::plan(const RunOptions& options) const {
  if (external_) external_->review(options);
  if (external_ && external_->source() == Source::nvbench) return {};
  Selection selection = select(options.sweep, options.device.backend);
  if (external_ && external_->names().empty())
    throw Error(ExitCode::no_verdict, "the program has no benchmarks.");
  for (const std::string& warning : selection.warnings) warn(warning);
  if (selection.cases.empty() && selection.others.empty()) {
    throw Error(ExitCode::no_verdict,
                selection.filtered_out == 0
                    ? "these options select no case. Loosen those named above."
                    : fmt::format("--filter '{}' matches none of the {} that the other options "
                                  "select. `warpgauge list` prints their names.",
                                  printable(options.texts.at("filter")),
                                  count_of(selection.filtered_out, "case")));
  }
  return selection;
}

std::vector<Target> Worker::targets(const RunOptions& options) const {
  const DeviceChoice& choice = options.device;
  if (external_ && driver_)
    throw InputError(
        "a driver's folder needs a warpgauge worker, which can confirm that it was loaded.");
  if (external_) return {{Backend::cpu}};  // whose lock serves for all such programs
  if (driver_ && choice.backend == Backend::cpu)
    throw InputError("a driver's folder has no meaning with --device cpu.");
  require_backend(choice.backend);
  if (choice.is_mig) expose_slice("MIG-" + choice.uuid);
  if (choice.is_mig) stop_forking();  // a fork would not see the slice
  Inventory found{.problem = "The worker listed no devices."};
  for (const Message& message :
       ask({.action = Action::inventory, .backend = choice.backend}, invocation())) {
    found = message.inventory.value_or(found);
  }
  if (driver_) driver_->confirm(found);
  if (found.entries.empty()) throw NoGpu(found.problem);

  std::vector<Target> chosen;
  std::vector<std::string> known;
  for (InventoryEntry& entry : found.entries) {
    if (found.driver && !found.driver->version.empty()) {
      entry.software.driver = found.driver->version;
      entry.software.kernel_module = found.driver->kernel_module;
    } else {
      name_the_library(entry.software);
    }
    const Target target{choice.backend, known.size(), entry};
    known.push_back(fmt::format("{} ({}, {})", target.index, entry.device.name, entry.device.uuid));
    if (is_chosen(target, choice)) chosen.push_back(target);
  }
  if (chosen.empty()) {
    throw NoGpu(fmt::format("There is no GPU {}. The visible ones are {}.",
                            choice.index ? std::to_string(*choice.index) : choice.uuid,
                            join(known, ", ")));
  }
  if (chosen.size() > 1 && !choice.is_every_gpu()) {
    throw InputError(fmt::format("--device: {} is the start of {} UUIDs. Give more of it.",
                                 choice.uuid, chosen.size()));
  }
  const auto is_usable = [](const Target& target) { return target.entry.problem.empty(); };
  if (std::ranges::none_of(chosen, is_usable)) throw NoGpu(chosen.front().entry.problem);
  for (Target& target : chosen) {
    if (choice.backend == Backend::cuda && options.timer != Timer::events && is_usable(target))
      prove_timer(target);
  }
  return chosen;
}

std::vector<CaseResult> Worker::refusals(const std::vector<CaseId>& cases,
                                         const std::string& capability) const {
  Request request{.action = Action::shapes, .capability = capability};
  for (const CaseId& id : cases) request.cases.push_back(case_name(id));
  std::vector<CaseResult> refused;
  for (const Message& message : ask(request, invocation())) {
    if (message.result) refused.push_back(*message.result);
  }
  return refused;
}

// In a process of its own, so that a CUPTI that crashes or hangs costs only the timer.
void Worker::prove_timer(Target& target) const {
  const Request request{
      .action = Action::inventory, .device = target.index, .timer = Timer::kernel};
  try {
    for (const Message& message : ask(request, invocation())) {
      if (!message.inventory || message.inventory->entries.size() <= target.index) continue;
      const InventoryEntry& proven = message.inventory->entries[target.index];
      target.entry.timer_problem = proven.timer_problem;
      target.entry.software.cupti = proven.software.cupti;
    }
  } catch (const NoGpu& error) {
    target.entry.timer_problem = "CUPTI did not survive its trial. " + error.reason();
  }
}

Timer choose_timer(const RunOptions& options, const std::vector<Target>& targets) {
  return choose_timer(options.timer, mapped(targets, &Target::entry));
}

}  // namespace warpgauge
