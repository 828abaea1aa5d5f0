// Defined by a source file that warpgauge_add_worker() writes for each worker.
#pragma once

namespace warpgauge {

extern const char* const worker_commit;
extern const char* const worker_build_type;

}  // namespace warpgauge
