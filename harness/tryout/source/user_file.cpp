#include "tryout/source/user_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>

#include <fmt/ranges.h>
#include <cstring>
#include "base/errors.hpp"
#include "base/input/encoding.hpp"
#include "base/input/pattern.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "run/interrupt.hpp"
#include "run/processes/toolkit.hpp"
#include "tryout/assets/assets.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

constexpr double compiler_patience_s = 600;

fs::path find_nvcc() {
  const char* const chosen = std::getenv("CUDACXX");
  const std::string name = chosen != nullptr && *chosen != '\0' ? chosen : "nvcc";
  if (const auto found = find_tool(name)) return *found;
  throw InputError(fmt::format(
      "{} was not found. Install the CUDA toolkit, or set CUDACXX to its nvcc.", printable(name)));
}

// As the compiler is told it: ptxas takes no quotes in a name, and nothing but ASCII.
std::string plain_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter == '"' || letter == '\\' || letter > '~'; },
      '_');
  return name;
}

// What is left of the compiler's output without its account of resources.
std::string diagnostics(const std::string& log) {
  std::vector<std::string> lines = split(trim(log), '\n');
  std::erase_if(lines, [](const std::string& line) {
    return has_match(
        R"(^ptxas info|bytes stack frame|errors? detected in the comp|^Remark: The warn)", line);
  });
  lines.resize(std::min<std::size_t>(lines.size(), 60));
  for (std::string& line : lines)
    line = printable(boost::replace_all_copy(line.substr(0, 400), "\t", " "));
  return std::string(trim(join(lines, "\n")));
}

std::string cpp_name(Type type) {
  const std::map<Type, std::string> spelled{
      {Type::i32, "int"},    {Type::f32, "float"},          {Type::f64, "double"},
      {Type::f16, "__half"}, {Type::bf16, "__nv_bfloat16"}, {Type::i8, "signed char"}};
  return spelled.at(type);
}

// A number is taken for the block size. Those with a default keep it.
std::string instance_of(const Declaration& declared, Type type, std::uint64_t block) {
  std::vector<std::string> arguments;
  for (const std::string& parameter : declared.template_parameters) {
    if (parameter.find('=') != std::string::npos) break;
    arguments.push_back(has_match(R"(^(class|typename)\b)", parameter) ? cpp_name(type)
                        : parameter.starts_with("bool")                ? "false"
                                                                       : std::to_string(block));
  }
  return fmt::format("{}<{}>", declared.name, join(arguments, ", "));
}

}  // namespace

UserFile::UserFile(const std::string& path, std::optional<Capability> wanted)
    : name_(path == "-" ? "<stdin>" : printable(path)),
      text_(to_utf8(read_file(path, 64U << 20U), path)) {
  keep_input(path);
  boost::replace_all(text_, "\r\n", "\n");
  std::ranges::replace(text_, '\r', '\n');
  text_ = boost::replace_all_copy('\n' + text_, "\n%%", "\n//").substr(1);  // a notebook's magic
  source_ = read_source(text_);
  nvcc_ = find_nvcc();
  built_for_ = nearest(wanted);
  // nvcc hands names to a shell, so it is given a copy of the file and a link to its folder.
  fs::create_directory_symlink(fs::absolute(path).parent_path(), path_of("beside"));
}

void UserFile::find_kernels(const TemplateChoice& choice) {
  std::string errors = compile("");
  // The kernels seldom need what only the host code includes, such as PyTorch's headers.
  std::vector<std::string> missing;
  while (missing.size() < 20) {
    const std::vector<Match> found = matches(R"(fatal error: (\S+): No such file)", errors);
    if (found.empty() || std::ranges::count(missing, found[0][1]) > 0) break;
    text_ = device_code_of(text_, missing.emplace_back(found[0][1]));
    source_ = read_source(text_);
    errors = compile("");
  }
  const std::string advice =
      fmt::format("nvcc does not find {}. To give it a folder, set NVCC_APPEND_FLAGS=-IFOLDER.",
                  join(missing, " or "));
  if (!errors.empty()) {
    throw InputError(missing.empty() ? fmt::format("{} does not compile:\n{}", name_, errors)
                                     : fmt::format("{} does not compile. {}", name_, advice));
  }
  if (!missing.empty()) warnings_.push_back("The host code was left out, since " + advice);
  instantiate_templates(choice);
}

ProgramRun UserFile::nvcc(std::vector<std::string> arguments) const {
  ProgramRun run = run_program({nvcc_, std::move(arguments)}, compiler_patience_s);
  throw_if_interrupted();
  boost::replace_all(run.output, path_of("beside/").string(), "");
  if (!run.ending.succeeded && diagnostics(run.output).empty())
    run.output = "nvcc " + (run.ending.detail.empty() ? "did not finish" : run.ending.detail);
  return run;
}

Capability UserFile::nearest(std::optional<Capability> wanted) const {
  std::set<Capability> known;
  const std::string listed = nvcc({"--list-gpu-arch"}).output;
  for (const Match& each : matches(R"(compute_(\d+)(\d)\b)", listed))
    known.insert({std::stoi(each[1]), std::stoi(each[2])});
  if (known.empty())
    throw InputError(fmt::format("{} does not work as nvcc: {}", printable(nvcc_.string()),
                                 diagnostics(listed)));
  const auto later = wanted ? known.upper_bound(*wanted) : known.begin();
  return later == known.begin() ? *later : *std::prev(later);
}

void UserFile::write_source(const std::string& appended) const {
  write_file(path_of("user.cu"),
             fmt::format("#line 1 \"{}\"\n{}\n\n{}", plain_name(name_), text_, appended));
}

fs::path UserFile::launcher_library(const std::string& function, const Variant& variant) const {
  if (!has_match(R"(^[\w:]+(<[\w:, ]+>)?$)", function))
    throw InputError(fmt::format("--call: '{}' is not a function's name.", printable(function)));
  if (std::ranges::count(source_.kernels, function.substr(0, function.find('<')),
                         &Declaration::name) > 0) {
    throw InputError(fmt::format(
        "--call: {} is a __global__ function. Name the host function that launches it.", function));
  }
  // Our headers come first, so that the file's macros cannot reach into them.
  write_file(path_of("first.hpp"), fmt::format(R"(#include <warpgauge/cuda.cuh>
extern "C" void* {}() {{ return &warpgauge::registered_kernels(); }}
inline warpgauge::Variant warpgauge_variant() {{ return {{"{}", "{}"}}; }}
)",
                                               launchers_symbol, variant.operation, variant.name));
  write_source(
      fmt::format("#line 1 \"--call\"\nconst warpgauge::CudaLauncher "
                  "warpgauge_launcher(warpgauge_variant(), &{});\n",
                  function));
  fs::create_directory_symlink(installation() / "include", path_of("include"));
  const ProgramRun run = nvcc({path_of("user.cu"),
                               "-shared",
                               "-o",
                               path_of("user.so"),
                               "-std=c++20",
                               "-O2",
                               "-include",
                               path_of("first.hpp"),
                               "-I",
                               path_of("beside"),
                               "-I",
                               path_of("include"),
                               "-arch=" + native_target(built_for_).text,
                               "-lineinfo",
                               "-Xcompiler",
                               "-fPIC",
                               "-Xlinker",
                               "--no-undefined",
                               "--keep",
                               "--keep-dir",
                               folder_.path()});
  if (run.ending.succeeded) return path_of("user.so");
  for (const Match& ours : matches(R"re(assertion failed with "warpgauge: ([^"]*))re", run.output))
    throw InputError(fmt::format("--call: {} does not fit: {}.", function, ours[1]));
  if (has_match(R"(^--call\(1\): error)", diagnostics(run.output))) {
    throw InputError(fmt::format(
        "--call: {} has no one function '{}'.{} Name a template with its arguments, as in "
        "'f<float>'.",
        name_, function,
        source_.launchers.empty() ? "" : " It has " + join(source_.launchers, ", ") + '.'));
  }
  throw InputError(fmt::format("{} does not compile:\n{}", name_, diagnostics(run.output)));
}

std::string UserFile::compile(const std::string& appended) {
  write_source(appended);
  const ProgramRun run =
      nvcc({"-c", path_of("user.cu"), "-o", path_of("user.o"), "-I", path_of("beside"),
            "-arch=" + native_target(built_for_).text, "-lineinfo", "-g", "--resource-usage",
            "--keep", "--keep-dir", folder_.path()});
  if (!run.ending.succeeded) return diagnostics(run.output);
  kernels_ = warpgauge::find_kernels(source_, read_file(path_of("user.ptx")), run.output);
  if (appended.empty()) compiler_warnings_ = diagnostics(run.output);
  return "";
}

// Those that nothing in the file uses have no code yet.
void UserFile::instantiate_templates(const TemplateChoice& choice) {
  std::set<std::string> instances;
  for (const Declaration& declared : source_.kernels) {
    if (declared.template_parameters.empty() ||
        std::ranges::count(kernels_, declared.name, &FoundKernel::base_name) > 0)
      continue;
    for (const Type type : choice.types)
      instances.insert(instance_of(declared, type, choice.block));
  }
  if (instances.empty()) return;
  const std::vector<std::string> names(instances.begin(), instances.end());
  const std::string list = join(names, ", (void*)&");
  if (compile(fmt::format("#include <cuda_bf16.h>\nvoid* warpgauge_instances[] = {{(void*)&{}}};\n",
                          list))
          .empty())
    return;
  warnings_.push_back(
      fmt::format("{} does not compile, so the template is left out. Instantiate it in the file as "
                  "it is meant to be used.",
                  join(names, " or ")));
  compile("");
}

std::string UserFile::link() const {
  write_file(path_of("tracer.cpp"), tracer_cpp);
  std::string wraps;
  for (const Match& each : matches(R"((?m)^(?:TRACE|WRAP)\((\w+)\))", tracer_cpp))
    wraps += (wraps.empty() ? "--wrap=" : ",--wrap=") + each[1];
  const ProgramRun run = nvcc({path_of("user.o"), path_of("tracer.cpp"), "-std=c++17",
                               "--no-device-link", "-arch=" + native_target(built_for_).text,
                               "-Xlinker", wraps, "-o", path_of("program")});
  if (run.ending.succeeded) return "";
  const std::vector<Match> missing =
      matches("undefined reference to .*|(error|fatal).*", run.output);
  return printable(missing.empty() ? split(trim(run.output), '\n').back() : missing[0][0]);
}

bool UserFile::is_traced_whole() const {
  const std::optional<fs::path> tool = find_tool("nm");
  if (!tool) return false;
  const ProgramRun symbols = run_program({*tool, {"--undefined-only", path_of("user.o")}}, 10);
  return std::ranges::all_of(
      matches(
          R"(\b(cu|cuda|__cuda)(Launch|Graph|Memcpy|Memset)\w*|\b(cu[a-z]+|npp[a-z]*)(?<!cuda)[A-Z]\w+)",
          symbols.standard_output),
      [](const Match& name) {
        return std::strstr(tracer_cpp, ('(' + name[0] + ')').c_str()) != nullptr;
      });
}

ProgramRun UserFile::run(Variables variables, double timeout_s, std::vector<TracedCall>& calls,
                         const std::vector<std::string>& launcher) const {
  std::string table = "\n";
  for (const FoundKernel& kernel : kernels_)
    table +=
        fmt::format("{} {}\n", kernel.entry.symbol, fmt::join(kernel.entry.parameter_bytes, " "));
  write_file(path_of("trace"), "");
  // A launch that waits has its kernel's error for its own.
  variables.insert({{"WARPGAUGE_TRACE", path_of("trace")},
                    {"WARPGAUGE_KERNELS", table},
                    {"CUDA_LAUNCH_BLOCKING", "1"}});
  const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  Invocation invocation{path_of("program"), {}, variables, launcher};
  if (!source_.reads_input) invocation.standard_input = nothing.get();
  const ProgramRun ran = run_program(invocation, timeout_s);
  throw_if_interrupted();
  calls = parse_trace(read_file(path_of("trace")));
  return ran;
}

std::string UserFile::line_of(const TracedCall& call) const {
  const std::optional<fs::path> tool = find_tool("addr2line");
  if (!tool) return "";
  std::vector<std::string> arguments = split(call.frames, ',');
  arguments.pop_back();
  if (arguments.empty()) return "";
  arguments.insert(arguments.begin(), {"-f", "-e", path_of("program")});
  const std::string file = fs::path(plain_name(name_)).filename().string();
  // A launch passes through functions that the compiler places at the kernel's definition.
  for (const Match& frame : matches(R"((?m)^(.*)\n(?:.*/)?([^/\n]*):(\d+).*\n)",
                                    run_program({*tool, arguments}, 10).standard_output)) {
    if (frame[2] == file && frame[1] != call.kernel &&
        frame[1].find("__device_stub") == std::string::npos)
      return file + ':' + frame[3];
  }
  return "";
}

}  // namespace warpgauge
