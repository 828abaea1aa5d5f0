// A Google Benchmark or NVBench program in a worker's place. It times itself, and nothing checks
// its results.
#pragma once

#include "plan/options.hpp"
#include "run/processes/worker_process.hpp"

namespace warpgauge {

class ExternalProgram {
 public:
  // By its --help. Nothing if it is neither.
  static std::optional<ExternalProgram> recognise(const std::filesystem::path& path,
                                                  Variables variables);

  [[nodiscard]] Source source() const { return source_; }

  // Google Benchmark's, as an import names them. NVBench's are known only once it has run.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // Says that nothing is validated, and which of the options mean nothing here. Throws InputError
  // for those that promise a check.
  void review(const RunOptions& options) const;

  // One round, in a fresh process; if that dies, in one for each benchmark. The report may hold
  // more than was wanted, and holds nothing if the run is interrupted.
  [[nodiscard]] Report run(const std::vector<std::string>& wanted, double timeout_s,
                           const std::function<void()>& on_tick) const;

 private:
  ExternalProgram(Invocation invocation, Source source);

  // Throws Died.
  [[nodiscard]] Report run_together(const std::vector<std::string>& wanted, double timeout_s,
                                    const std::function<void()>& on_tick) const;
  [[nodiscard]] std::string filter_for(const std::vector<std::string>& wanted) const;

  Invocation invocation_;
  Source source_;
  std::vector<std::string> listed_;  // as the program has them, namesakes included
  std::vector<std::string> names_;
};

}  // namespace warpgauge
