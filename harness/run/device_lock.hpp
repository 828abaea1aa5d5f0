// Makes the warpgauge runs on one device take turns.
#pragma once

#include <functional>
#include <string>

#include "base/files.hpp"
#include "run/processes/worker.hpp"

namespace warpgauge {

// A lock on a file in $WARPGAUGE_LOCK_DIR, or else /tmp, which every user shares. The system lifts
// it when the process ends, however it ends.
class DeviceLock {
 public:
  // Waits for its turn, or throws Error when interrupted. `notify` hears that it is waiting, or
  // that it must go on without a lock.
  DeviceLock(const Target& target, const std::function<void(const std::string&)>& notify);

 private:
  Descriptor file_;
};

}  // namespace warpgauge
