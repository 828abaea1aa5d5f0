// A worker program, and the questions that it answers without measuring.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "plan/options.hpp"
#include "protocol/protocol.hpp"
#include "run/processes/driver_folder.hpp"
#include "run/processes/external_program.hpp"
#include "run/processes/python_file.hpp"

namespace warpgauge {

// A device that a worker can use.
struct Target {
  Backend backend = Backend::cuda;
  std::uint64_t index = 0;
  InventoryEntry entry;
};

class NoGpu : public Error {
 public:
  explicit NoGpu(const std::string& reason)
      : Error(ExitCode::no_gpu,
              "no usable GPU. " + reason + "\nTo measure the CPU instead, use --device cpu."),
        reason_(reason) {}
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  std::string reason_;
};

struct WorkerSetup {
  bool force_jit = false;  // the driver compiles the kernels' PTX
  std::optional<DriverFolder> driver;
  Variables variables;
  std::optional<std::string> python{};  // for a .py file
};

class Worker {
 public:
  // An empty path is the warpgauge-worker beside this program. Throws InputError for a program that
  // is neither a worker, a Python file nor an ExternalProgram.
  explicit Worker(const std::filesystem::path& path = {}, WorkerSetup setup = {});

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::optional<ExternalProgram>& external() const { return external_; }

  // "--worker PATH", and any --python, as words of a shell's command.
  [[nodiscard]] std::string as_options() const;

  [[nodiscard]] const std::vector<CatalogEntry>& variants() const { return catalog_.offers; }

  // From now on no two of its processes share a layout in memory, as the forks of a Python file do.
  void stop_forking() const {
    if (python_file_) python_file_->stop_forking();
  }

  // Starts a process of it. Throws InputError.
  [[nodiscard]] WorkerProcess start(Request request, std::vector<std::string> launcher = {}) const;

  // Of the program's files, which are read on the first call.
  [[nodiscard]] const std::string& hash() const;

  // Throws InputError if the file was rebuilt or removed, since one report describes one build.
  void require_unchanged() const;

  // Throws Error (no GPU) for a GPU's cases if the worker was built without CUDA.
  [[nodiscard]] Selection select(const Sweep& sweep, Backend backend) const;
  // The same with its warnings printed. Throws Error when there is no case.
  [[nodiscard]] Selection plan(const RunOptions& options) const;

  // Throws Error (no GPU), with the reason, unless one is usable. Others may have a problem.
  [[nodiscard]] std::vector<Target> targets(const RunOptions& options) const;

  // The cases that a capability would refuse, each with the reason.
  [[nodiscard]] std::vector<CaseResult> refusals(const std::vector<CaseId>& cases,
                                                 const std::string& capability) const;

 private:
  [[nodiscard]] std::vector<Message> ask(const Request& request,
                                         const Invocation& invocation) const;
  [[nodiscard]] Invocation invocation(std::vector<std::string> launcher = {}) const;
  [[nodiscard]] Variables all_variables() const;
  void prove_timer(Target& target) const;
  void read_catalog();
  void require_backend(Backend backend) const;

  std::filesystem::path path_;
  std::optional<DriverFolder> driver_;
  Variables variables_;
  std::optional<TemporaryFolder> jit_cache_;
  std::map<std::filesystem::path, std::filesystem::file_time_type> written_;  // of its files
  std::optional<std::string> python_;
  std::optional<PythonFile> python_file_;
  Catalog catalog_;
  std::optional<ExternalProgram> external_;
  mutable std::string hash_;
};

Timer choose_timer(const RunOptions& options, const std::vector<Target>& targets);

}  // namespace warpgauge
