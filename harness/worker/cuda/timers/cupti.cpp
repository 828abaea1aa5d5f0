// The one place that knows CUPTI.
#include "worker/cuda/timers/trace.hpp"

#if __has_include(<cupti.h>)

#include <cupti.h>
#include <fmt/format.h>
#include <array>
#include <ctime>

#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <utility>
#include "base/files.hpp"
#include "common/library.hpp"

namespace warpgauge {
namespace {

const std::string library_name = fmt::format("libcupti.so.{}", CUDART_VERSION / 1000);

// The package's copy, the loader's, and then that of the toolkit which built this.
const SharedLibrary& library() {
  static const SharedLibrary opened{installation() / "lib/warpgauge" / library_name, library_name,
                                    std::filesystem::path(WARPGAUGE_CUPTI_FOLDER) / library_name};
  return opened;
}

template <typename Function, typename... Arguments>
CUptiResult call_cupti(const char* name, Arguments... arguments) {
  Function* const function = library().find<Function>(name);
  return function != nullptr ? function(arguments...) : CUPTI_ERROR_NOT_SUPPORTED;
}

#define CUPTI(function, ...) call_cupti<decltype(function)>(#function, __VA_ARGS__)

// The other kind of kernel record adds 2 us to every launch, and does not see into graphs.
constexpr std::array traced_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMSET,
                                  CUPTI_ACTIVITY_KIND_MEMCPY};

// CUPTI scales the GPU's timestamps to a clock of the host. Its default is the wall clock, which
// a time service may run several percent fast, or set back. Nothing adjusts this one.
std::uint64_t raw_clock_ns() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_RAW, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

// CUPTI hands its buffers back from a thread of its own.
std::mutex trace_mutex;
std::vector<Activity> collected;

void give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 1U << 20U;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *most_records = 0;
}

template <typename Record>
Activity activity_of(const CUpti_Activity* any) {
  const auto& record = *reinterpret_cast<const Record*>(any);
  Activity activity{record.start, record.end};
  if constexpr (requires { record.name; }) {
    if (record.name != nullptr) activity.role = role_of(record.name);
  }
  return activity;
}

// Newer versions of these records only add fields at the end.
void take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*size*/, std::size_t used) {
  static auto* const next =
      library().find<decltype(cuptiActivityGetNextRecord)>("cuptiActivityGetNextRecord");
  const std::scoped_lock lock(trace_mutex);
  for (CUpti_Activity* record = nullptr;
       next != nullptr && next(buffer, used, &record) == CUPTI_SUCCESS;) {
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      collected.push_back(activity_of<CUpti_ActivityMemset4>(record));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      collected.push_back(activity_of<CUpti_ActivityMemcpy5>(record));
    } else {
      collected.push_back(activity_of<CUpti_ActivityKernel9>(record));
    }
  }
  std::free(buffer);
}

std::string try_to_start() {
  if (!library()) {
    return library_name +
           " was not found. It comes with the CUDA toolkit; put its folder on LD_LIBRARY_PATH.";
  }
  // Only one tool can subscribe, and a profiler's trace must be left alone.
  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult status = CUPTI(cuptiSubscribe, &subscriber, nullptr, nullptr);
  if (status == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    return "A profiler or a debugger holds CUPTI.";
  if (status == CUPTI_SUCCESS)
    status = CUPTI(cuptiActivityRegisterCallbacks, give_buffer, take_buffer);
  // Where that fails, the check against events decides.
  CUPTI(cuptiActivityRegisterTimestampCallback, raw_clock_ns);
  for (const CUpti_ActivityKind kind : traced_kinds) {
    if (status == CUPTI_SUCCESS) status = CUPTI(cuptiActivityEnable, kind);
  }
  if (status == CUPTI_SUCCESS) return "";
  const char* name = "an unknown error";
  CUPTI(cuptiGetResultString, status, &name);
  return fmt::format("CUPTI cannot trace this GPU: {}.", name);
}

}  // namespace

const std::string& start_tracing() {
  static const std::string problem = try_to_start();
  return problem;
}

void stop_tracing() {
  for (const CUpti_ActivityKind kind : traced_kinds) CUPTI(cuptiActivityDisable, kind);
}

// If that fails, no trace is whole, and no case gets a time.
void resume_tracing() {
  for (const CUpti_ActivityKind kind : traced_kinds) CUPTI(cuptiActivityEnable, kind);
}

std::string cupti_version() {
  std::uint32_t version = 0;
  return CUPTI(cuptiGetVersion, &version) == CUPTI_SUCCESS ? std::to_string(version) : "";
}

std::optional<std::vector<Activity>> take_trace() {
  std::size_t dropped = 0;
  const bool whole =
      CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) == CUPTI_SUCCESS &&
      CUPTI(cuptiActivityGetNumDroppedRecords, nullptr, 0, &dropped) == CUPTI_SUCCESS;
  const std::scoped_lock lock(trace_mutex);
  std::vector<Activity> taken = std::exchange(collected, {});
  return whole && dropped == 0 ? std::optional(std::move(taken)) : std::nullopt;
}

}  // namespace warpgauge

#else

namespace warpgauge {

const std::string& start_tracing() {
  static const std::string problem =
      "The worker was built without cupti.h. Install the toolkit's CUPTI, and build again.";
  return problem;
}

void stop_tracing() {}
void resume_tracing() {}
std::string cupti_version() { return ""; }
std::optional<std::vector<Activity>> take_trace() { return std::nullopt; }

}  // namespace warpgauge

#endif
