// What validating and timing need from a GPU, or from the CPU in its place.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "warpgauge/kernel.hpp"
#include "worker/launch_check.hpp"
#include "worker/reference/allowed.hpp"
#include "worker/reference/buffer_region.hpp"
#include "worker/reference/inputs.hpp"

namespace warpgauge {

// The device cannot go on with a case. `measure_case` turns this into the case's outcome.
class DeviceFault : public std::runtime_error {
 public:
  DeviceFault(Status status, const std::string& reason)
      : std::runtime_error(reason), status_(status) {}
  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

struct Difference {
  std::size_t region = 0;
  std::uint64_t index = 0;
};

using Work = std::function<void()>;

// Work that a device has recorded in place of running it. What went elsewhere has run.
struct Capture {
  std::vector<Pass> passes;
  Work replay;           // runs it, once; empty if it could not be recorded
  bool strayed = false;  // it queued nothing on the device's stream, or waited for another one
  bool pins = false;     // it asks L2 to keep some lines
};

struct Schedule {
  Cache cache = Cache::cold;
  std::uint64_t samples = 1;
  std::uint64_t launches_per_sample = 1;
  std::uint64_t passes_per_launch = 1;
  bool gated = true;
  bool capturable = true;
  Work before_sample = [] {};  // untimed, and before the eviction or the warming
};

struct Timings {
  std::vector<double> samples_us;  // for one launch
  bool gated = true;
  std::optional<double> sample_cost_us;  // of one more, where the wall time is a poor guide
};

// No timer is finer, and further digits would only swell the report.
inline double rounded_to_nanoseconds(double time_us) { return std::round(time_us * 1e3) / 1e3; }

// Every function may throw DeviceFault.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual DeviceInfo info() const = 0;
  [[nodiscard]] virtual void* stream() const = 0;
  [[nodiscard]] virtual Timer timer() const { return Timer::host; }
  [[nodiscard]] virtual std::optional<double> peak_gb_per_s() const { return std::nullopt; }

  // How many copies of a case's buffers the samples may move between.
  [[nodiscard]] virtual std::uint64_t most_placements() const { return 1; }

  virtual LaunchCheck check_launches(const std::vector<Pass>& passes) = 0;
  // Nothing, on a device without streams.
  virtual std::optional<Capture> capture(const Work& /*work*/) { return std::nullopt; }

  // At least this much memory, aligned to 256 bytes. It replaces what was reserved before.
  virtual std::byte* reserve(std::uint64_t size_bytes) = 0;
  // An allocation of exactly this size, which lasts until the next `reserve`.
  virtual std::byte* allocate_apart(std::uint64_t /*size_bytes*/) {
    throw DeviceFault(Status::unsupported, "This device has no sanitizer.");
  }
  virtual void fill(const std::vector<BufferRegion>& regions) = 0;
  virtual std::optional<Difference> first_difference(const std::vector<BufferRegion>& regions) = 0;
  // Of all its copies, added up.
  virtual std::uint64_t hash(const BufferRegion& region) = 0;
  // Of each run of `width` elements in a region that has one copy.
  virtual std::vector<std::uint64_t> row_hashes(const BufferRegion& region,
                                                std::uint64_t width) = 0;
  // The highest `rank_of` its elements. `table` has the ranges of each distinct row in turn.
  virtual std::uint64_t highest_rank(const BufferRegion& region, const RowLayout& rows,
                                     std::span<const Allowed> table) = 0;
  // In either direction, and done on return.
  virtual void copy(void* to, const void* from, std::uint64_t size_bytes) = 0;

  // From one place on the device to another, in its turn like `fill`, and no part of any sample.
  virtual void restore(const BufferRegion& to, const std::byte* from) {
    copy(to.data, from, to.size_bytes());
  }

  // Runs the work alone, and waits for it on every stream.
  virtual void run(const Work& work) = 0;
  // The same without the cost that a timer adds to the host's calls.
  virtual void run_untraced(const Work& work) { run(work); }
  virtual Timings time(const Work& launch, const Schedule& schedule) = 0;

  // Works until the clocks settle.
  virtual void warm_up() = 0;
  virtual std::vector<std::string> throttle_reasons() = 0;
  // Measures the shared costs, and reads the sensors.
  virtual RoundConditions conditions() = 0;
};

// Calls a kernel's host code. Whatever it throws becomes a DeviceFault, and so its case's outcome.
template <typename Function>
void call_kernel(const Function& function) {
  try {
    function();
  } catch (const DeviceFault&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw DeviceFault(Status::out_of_memory, "The kernel's host code ran out of memory.");
  } catch (const std::exception& error) {
    throw DeviceFault(Status::launch_error,
                      std::string("The kernel's host code threw: ") + error.what());
  } catch (...) {
    throw DeviceFault(Status::launch_error, "The kernel's host code threw an unknown exception.");
  }
}

}  // namespace warpgauge
