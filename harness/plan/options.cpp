#include "plan/options.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/errors.hpp"
#include "base/input/numbers.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

using Text = RunOption::Text;

// Far beyond any memory or launch limit, and small enough that byte counts cannot overflow.
constexpr std::uint64_t largest_size = 1ULL << 48U;
constexpr std::uint64_t largest_shape = 1ULL << 31U;

struct Preset {
  std::string name;
  OptionTexts texts;
  std::string cpu_sizes;  // one core is some hundred times slower than a GPU
};

const std::vector<Preset> presets{
    {"quick",
     {{"types", "f32"},
      {"sizes", "2^10,1000003,2^24,2^26"},
      {"blocks", "256,auto"},
      {"sample-ms", "8"}},
     "2^10,2^14,250007"},
    {"default",
     {{"types", "i32,f32,f64"},
      {"sizes", "2^10,10007,2^16,1000003,2^22,2^24,2^26"},
      {"sample-ms", "3"}},
     "2^10,10007,2^16,1000003"},
    {"full",
     {{"sizes", "2^10,2^12,10007,2^14,2^16,2^18,1000003,2^20,2^22,2^24,2^26,100000007,2^28"},
      {"cache", "cold,hot"}},
     "2^10,10007,2^16,1000003,2^22"},
    {"driver",
     {{"ops", "add,dot,sum"},
      {"variants", "naive,cub,tuned,exact"},
      {"types", "f32"},
      {"sizes", "2^10,2^26"},
      {"blocks", "256,auto"},
      {"sample-ms", "8"},
      {"rounds", "10"}},
     "2^10"},
    {"rows",
     {{"types", "bf16"},
      {"sizes", "2^10,1000003,2^24,2^26"},
      {"blocks", "256,auto"},
      {"sample-ms", "8"}},
     "2^10,2^14,250007"},
};

// From decoding one token to a vocabulary's logits: few rows and many, narrow, wide and odd.
constexpr const char* gpu_shapes =
    "1x4096,128x4096,8x131072,262144x128,65536x768,4096x5120,8192x8192,1024x50257,512x131072";
constexpr const char* cpu_shapes = "1x4096,256x128,48x768,3x50257";

std::vector<std::string> parse_names(Text text, Text what) {
  const std::vector<std::string> words = parse_list(text, what);
  return std::ranges::count(words, "all", lowercase) > 0 ? std::vector<std::string>() : words;
}

template <typename Enum>
std::vector<Enum> parse_choices(Text text, Text what) {
  const std::map<std::string, std::string> synonyms{
      {"float", "f32"},  {"fp32", "f32"},    {"float32", "f32"},   {"single", "f32"},
      {"double", "f64"}, {"fp64", "f64"},    {"float64", "f64"},   {"half", "f16"},
      {"fp16", "f16"},   {"float16", "f16"}, {"bfloat16", "bf16"}, {"int", "i32"},
      {"int32", "i32"},  {"int32_t", "i32"}, {"int8", "i8"},       {"int8_t", "i8"},
      {"warm", "hot"}};
  std::vector<std::string> known = all_names<Enum>();
  std::erase(known, "i64");
  std::vector<Enum> chosen;
  for (const std::string& word : parse_list(text, what)) {
    const auto synonym = synonyms.find(lowercase(word));
    const bool means_all =
        lowercase(word) == "all" || (lowercase(word) == "both" && known.size() == 2);
    const bool is_synonym =
        synonym != synonyms.end() && std::ranges::count(known, synonym->second) > 0;
    for (Text name : means_all ? known : std::vector{is_synonym ? synonym->second : word}) {
      const auto value = from_name<Enum>(known[parse_choice(name, what, known)]).value();
      if (std::ranges::count(chosen, value) == 0) chosen.push_back(value);
    }
  }
  return chosen;
}

std::vector<std::uint64_t> parse_launch_sizes(Text text, Text what) {
  refuse_digit_groups(text, what);
  std::vector<std::string> words = parse_list(lowercase(text), what);
  const bool has_auto = std::erase(words, "auto") > 0;
  std::vector<std::uint64_t> values;
  if (!words.empty()) values = parse_counts(join(words, ","), what, 1, largest_shape);
  if (has_auto) values.push_back(automatic);
  return values;
}

std::vector<MatrixShape> parse_shapes(Text text, Text what) {
  std::vector<MatrixShape> shapes;
  for (const std::string& word : parse_list(text, what)) {
    const auto refusal = [&](std::string_view why) {
      return InputError(fmt::format("{}: '{}' {}. Write rows x columns, like 4096x5120,1x50257.",
                                    what, printable(word), why));
    };
    const std::vector<std::string> sides =
        split(boost::replace_all_copy(lowercase(word), "×", "x"), 'x');
    if (sides.size() != 2) throw refusal("is not a shape");
    MatrixShape shape;
    try {
      shape = {parse_count(sides[0], what), parse_count(sides[1], what)};
    } catch (const InputError&) {
      throw refusal("has a side that is not a whole number, or is far too large");
    }
    if (shape.rows == 0 || shape.cols == 0) throw refusal("has no elements");
    if (shape.rows > largest_size / shape.cols)
      throw refusal("has more than " + format_size(largest_size) + " elements");
    if (std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
  }
  return shapes;
}

// "cols=8,128,rows=4": a name holds for the values that follow it.
std::vector<AxisValues> parse_axes(Text text, Text what) {
  std::vector<std::pair<std::string, std::string>> lists;
  for (const std::string& word : parse_list(text, what)) {
    const std::size_t sign = word.find('=');
    if (sign == std::string::npos && lists.empty())
      throw InputError(
          fmt::format("{}: '{}' names no axis. Write it as cols=8,128.", what, printable(word)));
    if (sign != std::string::npos) lists.emplace_back(trim(word.substr(0, sign)), "");
    lists.back().second += (sign == std::string::npos ? "," : "") + word.substr(sign + 1);
  }
  std::vector<AxisValues> axes;
  for (const auto& [name, list] : lists) {
    if (std::ranges::count(axes, name, &AxisValues::name) > 0)
      throw InputError(
          fmt::format("{}: '{}' is named twice. List its values once.", what, printable(name)));
    axes.push_back({name, parse_counts(list, what, 0, largest_size)});
  }
  return axes;
}

DeviceChoice parse_device(Text typed, Text what) {
  const std::string text = lowercase(trim(typed));
  if (text == "all" || text == "cpu") return {text == "cpu" ? Backend::cpu : Backend::cuda};
  if (!text.empty() && text.size() <= 3 && text.find_first_not_of("0123456789") == text.npos) {
    return {.index = std::stoul(text)};
  }
  const std::string digits =
      text.substr(text.starts_with("gpu-") || text.starts_with("mig-") ? 4 : 0);
  if (digits.size() >= 4 && digits.find_first_not_of("0123456789abcdef-") == text.npos) {
    return {.uuid = digits, .is_mig = text.starts_with("mig-")};
  }
  throw InputError(fmt::format("{}: '{}' is not a GPU's index or UUID, 'all' or 'cpu'.", what,
                               printable(typed)));
}

#define READ(field, value) \
  [](RunOptions& to, [[maybe_unused]] Text text, [[maybe_unused]] Text what) { to.field = (value); }

constexpr auto table = std::to_array<RunOption>({
    {"preset", "NAME", "The values of the options that are not given", nullptr, nullptr},
    {"ops", "LIST",
     "Operations: add, dot, dot3, sum; triad, argmax, rowsum, softmax, rmsnorm, layernorm; or all",
     "all", READ(sweep.ops, parse_names(text, what))},
    {"variants", "LIST",
     "naive, tree, cub, cublas, tuned; single-pass, mailbox, exact, cub-atomic, cub-reproducible; "
     "or all",
     "all", READ(sweep.variants, parse_names(text, what))},
    {"types", "LIST", "i32, f32, f64, f16, bf16, i8, or all", "all",
     READ(sweep.types, parse_choices<Type>(text, what))},
    {"sizes", "LIST", "Elements: 1000003, 2^20, 1e6, 16Mi, or a doubling range 2^10..2^28", nullptr,
     READ(sweep.sizes, parse_counts(text, what, 1, largest_size))},
    {"shapes", "LIST", "Rows x columns, for row operations: 4096x5120,1x50257", nullptr,
     READ(sweep.shapes, parse_shapes(text, what))},
    {"axes", "LIST", "Values of an operation's own axes: cols=8,128", nullptr,
     READ(sweep.axes, parse_axes(text, what))},
    {"blocks", "LIST", "Threads per block; auto is the variant's own choice", "32..1024,auto",
     READ(sweep.blocks, parse_launch_sizes(text, what))},
    {"grids", "LIST", "Blocks per launch, for tuned; or auto", "auto",
     READ(sweep.grids, parse_launch_sizes(text, what))},
    {"items", "LIST", "16-byte loads per thread and step, for tuned; or auto", "auto",
     READ(sweep.items, parse_launch_sizes(text, what))},
    {"cache", "LIST", "cold (L2 is evicted before each sample), hot, or both", "cold",
     READ(sweep.caches, parse_choices<Cache>(text, what))},
    {"filter", "REGEX", "Only the cases whose name matches", "",
     READ(sweep.filter, name_filter(text, what))},
    {"device", "DEVICE", "A GPU's index or UUID, all, or cpu (default 0)", "0",
     READ(device, parse_device(text, what)), false},
    {"rounds", "N", "Fresh worker processes for each case (default 5)", "5",
     READ(rounds, parse_count(text, what, 1, 1000))},
    // JSON readers in other languages hold integers exactly only up to 2^53.
    {"seed", "N", "Of the inputs and the order (default 1)", "1",
     READ(seed, parse_count(text, what, 0, 1ULL << 53U))},
    {"sample-ms", "MS", "Time to spend on one case's samples in one round", "5",
     READ(sample_ms, parse_duration(text, what, 1e-3, 0, 60'000))},
    {"timeout", "SECONDS", "The most that one case may take in one round (default 60)", "60",
     READ(timeout_s, parse_duration(text, what, 1, 0.001, 1e6))},
    {"timer", "NAME", "kernel (the default, where it works), or events with the launch overhead",
     nullptr, READ(timer, static_cast<Timer>(parse_choice(text, what, {"events", "kernel"})))},
    {"edge-cases", "", "Fail kernels that cannot take odd sizes, pointers and values", nullptr,
     READ(edge_cases, true), false},
    {"sanitize", "", "Fail kernels in which compute-sanitizer finds a fault", nullptr,
     READ(sanitize, true), false},
    {"bits", "", "Find out whether results repeat, and whether a row's depend on its batch",
     nullptr, READ(bits, true), false},
    {"jit", "", "Make the driver compile the kernels' PTX, in place of native code", nullptr,
     READ(jit, true), false},
    {"anonymize", "", "Replace the host name and the UUID with stable stand-ins", nullptr,
     READ(anonymize, true), false},
});

}  // namespace

std::span<const RunOption> run_options() { return table; }

std::vector<std::string> preset_names() { return mapped(presets, &Preset::name); }

RunOptions parse_run_options(const GivenOptions& given, const std::string& preset) {
  RunOptions options{.texts = given_texts(given)};
  OptionTexts& texts = options.texts;
  options.given = mapped(texts, [](const auto& each) { return each.first; });
  // Presets are sound, so a bad value that no flag gave is the file's.
  const auto source = [&](Text name) {
    if (given.flags.contains(name) || !given.sweep_file) return "--" + name;
    return printable(*given.sweep_file) + ": " + name;
  };
  texts.try_emplace("preset", preset);
  const Preset& chosen = presets[parse_choice(texts["preset"], source("preset"), preset_names())];
  const bool on_cpu = texts.contains("device") && lowercase(trim(texts["device"])) == "cpu";
  if (!texts.contains("sizes") && !texts.contains("axes")) {
    const char* const usual = on_cpu ? cpu_shapes : gpu_shapes;
    options.sweep.usual_shapes = parse_shapes(usual, "");
    if (chosen.name == "rows") texts.try_emplace("shapes", usual);
  }
  options.sweep.only_rows = chosen.name == "rows" || texts.contains("shapes");
  if (on_cpu) texts.try_emplace("sizes", chosen.cpu_sizes);
  texts["preset"] = chosen.name;
  texts.insert(chosen.texts.begin(), chosen.texts.end());
  for (const RunOption& option : table) {
    if (option.otherwise != nullptr) texts.try_emplace(option.name, option.otherwise);
    if (option.read == nullptr || !texts.contains(option.name)) continue;
    option.read(options, texts[option.name], source(option.name));
  }
  const auto has_extras = [&](Text name) {
    return chosen.name == "full" || std::ranges::count(options.given, name) > 0;
  };
  options.sweep.types_are_given = std::ranges::count(options.given, "types") > 0;
  options.sweep.extra_ops = has_extras("ops");
  options.sweep.extra_variants = has_extras("variants");
  options.sweep.driver_costs = chosen.name == "driver";
  for (const auto& [flag, given_flag] : {std::pair{"--jit", options.jit},
                                         {"--sanitize", options.sanitize},
                                         {"--preset driver", options.sweep.driver_costs}}) {
    if (given_flag && options.device.backend == Backend::cpu)
      throw InputError(
          fmt::format("{} is about GPU code, and has no meaning with --device cpu.", flag));
  }
  return options;
}

}  // namespace warpgauge
