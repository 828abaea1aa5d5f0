// `warpgauge try`: is this file's kernel right, and how fast is it?
#include <memory>

#include "base/console.hpp"
#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/sweep_flags.hpp"
#include "report/save.hpp"
#include "tryout/tryout.hpp"
#include "tryout/view.hpp"

namespace warpgauge {
namespace {

ExitCode run_try(const TryRequest& request, const std::string& out) {
  keep_input(request.file);
  if (!out.empty()) require_report_path(out);
  const Answer answer = try_file(request);
  out == "-" ? inform(answer_text(answer)) : write_result("", answer_text(answer));
  if (out.empty()) return answer.exit_code();
  answer.report ? write_report(out, *answer.report) : warn("no kernel ran, so there is no report.");
  return answer.exit_code();
}

Command describe_try() {
  const auto request = std::make_shared<TryRequest>();
  const auto out = std::make_shared<std::string>();
  std::vector<Option> options{
      {"FILE",
       "",
       "A CUDA file with plain __global__ functions, and perhaps a main",
       &request->file,
       {},
       true},
      {"--op", "NAME", "What the kernel computes, where its name does not say", &request->operation,
       plain_operations},
      {"--kernel", "NAME", "Try only this kernel", &request->kernel},
      {"--cc", "CC", "Build the program for this compute capability or GPU", &request->capability},
      {"--worker", "PATH", "A worker whose variants are the peers", &request->worker},
      {"--out", "FILE", "Also write the JSON report here", out.get()}};
  const std::vector<Option> sweep = sweep_flags(request->options);
  options.insert(options.end(), sweep.begin(), sweep.end());
  return {.name = "try",
          .summary = "Check and time the kernels of one CUDA file, as it is",
          .examples = {"warpgauge try my.cu", "warpgauge try my.cu --kernel reduce --op sum",
                       "warpgauge try my.cu --cc 8.6"},
          .options = options,
          .run = [=] { return run_try(*request, *out); }};
}

const CommandRegistrar try_registrar(5, describe_try);

}  // namespace
}  // namespace warpgauge
