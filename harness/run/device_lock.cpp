#include "run/device_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "run/interrupt.hpp"

namespace warpgauge {
namespace {

// An existing file is opened without O_CREAT, which Linux refuses for another user's file in /tmp.
// NFS locks only a file that is open for writing; elsewhere reading is enough.
Descriptor open_shared(const std::filesystem::path& path) {
  constexpr int flags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  Descriptor file(::open(path.c_str(), flags | O_RDWR | O_CREAT | O_EXCL, 0666));
  if (file) {
    ::fchmod(file.get(), 0666);  // whatever the umask
  } else if (errno == EEXIST) {
    file = Descriptor(::open(path.c_str(), flags | O_RDWR));
    if (!file) file = Descriptor(::open(path.c_str(), flags | O_RDONLY));
  }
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
