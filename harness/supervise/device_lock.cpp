#include "supervise/device_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "supervise/interrupt.hpp"

namespace warpgauge {
namespace {

// Read-only, which is enough for a lock, and without O_CREAT first: Linux refuses that flag for
// another user's file in /tmp.
Descriptor open_shared(const std::filesystem::path& path) {
  constexpr int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  Descriptor file(::open(path.c_str(), flags | O_CREAT | O_EXCL, 0444));
  if (!file) return errno == EEXIST ? Descriptor(::open(path.c_str(), flags)) : std::move(file);
  ::fchmod(file.get(), 0444);  // whatever the umask
  return file;
}

}  // namespace

DeviceLock::DeviceLock(const Target& target,
                       const std::function<void(const std::string&)>& notify) {
  const char* const folder = std::getenv("WARPGAUGE_LOCK_DIR");
  const DeviceDescription& device = target.entry.device;
  const std::filesystem::path path =
      std::filesystem::path(folder != nullptr ? folder : "/tmp") /
      fmt::format("warpgauge-{}.lock", target.backend == Backend::cpu ? "cpu" : device.uuid);
  file_ = open_shared(path);

  for (bool told = false; !file_ || ::flock(file_.get(), LOCK_EX | LOCK_NB) != 0; told = true) {
    if (!file_ || errno != EWOULDBLOCK) {
      notify(
          fmt::format("Cannot lock {}: {}. Another run could disturb this one; set "
                      "WARPGAUGE_LOCK_DIR to a shared, writable folder.",
                      printable(path.string()), system_message(errno)));
      return;
    }
    if (!told)
      notify(fmt::format("Waiting for another warpgauge run on {}.", printable(device.name)));
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    throw_if_interrupted();
  }
}

}  // namespace warpgauge
