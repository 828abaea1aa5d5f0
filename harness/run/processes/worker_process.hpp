// One running worker.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <unistd.h>
#include <functional>
#include <map>
#include "base/files.hpp"
#include "protocol/protocol.hpp"

namespace warpgauge {

using Clock = std::chrono::steady_clock;

struct WorkerEvent {
  enum class Kind : std::uint8_t { message, ended, garbled, silent, interrupted };

  Kind kind = Kind::silent;
  Message message;
  std::string detail;      // how it ended ("was killed by SIGSEGV"), or what was garbled
  bool succeeded = false;  // it ended with exit code 0
};

using Variables = std::map<std::string, std::string>;

struct Invocation {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  Variables variables;                // besides this process's own, or in their place
  std::vector<std::string> launcher;  // a program that starts it, by its path, and its arguments
  int standard_output = STDERR_FILENO;
  int standard_error = STDERR_FILENO;
  int standard_input = STDIN_FILENO;
  // Optional. Returns a child of this process that has these two descriptors and is the worker
  // already; or 0, and the program is started after all.
  std::function<pid_t(int request, int messages)> fork_ready{};
};

class WorkerProcess {
 public:
  // It dies with this process, however that ends. Throws InputError when it cannot be started.
  WorkerProcess(const Invocation& invocation, const Request& request);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  // Kills it, and waits until it has let go of the GPU.
  ~WorkerProcess();

  // `silent` when nothing has happened by then.
  WorkerEvent next(Clock::time_point until);
  [[nodiscard]] bool exited() const;

 private:
  std::optional<WorkerEvent> take_line();
  WorkerEvent ending();
  std::optional<int> reap(Clock::duration patience);

  pid_t pid_ = -1;
  Descriptor messages_;
  std::string unread_;
};

// A file in memory, for a program to print to.
class CapturedOutput {
 public:
  CapturedOutput();
  [[nodiscard]] int descriptor() const { return file_.get(); }
  [[nodiscard]] std::string text() const;

 private:
  Descriptor file_;
};

struct ProgramRun {
  WorkerEvent ending;  // `silent` if it ran out of time
  std::string standard_output;
  std::string output;  // that, and then its standard error
};

// Runs a program that is no worker to its end. `on_tick` is called a few times a second.
ProgramRun run_program(
    Invocation invocation, double timeout_s, const std::function<void()>& on_tick = [] {});

}  // namespace warpgauge
