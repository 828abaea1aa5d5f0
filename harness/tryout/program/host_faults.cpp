#include "tryout/program/host_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/input/pattern.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

using Place = AddressSpace::Place;
using Where = AddressSpace::Kind;

// What an address is, that should have been the GPU's; empty if it is.
std::string not_on_gpu(const Place& place) {
  switch (place.kind) {
    case Where::null:
      return "a null pointer, to which no memory was ever allocated";
    case Where::freed:
      return "memory that has been freed";
    case Where::host:
      return "an address in host memory, which was never allocated with cudaMalloc";
    case Where::unknown:
      return "memory that was never allocated";
    default:
      return "";
  }
}

// Such an error comes from whichever call next waits for the kernel.
bool is_crash(const std::string& error) {
  return has_match(
      "Illegal|LaunchFailure|Misaligned|Assert|AddressSpace|Stack|InvalidPc|LaunchTimeout", error);
}

Launch shape_of(const TracedCall& call, const FoundKernel& kernel) {
  const auto at = [&](std::size_t index) { return call.arguments.at(index).bits; };
  return kernel.launch({at(0), at(1), at(2)}, {at(3), at(4), at(5)}, at(6));
}

class Follower {
 public:
  Follower(const TracedProgram& program, const std::vector<FoundKernel>& kernels,
           const std::vector<Guess>& guesses)
      : program_(program), kernels_(kernels), guesses_(guesses) {}

  HostFindings follow() && {
    for (const TracedCall& call : program_.calls) {
      if (call.name == "launch") inspect_launch(call);
      if (findings_.fault.empty() && !call.error.empty()) findings_.fault = explain(call);
      opted_in_ |= call.name == "cudaFuncSetAttribute";
      space_.follow(call);
    }
    find_shared_work();
    if (findings_.fault.empty() && !first_bad_pointer_.empty()) {
      findings_.warnings.push_back(first_bad_pointer_ +
                                   " No call failed here, but on other machines one will.");
    }
    return std::move(findings_);
  }

 private:
  // The last launch, and what may have made it crash.
  struct Launched {
    const TracedCall* call = nullptr;
    std::string name = "A library's kernel";
    std::string broken_rules;
    std::string bad_argument;
    // For each pointer that it reads: the end of the allocation, which names that, and the address.
    std::vector<std::pair<std::uint64_t, std::uint64_t>> reads;
    bool is_rounded_down = false;
  };

  // The kernels that read an allocation, and from which address.
  using Readers = std::map<std::uint64_t, std::set<std::pair<std::string, std::uint64_t>>>;

  void find_shared_work() {
    for (const auto& [allocation, readers] : rounded_down_) {
      for (const auto& most : readers) {
        for (const auto& rest : may_take_rest_[allocation]) {
          if (rest == most) continue;
          findings_.uses[most.first].may_share_work = true;
          findings_.uses[rest.first].may_share_work = true;
        }
      }
    }
  }

  [[nodiscard]] std::string at(const TracedCall& call) const {
    const std::string line = program_.line_of(call);
    return line.empty() ? "" : " at " + line;
  }

  void inspect_launch(const TracedCall& call) {
    last_ = {&call};
    ++findings_.launches[call.kernel];
    const auto [first, is_first] = first_launches_.try_emplace(call.kernel, &call);
    findings_.uses[call.kernel].varies |= !std::ranges::equal(
        call.arguments, first->second->arguments, {}, &TracedValue::bits, &TracedValue::bits);
    const auto found = std::ranges::find(kernels_, call.kernel,
                                         [](const FoundKernel& each) { return each.entry.symbol; });
    if (found == kernels_.end() ||
        call.arguments.size() != first_kernel_argument + found->parameters.size()) {
      knows_contents_ = false;
      return;
    }
    last_.name = found->name;
    Launch launch = shape_of(call, *found);
    launch.binary = program_.binary;
    if (!opted_in_)
      launch.allowed_dynamic_shared_bytes =
          program_.limits.shared_bytes_per_block -
          std::min(program_.limits.shared_bytes_per_block, launch.static_shared_bytes);
    if (!call.error.empty() || is_first) {
      const std::vector<Violation> broken = judge_launch(program_.limits, launch).violations;
      if (!broken.empty()) last_.broken_rules = broken[0].message + ' ' + broken[0].remedy;
    }
    inspect_pointers(call, *found, is_first);
    const Guess& guess = guesses_.at(found - kernels_.begin());
    if (guess.binding) inspect_sizes(call, *found, guess, launch, is_first);
    for (const auto& [allocation, address] : last_.reads) {
      if (last_.is_rounded_down) rounded_down_[allocation].emplace(call.kernel, address);
      if (!last_.is_rounded_down || volume(launch.grid) == 1)
        may_take_rest_[allocation].emplace(call.kernel, address);
    }
  }

  void inspect_pointers(const TracedCall& call, const FoundKernel& kernel, bool is_first) {
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
      const Parameter& each = kernel.parameters[index];
      const TracedValue& value = call.arguments[first_kernel_argument + index];
      if (each.kind == Parameter::Kind::value) knows_contents_ &= each.type.has_value();
      if (!each.access.is_used()) continue;
      const Place place = space_.place_of(value);
      if (each.access.read && place.is_on_gpu())
        last_.reads.emplace_back(value.bits + place.room_bytes, value.bits);
      if (!place.is_on_gpu() && last_.bad_argument.empty()) {
        last_.bad_argument = each.kind == Parameter::Kind::reference && place.kind == Where::host
                                 ? fmt::format(
                                       "{} is a reference to a variable in host memory, which the "
                                       "GPU cannot reach. Pass it by value.",
                                       each.name)
                                 : fmt::format("{} is {}.", each.name, not_on_gpu(place));
        findings_.reaches_host_memory |= place.kind == Where::host;
        // An optional pointer may be null, and other allocators than the runtime's are not traced.
        if (first_bad_pointer_.empty() && (place.kind == Where::host || place.kind == Where::freed))
          first_bad_pointer_ =
              fmt::format("In the launch of {}{}, {}", kernel.name, at(call), last_.bad_argument);
      }
      const bool needs_content =
          each.access.written_first ? !each.access.written : each.access.read;
      if (needs_content && !place.was_filled && knows_contents_ && is_first &&
          findings_.fault.empty()) {
        const std::string text = fmt::format(
            "{} is launched{} before anything was put into {}. cudaMalloc does not clear memory.",
            kernel.name, at(call), each.name);
        // A load may be one that no thread reaches, but a total is there to be added to.
        const bool is_total = each.access.atomic && !each.access.indexed &&
                              has_match(R"((atom|red)\S*\.add)", kernel.entry.body);
        is_total ? void(findings_.fault = text) : findings_.warnings.push_back(text);
      }
      if (each.access.changes() || each.access.unclear) space_.note_filled(value.bits);
    }
  }

  void inspect_sizes(const TracedCall& call, const FoundKernel& kernel, const Guess& guess,
                     const Launch& launch, bool is_first) {
    const Binding& binding = *guess.binding;
    const auto value_at = [&](std::size_t index) {
      return call.arguments[first_kernel_argument + index];
    };
    const auto count = std::ranges::find(binding.arguments, Passed::count);
    std::optional<std::uint64_t> size;
    if (count != binding.arguments.end()) size = value_at(count - binding.arguments.begin()).bits;
    std::string shortage;
    std::uint64_t least_room = UINT64_MAX;
    for (std::size_t index = 0; index < binding.arguments.size(); ++index) {
      const Place place = space_.place_of(value_at(index));
      const bool is_result = index == binding.result_argument;
      const bool is_whole =
          is_input(binding.arguments[index]) || (is_result && binding.operation == "add");
      if (!place.is_on_gpu() || !(is_whole || is_result)) continue;
      const std::uint64_t room =
          place.room_bytes / size_bytes(kernel.parameters[index].type.value());
      if (is_whole) least_room = std::min(least_room, room);
      const std::uint64_t need = is_whole                               ? size.value_or(0)
                                 : binding.leaves == Leaves::block_sums ? launch.grid.x
                                                                        : 1;
      if (room < need && shortage.empty()) {
        shortage =
            fmt::format("{} has room for {}, and the kernel uses {}. cudaMalloc counts bytes.",
                        kernel.parameters[index].name, count_of(room, "element"), need);
      }
    }
    if (binding.has_dynamic_shared && launch.dynamic_shared_bytes == 0)
      shortage =
          "the kernel has an extern __shared__ array, and gets no memory for it. Give its size in "
          "bytes as the third value in <<<>>>.";
    if (is_first && !shortage.empty() && findings_.fault.empty() && last_.broken_rules.empty()) {
      const std::string text =
          fmt::format("In the launch of {}{}, {}", kernel.name, at(call), shortage);
      guess.doubts.empty() ? void(findings_.fault = text) : findings_.warnings.push_back(text);
    }
    if (last_.broken_rules.empty())
      note_own_launch(findings_.uses[call.kernel], launch, size,
                      least_room == UINT64_MAX ? 0 : least_room);
  }

  void note_own_launch(KernelUse& use, const Launch& launch, std::optional<std::uint64_t> count,
                       std::uint64_t room) {
    if (volume(launch.grid) != launch.grid.x || volume(launch.block) != launch.block.x) {
      use.has_more_dimensions = true;
      return;
    }
    const OwnLaunch next{count.value_or(room), launch.grid.x, launch.block.x,
                         launch.dynamic_shared_bytes, room};
    // With one element for a thread, or two.
    for (const std::uint64_t tile : {next.block, 2 * next.block})
      last_.is_rounded_down |= tile != 0 && next.size / tile == next.grid && next.size % tile != 0;
    const OwnLaunch own = use.largest.value_or(next);
    const bool is_larger =
        std::pair(next.size, next.grid * next.block) > std::pair(own.size, own.grid * own.block);
    use.largest = is_larger ? next : own;
    use.last_pass = count && next.size < own.size ? std::optional(next) : std::nullopt;
  }

  [[nodiscard]] std::string explain(const TracedCall& call) const {
    if (call.name == "SIGSEGV") return explain_host_crash(call);
    if (is_crash(call.error) && last_.call != nullptr) {
      return fmt::format("{}, launched{}, crashed with {}: {}", last_.name, at(*last_.call),
                         call.error,
                         last_.bad_argument.empty() ? call.error_text + '.' : last_.bad_argument);
    }
    if (call.name == "launch") {
      return fmt::format("{} never ran. Its launch{} failed with {}: {}", last_.name, at(call),
                         call.error,
                         last_.broken_rules.empty() ? call.error_text + '.' : last_.broken_rules);
    }
    const std::string cause = cause_of(call);
    return fmt::format(
        "{} failed with {}: {}.",
        call.name == "untraced" ? "A CUDA call before the one" + at(call) : call.name + at(call),
        call.error, cause.empty() ? call.error_text : cause);
  }

  [[nodiscard]] std::string explain_host_crash(const TracedCall& call) const {
    if (space_.place_of(call.arguments.at(0)).kind != Where::device)
      return fmt::format("It crashed{}, in host code, on a bad address.", at(call));
    return fmt::format(
        "It crashed{}: host code used memory from cudaMalloc. Copy it back with "
        "cudaMemcpy first.",
        at(call));
  }

  // Empty if the arguments look sound.
  [[nodiscard]] std::string cause_of(const TracedCall& call) const {
    const std::vector<TracedValue>& values = call.arguments;
    if (call.name == "cudaMemcpy" || call.name == "cudaMemcpyAsync") return cause_in_copy(values);
    if (call.name.starts_with("cudaMemset"))
      return misuse("it fills", values.at(0), values.at(2).bits, true);
    if (call.name == "cudaFree") {
      const Place place = space_.place_of(values.at(0));
      if (!place.is_on_gpu()) return "it is given " + not_on_gpu(place);
      return place.is_start ? "" : "it is given the middle of an allocation";
    }
    if (call.name == "cudaMalloc" || call.name == "cudaMallocManaged")
      return fmt::format("it asks for {}", format_bytes(values.at(1).bits));
    return "";
  }

  [[nodiscard]] std::string cause_in_copy(const std::vector<TracedValue>& values) const {
    constexpr std::uint64_t to_gpu = 1;  // in cudaMemcpyKind, where 3 is both and 4 the default
    constexpr std::uint64_t from_gpu = 2;
    const std::uint64_t kind = values.at(3).bits;
    const bool into_gpu = space_.place_of(values[0]).is_on_gpu();
    const bool out_of_gpu = space_.place_of(values[1]).is_on_gpu();
    if (into_gpu != out_of_gpu && kind == (into_gpu ? from_gpu : to_gpu))
      return "its direction is the wrong way round. The destination is the first argument";
    const std::string cause =
        misuse("it copies to", values[0], values[2].bits, (kind & to_gpu) != 0);
    return cause.empty()
               ? misuse("it copies from", values[1], values[2].bits, (kind & from_gpu) != 0)
               : cause;
  }

  [[nodiscard]] std::string misuse(const std::string& verb, const TracedValue& address,
                                   std::uint64_t bytes, bool wants_gpu) const {
    const Place place = space_.place_of(address);
    if (!place.is_on_gpu())
      return place.kind == Where::host && !wants_gpu ? "" : verb + ' ' + not_on_gpu(place);
    if (bytes <= place.room_bytes) return "";
    return fmt::format("{} {} bytes of an allocation that has {}", verb, bytes, place.room_bytes);
  }

  const TracedProgram& program_;
  const std::vector<FoundKernel>& kernels_;
  const std::vector<Guess>& guesses_;
  HostFindings findings_;
  AddressSpace space_;
  Launched last_;
  std::map<std::string, const TracedCall*> first_launches_;
  Readers rounded_down_;
  Readers may_take_rest_;
  std::string first_bad_pointer_;
  bool opted_in_ = false;
  bool knows_contents_ = program_.is_whole;  // no kernel has run whose stores are unknown
};

}  // namespace

HostFindings find_host_faults(const TracedProgram& program, const std::vector<FoundKernel>& kernels,
                              const std::vector<Guess>& guesses) {
  return Follower(program, kernels, guesses).follow();
}

}  // namespace warpgauge
