// `warpgauge try`: is this file's kernel right, and how fast is it?
#include <memory>

#include "base/console.hpp"
#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/sweep_flags.hpp"
#include "report/save.hpp"
#include "tryout/tryout.hpp"

namespace warpgauge {
namespace {

ExitCode run_try(const TryRequest& request, const std::string& out) {
  keep_input(request.file);
  if (!out.empty()) require_report_path(out);
  const Tried tried = try_file(request);
  out == "-" ? inform(tried.text) : write_result("", tried.text);
  if (out.empty()) return tried.exit_code;
  tried.report ? write_report(out, *tried.report) : warn("no kernel ran, so there is no report.");
  return tried.exit_code;
}

Command describe_try() {
  const auto request = std::make_shared<TryRequest>();
  const auto out = std::make_shared<std::string>();
  std::vector<Option> options{
      {"FILE",
       "",
       "A CUDA file, as it is, or a Python file with @warpgauge.kernel functions",
       &request->file,
       {},
       true},
      {"--op", "NAME", "What the kernel computes, where its name does not say",
       &request->operation},
      {"--call", "FUNCTION", "Try this host function of a CUDA file, as the operation of --op",
       &request->call},
      {"--kernel", "NAME", "Try only this kernel", &request->kernel},
      {"--cc", "CC", "Build the program for this compute capability or GPU", &request->capability},
      {"--worker", "PATH", "A worker whose variants are the peers", &request->worker},
      python_option(&request->python),
      {"--out", "FILE", "Also write the JSON report here", out.get()}};
  const std::vector<Option> sweep = sweep_flags(request->options);
  options.insert(options.end(), sweep.begin(), sweep.end());
  return {.name = "try",
          .summary = "Check and time the kernels of one CUDA or Python file",
          .examples = {"warpgauge try my.cu", "warpgauge try my.cu --kernel reduce --op sum",
                       "warpgauge try rmsnorm.cu --op rmsnorm --call my_rmsnorm",
                       "warpgauge try kernel.py", "warpgauge try my.cu --cc 8.6"},
          .options = options,
          .run = [=] { return run_try(*request, *out); }};
}

const CommandRegistrar try_registrar(5, describe_try);

}  // namespace
}  // namespace warpgauge
