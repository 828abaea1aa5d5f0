// The real CUPTI, except that it loses every Nth record, where N is STAND_IN_CUPTI. With a negative
// N it leaves them untimed instead. It starts once STAND_IN_CUPTI_AFTER records have passed.
#include <cupti.h>

#include <cstdlib>
#include <string>

#include "common/library.hpp"

namespace {

template <typename Function>
Function* real(const char* name) {
  static const warpgauge::SharedLibrary library{REAL_CUPTI};
  return library.find<Function>(name);
}

long setting(const char* name) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stol(text) : 0;
}

}  // namespace

#define REAL(function) real<decltype(function)>(#function)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): CUPTI's are in another style
CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t size,
                                       CUpti_Activity** record) {
  static const long period = setting("STAND_IN_CUPTI");
  static long seen = -setting("STAND_IN_CUPTI_AFTER");
  for (;;) {
    const CUptiResult status = REAL(cuptiActivityGetNextRecord)(buffer, size, record);
    if (status != CUPTI_SUCCESS) return status;
    ++seen;
    if (seen <= 0 || seen % period != 0) return status;
    if (period > 0) continue;
    if ((*record)->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      reinterpret_cast<CUpti_ActivityKernel9*>(*record)->start = 0;
    return status;
  }
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* handle, CUpti_CallbackFunc callback,
                           void* data) {
  return REAL(cuptiSubscribe)(handle, callback, data);
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc give,
                                           CUpti_BuffersCallbackCompleteFunc take) {
  return REAL(cuptiActivityRegisterCallbacks)(give, take);
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) { return REAL(cuptiActivityEnable)(kind); }
CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  return REAL(cuptiActivityDisable)(kind);
}
CUptiResult cuptiActivityFlushAll(std::uint32_t flag) { return REAL(cuptiActivityFlushAll)(flag); }

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, std::uint32_t stream,
                                              std::size_t* dropped) {
  return REAL(cuptiActivityGetNumDroppedRecords)(context, stream, dropped);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
