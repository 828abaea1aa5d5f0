// A Python file as a worker. One process imports it, and forks a fresh one for each request.
#pragma once

#include "run/processes/worker_process.hpp"

namespace warpgauge {

inline bool is_python_file(const std::filesystem::path& path) { return path.extension() == ".py"; }

class PythonFile {
 public:
  // `python` is a path or a name on PATH, and by default python3. Throws InputError.
  PythonFile(const std::filesystem::path& file, const std::optional<std::string>& python,
             const Variables& variables);

  // It forks where it can, which it cannot under a launcher.
  [[nodiscard]] Invocation invocation(std::vector<std::string> launcher) const;

  // Each request then gets a process that is started anew.
  void stop_forking() const { importer_.reset(); }

  // The worker's layers and the built-in kernels.
  static std::filesystem::path library();

 private:
  [[nodiscard]] pid_t fork_ready(int request, int messages) const;

  Invocation fresh_;
  Descriptor connection_;
  mutable std::optional<WorkerProcess> importer_;
};

}  // namespace warpgauge
