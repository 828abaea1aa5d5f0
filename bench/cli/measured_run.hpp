// One device's run from start to finish: its turn, its journal, its rounds and its report.
#pragma once

#include <string>

#include "core/errors.hpp"
#include "supervise/journal.hpp"
#include "supervise/worker.hpp"

namespace warpgauge {

// `so_far` is a blank report alone for a new run, and a journal's content for a resumed one. `out`
// is a file, or "-" for standard output. The report is saved however the run ends.
ExitCode measure_and_save(const Worker& worker, const Target& target, const JournalContent& so_far,
                          const std::string& out);

}  // namespace warpgauge
