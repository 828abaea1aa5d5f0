#include "run/processes/worker_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <map>
#include <thread>
#include <tuple>
#include <vector>

#include "base/errors.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "run/interrupt.hpp"

namespace warpgauge {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t longest_line_bytes = 16U << 20U;

std::vector<std::string> environment_with(const Variables& own) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : own) variables.push_back(fmt::format("{}={}", name, value));
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    // Google Benchmark would take these for flags.
    if (!variable.starts_with("BENCHMARK_") &&
        !own.contains(variable.substr(0, variable.find('='))))
      variables.push_back(variable);
  }
  return variables;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers = mapped(words, [](std::string& word) { return word.data(); });
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void throw_cannot_start(const std::filesystem::path& program, int error_number) {
  throw InputError(fmt::format("cannot start the worker {}: {}", printable(program.string()),
                               system_message(error_number)));
}

// Numbered above the descriptors that the worker is given, so that placing one cannot close
// another.
Descriptor moved_up(int number) {
  const Descriptor low(number);
  return Descriptor(low ? ::fcntl(number, F_DUPFD_CLOEXEC, message_descriptor + 1) : -1);
}

std::array<Descriptor, 2> make_pipe() {
  std::array<int, 2> ends{-1, -1};
  std::ignore = ::pipe2(ends.data(), O_CLOEXEC);
  return {moved_up(ends[0]), moved_up(ends[1])};
}

std::string signal_text(int number) {
  // glibc's sigabbrev_np is newer than the systems that the portable package runs on.
  const std::map<int, std::string> names{
      {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},  {SIGILL, "SIGILL"},
      {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}};
  const std::string text = fmt::format(
      "{} ({})", names.contains(number) ? names.at(number) : fmt::format("signal {}", number),
      strsignal(number));
  return number == SIGKILL ? text + ", perhaps for want of host memory" : text;
}

}  // namespace

WorkerProcess::WorkerProcess(const Invocation& invocation, const Request& request) {
  const std::filesystem::path& program = invocation.program;
  // A file in memory, not a pipe: a long request would fill a pipe before the worker reads it.
  const Descriptor request_file = moved_up(::memfd_create("warpgauge-request", MFD_CLOEXEC));
  auto [messages, messages_sink] = make_pipe();
  auto [exec_error, exec_error_sink] = make_pipe();
  if (!request_file || !messages_sink || !exec_error_sink ||
      !write_all(request_file.get(), request_to_text(request)) ||
      ::lseek(request_file.get(), 0, SEEK_SET) != 0) {
    throw_cannot_start(program, errno);
  }
  messages_ = std::move(messages);
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, no exit could be seen
  if (invocation.fork_ready) pid_ = invocation.fork_ready(request_file.get(), messages_sink.get());
  if (pid_ > 0) return;

  std::vector<std::string> arguments = invocation.launcher;
  arguments.push_back(std::filesystem::absolute(program).string());
  arguments.insert(arguments.end(), invocation.arguments.begin(), invocation.arguments.end());
  std::vector<std::string> variables = environment_with(invocation.variables);
  const std::vector<char*> argv = null_terminated(arguments);
  const std::vector<char*> envp = null_terminated(variables);

  const pid_t parent = ::getpid();
  pid_ = ::fork();
  if (pid_ < 0) throw_cannot_start(program, errno);
  if (pid_ == 0) {
    // In a group of its own, Ctrl-C reaches the command alone and is not mistaken for a crash.
    ::setpgid(0, 0);
    std::signal(SIGTTOU, SIG_IGN);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) ::_exit(1);
    ::dup2(invocation.standard_input, STDIN_FILENO);
    ::dup2(invocation.standard_output, STDOUT_FILENO);
    ::dup2(invocation.standard_error, STDERR_FILENO);
    ::dup2(request_file.get(), request_descriptor);
    ::dup2(messages_sink.get(), message_descriptor);
    ::execve(argv[0], argv.data(), envp.data());
    const int error_number = errno;
    std::ignore = ::write(exec_error_sink.get(), &error_number, sizeof error_number);
    ::_exit(127);
  }

  { const Descriptor closed = std::move(exec_error_sink); }
  int error_number = 0;
  if (::read(exec_error.get(), &error_number, sizeof error_number) > 0) {
    reap(10s);
    throw_cannot_start(program, error_number);
  }
}

WorkerProcess::~WorkerProcess() {
  if (pid_ <= 0) return;
  ::kill(-pid_, SIGKILL);
  reap(20s);  // a process stuck in the driver may never end
}

std::optional<int> WorkerProcess::reap(Clock::duration patience) {
  const Clock::time_point until = Clock::now() + patience;
  while (!exited()) {
    if (Clock::now() > until) return std::nullopt;
    std::this_thread::sleep_for(1ms);
  }
  ::kill(-pid_, SIGKILL);  // its helpers, which may hold the GPU
  int status = 0;
  return ::waitpid(std::exchange(pid_, -1), &status, 0) > 0 ? std::optional(status) : std::nullopt;
}

std::optional<WorkerEvent> WorkerProcess::take_line() {
  const std::size_t end = unread_.find('\n');
  if (end == std::string::npos && unread_.size() < longest_line_bytes) return std::nullopt;
  const std::string line = unread_.substr(0, end);
  unread_.erase(0, end == std::string::npos ? end : end + 1);
  try {
    return WorkerEvent{WorkerEvent::Kind::message, message_from_line(line)};
  } catch (const std::exception&) {
    return WorkerEvent{.kind = WorkerEvent::Kind::garbled, .detail = printable(line.substr(0, 60))};
  }
}

bool WorkerProcess::exited() const {
  siginfo_t child{};
  return pid_ > 0 && ::waitid(P_PID, pid_, &child, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         child.si_pid != 0;
}

WorkerEvent WorkerProcess::ending() {
  const std::optional<int> status = pid_ > 0 ? reap(5s) : std::nullopt;
  if (!status) return {.kind = WorkerEvent::Kind::ended, .detail = "closed its connection"};
  if (WIFEXITED(*status)) {
    const int code = WEXITSTATUS(*status);
    return {WorkerEvent::Kind::ended, {}, fmt::format("exited with code {}", code), code == 0};
  }
  // A scheduler signals every process of a job, and ours may be told a moment after the worker.
  const int number = WTERMSIG(*status);
  if (number == SIGTERM || number == SIGINT || number == SIGHUP) std::this_thread::sleep_for(200ms);
  if (interrupt_signal() != 0) return {WorkerEvent::Kind::interrupted};
  return {.kind = WorkerEvent::Kind::ended, .detail = "was ended by " + signal_text(number)};
}

WorkerEvent WorkerProcess::next(Clock::time_point until) {
  for (;;) {
    if (std::optional<WorkerEvent> event = take_line()) return *std::move(event);
    if (interrupt_signal() != 0) return {WorkerEvent::Kind::interrupted};

    // What has arrived is read before the time is judged, since this process may have been stopped.
    const bool late = Clock::now() >= until;
    pollfd readable{.fd = messages_.get(), .events = POLLIN};
    // A helper that it has left running keeps the pipe open, so its own exit is looked for too.
    const bool has_exited = exited();
    if (::poll(&readable, 1, late || has_exited ? 0 : 50) <= 0) {
      if (has_exited) return ending();
      if (late) return {WorkerEvent::Kind::silent};
      continue;
    }
    std::array<char, 16384> chunk{};
    const ssize_t count = ::read(messages_.get(), chunk.data(), chunk.size());
    if (count == 0) return ending();
    if (count > 0) unread_.append(chunk.data(), static_cast<std::size_t>(count));
  }
}

CapturedOutput::CapturedOutput()
    : file_(moved_up(::memfd_create("warpgauge-output", MFD_CLOEXEC))) {}

std::string CapturedOutput::text() const {
  std::string text(std::clamp<off_t>(::lseek(file_.get(), 0, SEEK_END), 0, 1 << 26), '\0');
  text.resize(std::max<ssize_t>(::pread(file_.get(), text.data(), text.size(), 0), 0));
  return text;
}

ProgramRun run_program(Invocation invocation, double timeout_s,
                       const std::function<void()>& on_tick) {
  const CapturedOutput output;
  const CapturedOutput errors;
  invocation.standard_output = output.descriptor();
  invocation.standard_error = errors.descriptor();
  const auto deadline = Clock::now() + std::chrono::duration<double>(timeout_s);
  ProgramRun run;
  {
    WorkerProcess process(invocation, {});
    do {
      on_tick();
      run.ending = process.next(Clock::now() + 200ms);
    } while (run.ending.kind != WorkerEvent::Kind::ended &&
             run.ending.kind != WorkerEvent::Kind::interrupted && Clock::now() < deadline);
  }
  run.standard_output = output.text();
  run.output = run.standard_output + errors.text();
  return run;
}

}  // namespace warpgauge
