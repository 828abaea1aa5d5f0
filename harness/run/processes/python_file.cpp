#include "run/processes/python_file.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "run/interrupt.hpp"
#include "run/processes/toolkit.hpp"

namespace warpgauge {
namespace {

// A file may compile an extension as it is imported.
constexpr std::chrono::minutes import_patience(10);

std::filesystem::path find_python(const std::string& name) {
  if (name.find('/') != std::string::npos && std::filesystem::is_regular_file(name)) return name;
  if (const auto found = find_tool(name); found && std::filesystem::is_regular_file(*found))
    return *found;
  throw InputError(
      fmt::format("there is no Python '{}'. Name one with --python, such as .venv/bin/python.",
                  printable(name)));
}

bool send_descriptors(int connection, pid_t parent, const std::array<int, 2>& descriptors) {
  iovec content{&parent, sizeof parent};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof descriptors)> control{};
  const msghdr message{.msg_iov = &content,
                       .msg_iovlen = 1,
                       .msg_control = control.data(),
                       .msg_controllen = control.size()};
  cmsghdr* const header = CMSG_FIRSTHDR(&message);
  *header = {CMSG_LEN(sizeof descriptors), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), descriptors.data(), sizeof descriptors);
  return ::sendmsg(connection, &message, MSG_NOSIGNAL) > 0;
}

}  // namespace

std::filesystem::path PythonFile::library() {
  return installation() / "lib/warpgauge/libwarpgauge.so";
}

PythonFile::PythonFile(const std::filesystem::path& file, const std::optional<std::string>& python,
                       const Variables& variables)
    : fresh_{find_python(python.value_or("python3")),
             {library().parent_path() / "python/warpgauge/__main__.py", library(),
              std::filesystem::absolute(file)},
             variables} {
  read_file(file);  // which says why it cannot
  std::array<int, 2> ends{-1, -1};
  // A process that the importer forks and then disowns becomes this one's child, like any worker.
  if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
      ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return;
  connection_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  Invocation importing = fresh_;
  importing.arguments.emplace_back("--fork");
  importing.standard_input = theirs.get();
  importer_.emplace(importing, Request{});
}

Invocation PythonFile::invocation(std::vector<std::string> launcher) const {
  Invocation invocation = fresh_;
  if (launcher.empty()) invocation.fork_ready = std::bind_front(&PythonFile::fork_ready, this);
  invocation.launcher = std::move(launcher);
  return invocation;
}

// The importer ends instead of answering if it is not safe to fork.
pid_t PythonFile::fork_ready(int request, int messages) const {
  pid_t child = 0;
  if (importer_ && send_descriptors(connection_.get(), ::getpid(), {request, messages})) {
    const Clock::time_point until = Clock::now() + import_patience;
    Clock::time_point tell_at = Clock::now() + std::chrono::seconds(20);
    for (pollfd reply{.fd = connection_.get(), .events = POLLIN}; ::poll(&reply, 1, 50) <= 0;) {
      if (interrupt_signal() != 0 || importer_->exited()) break;
      if (Clock::now() > tell_at) {
        inform("Python is still importing " + printable(fresh_.arguments.back()) + '.');
        tell_at = until;
      }
      if (Clock::now() < until) continue;
      throw InputError(fmt::format("importing {} did not end in {} minutes.",
                                   printable(fresh_.arguments.back()), import_patience.count()));
    }
    if (::recv(connection_.get(), &child, sizeof child, MSG_DONTWAIT) != sizeof child) child = 0;
  }
  if (child == 0) stop_forking();
  return child;
}

}  // namespace warpgauge
