// One device's run from start to finish: its turn, its journal, its rounds and its report.
#pragma once

#include <functional>
#include <string>

#include "base/errors.hpp"
#include "run/journal.hpp"
#include "run/testbed.hpp"

namespace warpgauge {

// Shows a report once it is saved. The second argument is set if it took standard output.
using Present = std::function<void(const Report&, bool)>;

struct DeviceRun {
  Testbed testbed;
  const Present& present;
  std::string worker_options;  // those that resuming needs again, as they are typed
};

// `so_far` is a blank report alone for a new run, and a journal's content for a resumed one. `out`
// is a file, or "-" for standard output. The report is saved however the run ends.
ExitCode measure_and_save(const DeviceRun& run, const JournalContent& so_far,
                          const std::string& out);

}  // namespace warpgauge
