#include "supervise/worker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/fingerprint.hpp"
#include "core/text.hpp"
#include "supervise/interrupt.hpp"
#include "supervise/worker_process.hpp"

namespace warpgauge {
namespace {

constexpr const char* built_without_cuda =
    "This worker was built without CUDA. Install the CUDA toolkit and build again.";

[[noreturn]] void throw_no_gpu(const std::string& reason) {
  throw Error(ExitCode::no_gpu,
              "no usable GPU. " + reason + "\nTo measure the CPU instead, use --device cpu.");
}

std::filesystem::file_time_type time_written(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::last_write_time(path, ignored);
}

bool is_index(const std::string& text) {
  return !text.empty() && text.size() <= 3 &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

bool is_named_by(const Target& target, const std::string& option) {
  if (option == "all" || option == "cpu") return true;
  if (is_index(option)) return std::stoul(option) == target.index;
  const std::string& uuid = target.entry.device.uuid;
  return uuid.starts_with(option) || uuid.starts_with("GPU-" + option);
}

void require_device_option(const std::string& option) {
  const std::string_view uuid = std::string_view(option).substr(option.starts_with("GPU-") ? 4 : 0);
  const bool is_uuid =
      uuid.size() >= 4 && uuid.find_first_not_of("0123456789abcdef-") == std::string::npos;
  if (option == "all" || option == "cpu" || is_index(option) || is_uuid) return;
  throw InputError(fmt::format("--device: '{}' is not a GPU's index or UUID, 'all' or 'cpu'.",
                               printable(option)));
}

}  // namespace

Backend backend_of(const std::string& device_option) {
  require_device_option(device_option);
  return device_option == "cpu" ? Backend::cpu : Backend::cuda;
}

Worker::Worker(const std::filesystem::path& path, bool force_jit)
    : path_(path.empty()
                ? std::filesystem::read_symlink("/proc/self/exe").parent_path() / "warpgauge-worker"
                : path),
      force_jit_(force_jit),
      written_(time_written(path_)) {
  const std::vector<Message> answer = ask({.action = Action::catalog});
  const std::optional<Catalog> catalog = answer.empty() ? std::nullopt : answer.front().catalog;
  if (!catalog) {
    throw InputError(
        fmt::format("{} is not a warpgauge worker. Build one with warpgauge_add_worker().",
                    printable(path_.string())));
  }
  catalog_ = *catalog;
  if (catalog_.protocol > protocol_version) {
    throw InputError(fmt::format(
        "{} speaks protocol {}, and this warpgauge only up to {}. Use a newer warpgauge.",
        printable(path_.string()), catalog_.protocol, protocol_version));
  }
}

std::vector<Message> Worker::ask(const Request& request) const {
  using Kind = WorkerEvent::Kind;
  // Waking a driver with many GPUs can take most of a minute.
  const std::chrono::seconds patience(request.action == Action::catalog ? 20 : 120);
  const Clock::time_point until = Clock::now() + patience;
  WorkerProcess process(path_, force_jit_, request);
  std::vector<Message> messages;
  WorkerEvent event;
  while ((event = process.next(until)).kind == Kind::message && !event.message.error) {
    messages.push_back(std::move(event.message));
  }
  throw_if_interrupted();
  if (event.kind == Kind::ended && event.detail == "exited with code 0") return messages;

  std::string problem = event.detail;
  if (event.message.error) problem = "says that " + printable(*event.message.error);
  if (event.kind == Kind::garbled)
    problem = fmt::format("sent '{}', which is no message", event.detail);
  if (event.kind == Kind::silent) problem = fmt::format("gave no answer in {} s", patience.count());
  problem = fmt::format("the worker {} {}", printable(path_.string()), problem);
  if (request.action == Action::inventory) throw_no_gpu("Asked for its devices, " + problem + ".");
  throw InputError(problem);
}

const std::string& Worker::hash() const {
  if (hash_.empty()) hash_ = fingerprint(read_file(path_, UINT64_MAX));
  return hash_;
}

void Worker::require_unchanged() const {
  if (time_written(path_) == written_) return;
  throw InputError(fmt::format("The worker {} was rebuilt or removed during the run.",
                               printable(path_.filename().string())));
}

bool Worker::has(Backend backend) const {
  return std::ranges::find(catalog_.backends, backend) != catalog_.backends.end();
}

Selection Worker::select(const Sweep& sweep, Backend backend) const {
  if (!has(backend)) throw_no_gpu(built_without_cuda);
  return select_cases(sweep, catalog_.offers, backend);
}

Inventory Worker::inventory(Backend backend) const {
  if (!has(backend)) return {.problem = built_without_cuda};
  for (const Message& message : ask({.action = Action::inventory, .backend = backend})) {
    if (message.inventory) return *message.inventory;
  }
  return {.problem = "The worker listed no devices."};
}

std::vector<Target> Worker::targets(const std::string& device_option) const {
  const Backend backend = backend_of(device_option);
  const Inventory found = inventory(backend);
  if (found.entries.empty()) throw_no_gpu(found.problem);

  std::vector<Target> chosen;
  std::vector<std::string> known;
  for (const InventoryEntry& entry : found.entries) {
    const Target target{backend, known.size(), entry};
    known.push_back(fmt::format("{} ({}, {})", target.index, entry.device.name, entry.device.uuid));
    if (is_named_by(target, device_option)) chosen.push_back(target);
  }
  if (chosen.empty()) {
    throw_no_gpu(fmt::format("There is no GPU {}. The visible ones are {}.", device_option,
                             join(known, ", ")));
  }
  if (chosen.size() > 1 && device_option != "all") {
    throw InputError(fmt::format("--device: {} is the start of {} UUIDs. Give more of it.",
                                 device_option, chosen.size()));
  }
  const auto is_usable = [](const Target& target) { return target.entry.problem.empty(); };
  if (std::ranges::none_of(chosen, is_usable)) throw_no_gpu(chosen.front().entry.problem);
  return chosen;
}

std::vector<CaseResult> Worker::refusals(const std::vector<CaseId>& cases,
                                         const std::string& capability) const {
  Request request{.action = Action::shapes, .capability = capability};
  for (const CaseId& id : cases) request.cases.push_back(case_name(id));
  std::vector<CaseResult> refused;
  for (const Message& message : ask(request)) {
    if (message.result) refused.push_back(*message.result);
  }
  return refused;
}

}  // namespace warpgauge
