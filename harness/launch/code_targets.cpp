#include "launch/code_targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include <array>
#include <climits>
#include "base/errors.hpp"
#include "base/input/pattern.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

bool is_number(std::string_view text, std::size_t most_digits) {
  return !text.empty() && text.size() <= most_digits &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
}

// "86", "90a" or "8.6".
CodeTarget target_of(std::string digits, bool is_ptx, const std::string& word,
                     std::string_view what) {
  if (digits.size() >= 3 && digits.find('.') != std::string::npos && digits.find('.') > 0)
    digits.erase(digits.find('.'), 1);
  CodeTarget target{.text = (is_ptx ? "compute_" : "sm_") + digits, .is_ptx = is_ptx};
  if (digits.ends_with('a') || digits.ends_with('f')) {
    target.suffix = digits.back();
    digits.pop_back();
  }
  if (!is_number(digits, 3) || digits.size() < 2 || digits.front() == '0') {
    throw InputError(fmt::format(
        "{}: '{}' is not a code target. Write sm_86 for native code or compute_86 for PTX.", what,
        printable(word)));
  }
  target.capability = {std::stoi(digits) / 10, std::stoi(digits) % 10};
  const int first_major = target.suffix == 'a' ? 9 : 10;
  if (target.suffix != '\0' && target.capability.major < first_major) {
    throw InputError(fmt::format("{}: there is no {}; '{}' targets start at capability {}.0.", what,
                                 word, target.suffix, first_major));
  }
  return target;
}

// nvcc's sm_86 and compute_86, PyTorch's 8.6 and 8.6+PTX, and CMake's 86, 86-real and 86-virtual.
std::vector<CodeTarget> targets_in(const std::string& word, std::string_view what) {
  const auto one = [&](std::string_view digits, bool is_ptx) {
    return target_of(std::string(digits), is_ptx, word, what);
  };
  const Match parts = matches(R"(^(?:(sm|compute)_?)?([^+-]*)(.*))", word).at(0);
  const std::string& digits = parts[2];
  const std::string& ending = parts[3];
  if (!parts[1].empty() && ending.empty()) return {one(digits, parts[1] == "compute")};
  if (ending == "-real" || ending == "-virtual") return {one(digits, ending == "-virtual")};
  if (ending == "+ptx" || (ending.empty() && digits.find('.') == std::string::npos))
    return {one(digits, false), one(digits, true)};
  return {one(word, false)};
}

// 10.1 is a family of its own, which is why CUDA 13 renumbers it.
bool same_family(Capability one, Capability other) {
  constexpr Capability apart{10, 1};
  return one.major == other.major && (one == apart) == (other == apart);
}

bool runs_on(const CodeTarget& target, Capability device, int toolkit_version) {
  if (target.capability > device) return false;
  if (target.suffix == 'a') return target.capability == device;
  if (target.suffix == 'f') return same_family(target.capability, device);
  if (target.is_ptx) return true;
  // Before CUDA 13, native code passes neither to a Tegra part nor from one.
  if (toolkit_version < 13000 && (is_tegra(device) || is_tegra(target.capability)))
    return target.capability == device;
  return target.capability.major == device.major;
}

// Native code first, then the newest, then the most specific.
auto preference(const CodeTarget& target) {
  return std::tuple(!target.is_ptx, target.capability, target.suffix == 'a', target.suffix == 'f');
}

}  // namespace

std::vector<CodeTarget> parse_code_targets(std::string_view text, std::string_view what) {
  std::string spaced = lowercase(text);
  std::ranges::replace_if(
      spaced,
      [](char next) {
        return std::string_view(",;=[]\"'\\\t\n").find(next) != std::string_view::npos;
      },
      ' ');
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  const bool names_code =
      std::ranges::count(words, "-code") + std::ranges::count(words, "--gpu-code") > 0;
  std::vector<CodeTarget> targets;
  for (auto word = words.begin(); word != words.end(); ++word) {
    constexpr std::array flags{"-gencode", "--generate-code", "code", "-code", "--gpu-code"};
    if (std::ranges::count(flags, *word) > 0) continue;
    // An architecture is only compiled through, unless nvcc's -arch stands alone.
    const bool is_arch = (*word == "-arch" || *word == "--gpu-architecture" || *word == "arch") &&
                         word + 1 != words.end();
    if (is_arch && (*word++ == "arch" || names_code)) continue;
    for (const CodeTarget& target :
         targets_in(is_arch && word->starts_with("sm_") ? word->substr(3) : *word, what)) {
      if (std::ranges::count(targets, target.text, &CodeTarget::text) == 0)
        targets.push_back(target);
    }
  }
  if (targets.empty())
    throw InputError(fmt::format("{}: '{}' names no code. Write it like sm_86,compute_86.", what,
                                 printable(text)));
  return targets;
}

int first_toolkit(const CodeTarget& target) {
  const int of_suffix = target.suffix == 'f' ? 12090 : target.suffix == 'a' ? 12000 : 0;
  return std::max(first_toolkit(target.capability), of_suffix);
}

CodeTarget best_target(Capability capability, int toolkit_version) {
  Binary all{.toolkit_version = toolkit_version};
  for (const Capability known : known_capabilities()) {
    if (toolkit_version < first_toolkit(known) ||
        toolkit_version > last_toolkit(known).value_or(INT_MAX))
      continue;
    all.targets.push_back(native_target(known));
    if (!is_tegra(known))
      all.targets.push_back({fmt::format("compute_{}{}", known.major, known.minor), true, known});
  }
  const bool is_known = toolkit_version == 0 || toolkit_version >= first_toolkit(capability);
  return is_known ? native_target(capability)
                  : runnable_target(capability, all).value_or(native_target(capability));
}

std::optional<CodeTarget> runnable_target(Capability capability, const Binary& binary) {
  std::optional<CodeTarget> best;
  for (const CodeTarget& target : binary.targets) {
    if (!runs_on(target, capability, binary.toolkit_version) ||
        (binary.force_jit && !target.is_ptx))
      continue;
    if (!best || preference(*best) < preference(target)) best = target;
  }
  return best;
}

CodeTarget native_target(Capability capability) {
  return {fmt::format("sm_{}{}", capability.major, capability.minor), false, capability};
}

std::string target_names(const Binary& binary) {
  return join(mapped(binary.targets, &CodeTarget::text), ", ");
}

int parse_cuda_version(std::string_view text, std::string_view what) {
  std::vector<std::string> parts = split(trim(text), '.');
  parts.resize(std::max<std::size_t>(parts.size(), 2), "0");
  const bool numbers = std::ranges::all_of(parts, [](auto& part) { return is_number(part, 2); });
  if (!numbers || parts.size() > 3 || std::stoi(parts[0]) == 0) {
    throw InputError(fmt::format("{}: '{}' is not a CUDA version. Write it like 12.9 or 13.0.",
                                 what, printable(text)));
  }
  return std::stoi(parts[0]) * 1000 + std::stoi(parts[1]) * 10;
}

std::string cuda_version_name(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace warpgauge
