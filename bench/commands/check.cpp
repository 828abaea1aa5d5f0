// `warpgauge check`: is this launch legal?
#include <fmt/format.h>

#include <memory>

#include "base/input/numbers.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "launch/gpu_models.hpp"
#include "launch/launch_rules.hpp"
#include "render/views/launch_verdict.hpp"
#include "report/save.hpp"

namespace warpgauge {
namespace {

struct CheckOptions {
  std::string capability;
  std::string block;
  std::string grid = "1";
  std::optional<std::string> registers;
  std::string shared_memory = "0";
  std::string static_shared_memory = "0";
  std::optional<std::string> launch_bound;
  bool uses_double = false;
  std::optional<std::string> cluster;
  bool cooperative = false;
  std::optional<std::string> multiprocessors;
  std::optional<std::string> built_for;
  std::optional<std::string> toolkit;
  std::optional<std::string> driver_cuda;
  Output output;
};

// A zero is read, not refused: it is one of the launch mistakes that `check` explains.
Dim3 parse_shape(std::string_view text, std::string_view what) {
  refuse_digit_groups(text, what);
  std::vector<std::string> extents = split(text, ',');
  if (extents.size() > 3) {
    throw InputError(fmt::format("{}: '{}' has {} dimensions. Write X, X,Y or X,Y,Z.", what,
                                 printable(text), extents.size()));
  }
  extents.resize(3, "1");
  return {parse_count(extents[0], what), parse_count(extents[1], what),
          parse_count(extents[2], what)};
}

std::optional<Binary> parse_binary(const CheckOptions& options) {
  if (options.driver_cuda && !options.toolkit) {
    throw InputError("--driver-cuda is compared with the binary's toolkit. Add --toolkit.");
  }
  if (!options.built_for) {
    if (options.toolkit) throw InputError("--toolkit describes a binary. Add --built-for.");
    return std::nullopt;
  }
  Binary binary{parse_code_targets(*options.built_for, "--built-for")};
  if (options.toolkit) binary.toolkit_version = parse_cuda_version(*options.toolkit, "--toolkit");
  if (options.driver_cuda) {
    binary.driver_version = parse_cuda_version(*options.driver_cuda, "--driver-cuda");
  }
  return binary;
}

Launch parse_launch(const CheckOptions& options) {
  return {
      .grid = parse_shape(options.grid, "--grid"),
      .block = parse_shape(options.block, "--block"),
      .registers = parse_count(options.registers.value_or("0"), "--registers"),
      .static_shared_bytes = parse_bytes(options.static_shared_memory, "--static-shared-memory"),
      .dynamic_shared_bytes = parse_bytes(options.shared_memory, "--shared-memory"),
      .launch_bound =
          options.launch_bound ? parse_count(*options.launch_bound, "--launch-bound", 1) : 0,
      .uses_double = options.uses_double,
      .cluster = options.cluster ? std::optional(parse_shape(*options.cluster, "--cluster"))
                                 : std::nullopt,
      .cooperative = options.cooperative,
      .binary = parse_binary(options),
  };
}

ExitCode check(const CheckOptions& options) {
  const Capability capability = parse_capability(options.capability, "--cc");
  const Launch launch = parse_launch(options);
  DeviceLimits limits = limits_of(capability);
  limits.multiprocessors =
      options.multiprocessors
          ? parse_count(*options.multiprocessors, "--multiprocessors", 1, 1U << 20U)
          : find_gpu_model(options.capability).value_or(GpuModel{}).multiprocessors;
  if (launch.cooperative && limits.multiprocessors == 0 && capability.major >= 6) {
    throw InputError(
        "--cooperative depends on the size of the GPU. Add --multiprocessors N, or name a GPU as "
        "--cc.");
  }
  LaunchVerdict verdict = judge_launch(limits, launch);
  if (verdict.occupancy && launch.registers == 0) {
    verdict.notes.emplace_back("Registers are not counted. Give them with --registers.");
  }
  write_output(options.output.path, options.output.format() == Format::json
                                        ? launch_verdict_json(capability, launch, verdict)
                                        : launch_verdict_text(capability, verdict));
  return verdict.violations.empty() ? ExitCode::fine : ExitCode::regression;
}

Command describe_check() {
  auto options = std::make_shared<CheckOptions>();
  return {
      "check",
      "Say whether a kernel launch is legal on a compute capability, and why not",
      {"warpgauge check --cc 9.0 --block 512 --registers 156",
       "warpgauge check --cc 1.2 --block 1024 --built-for sm_20,compute_20",
       "warpgauge check --cc sm_86 --block 32,8 --shared-memory 64Ki --format json"},
      {
          {"--cc",
           "CC",
           "A compute capability or a GPU: 8.6, sm_90a, H100",
           &options->capability,
           {},
           true},
          {"--block", "X[,Y,Z]", "Threads per block", &options->block, {}, true},
          {"--grid", "X[,Y,Z]", "Blocks in the grid", &options->grid},
          {"--registers", "N", "Registers per thread (nvcc --resource-usage)", &options->registers},
          {"--shared-memory", "BYTES", "Dynamic shared memory per block", &options->shared_memory},
          {"--static-shared-memory", "BYTES", "The kernel's __shared__ variables",
           &options->static_shared_memory},
          {"--launch-bound", "N", "The kernel's __launch_bounds__", &options->launch_bound},
          {"--double", "", "The kernel uses double precision", &options->uses_double},
          {"--cluster", "X[,Y,Z]", "Blocks in a thread-block cluster", &options->cluster},
          {"--cooperative", "", "A cooperative launch, whose whole grid must be resident",
           &options->cooperative},
          {"--multiprocessors", "N",
           "Of the GPU, for --cooperative; a GPU's name as --cc implies it",
           &options->multiprocessors},
          {"--built-for", "TARGETS", "The code in the binary, such as sm_80,sm_90a,compute_80",
           &options->built_for},
          {"--toolkit", "VERSION", "The CUDA version that built the binary", &options->toolkit},
          {"--driver-cuda", "VERSION", "The CUDA version that nvidia-smi shows",
           &options->driver_cuda},
          options->output.format_option("How to print the verdict", {Format::text, Format::json}),
          out_option(&options->output.path),
      },
      [options] { return check(*options); },
  };
}

const CommandRegistrar check_registrar(30, describe_check);

}  // namespace
}  // namespace warpgauge
