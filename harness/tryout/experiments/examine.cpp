#include "tryout/experiments/examine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "run/processes/toolkit.hpp"
#include "tryout/experiments/experiments.hpp"

namespace warpgauge {
namespace {

using Style = LaunchStyle::Kind;

// A launch error is the harness's own, since it made the launch.
bool went_wrong(const CaseResult& result) {
  return is_failure(result.status) && result.status != Status::launch_error;
}

// The first fault that the sanitizer finds. Its warnings, and its own troubles, become notes.
std::string first_fault(const CheckRunner& runner, const CaseId& id, KernelAnswer& answer,
                        bool races_only = false) {
  if (!find_tool("compute-sanitizer") || id.size > 16 * largest_trial_size) return "";
  for (const std::string tool : {"memcheck", "racecheck"}) {
    if (tool == "racecheck" ? !answer.kernel.behaviour.uses_shared : races_only) continue;
    std::vector<std::string> findings;
    try {
      findings = sanitize_case(runner, tool, id);
    } catch (const SanitizerUnusable& error) {
      const std::string note = capitalized(error.what());
      if (std::ranges::count(answer.notes, note) == 0) answer.notes.push_back(note);
      return "";
    }
    for (const std::string& finding : findings) {
      if (answer.kernel.is_fault(finding)) return "compute-sanitizer: " + finding;
    }
    if (!findings.empty()) answer.notes.push_back("compute-sanitizer: " + findings[0]);
  }
  return "";
}

class Examiner {
 public:
  Examiner(const CheckRunner& runner, const DeviceLimits& limits, KernelAnswer& answer)
      : runner_(runner), answer_(answer), experiments_(runner, limits, kernel_, binding_) {}

  Examined examine() && {
    if (!has_one_dimension()) return {};
    style_ = experiments_.find_style();
    if (!own_launch_works()) return std::move(examined_);
    if (!style_) {
      give_up();
    } else if (needs_no_single_block() && needs_no_single_warp() && takes_every_size() &&
               passes_the_sanitizer() && takes_special_values()) {
      approve();
    }
    return std::move(examined_);
  }

 private:
  // Our launches have one dimension, so they would reach only the first row of a matrix.
  // Cooperative groups read y too, but not to multiply it by the count.
  bool has_one_dimension() {
    const auto& doubts = answer_.guess.doubts;
    const bool is_known = doubts.contains(Doubt::dimensions);
    if (!is_known && (binding_.own_launch || !kernel_.behaviour.uses_y ||
                      (has_count(binding_) && !doubts.contains(Doubt::count))))
      return true;
    leave_undecided((is_known ? doubts.at(Doubt::dimensions) : "It reads the y of its indices.") +
                    " A plain kernel is checked in one dimension only.");
    if (!kernel_.behaviour.uses_y) answer_.causes = {"It never reads the y of its indices."};
    return false;
  }

  // Nothing where it is unknown what the program's launch should give.
  [[nodiscard]] std::optional<CaseId> own_case() const {
    if (!binding_.own_launch) return std::nullopt;
    const auto [size, grid, block, shared_bytes, room] = *binding_.own_launch;
    std::uint64_t meant = size;
    // A constant in the code may be only the most that it takes.
    if (style_ && style_->kind == Style::fixed_size)
      meant = room == 0 ? style_->fixed_size : std::min(room, style_->fixed_size);
    const CaseId own{binding_.operation, binding_.variant, binding_.type, meant, block, grid};
    if (const std::optional<OwnLaunch>& last = answer_.guess.last_pass; last && !falls_short(own)) {
      const CaseId pass{own.op, own.variant, own.type, last->size, last->block, last->grid};
      if (falls_short(pass)) return pass;
    }
    const bool takes_long = meant / (grid * block) > largest_trial_size &&
                            (!falls_short(own) || experiments_.was_given("items"));
    if (meant == 0 || meant > 1U << 28U || takes_long) return std::nullopt;
    return own;
  }

  bool own_launch_works() {
    const std::optional<CaseId> own = own_case();
    if (!own) return true;
    const CaseResult result = experiments_.results_of({*own})[0];
    if (passed(result)) answer_.own_case = own;
    if (passed(result) && !style_) {
      own_only_ = own;
      style_ = {Style::fixed_size, own->block, 1, own->size, own->grid > 1};
    }
    if (!went_wrong(result)) return true;
    if (!answer_.guess.loses_updates || own->grid * own->block == 1) {
      if (may_share_the_work(*own, result)) return false;
      if (!style_ && !answer_.guess.doubts.empty()) return true;
      if (may_have_room_to_spare(*own) || may_count_something_else(*own, result)) return false;
    }
    const std::string launch = own_launch_text(*own);
    if (binding_.leaves == Leaves::first_element && own->grid > 1 && !races(*own)) {
      leave_undecided(fmt::format(
          "{}, the total is not in the first element. That is wrong unless the host adds more.",
          style_ ? "It is right as one block. But " + launch : capitalized(launch)));
      answer_.causes = answer_.guess.suspicions;
      return false;
    }
    blame(result, launch);
    if (own->grid > 1 && !kernel_.behaviour.uses_block)
      answer_.causes.emplace_back("It never reads blockIdx, so every block does the same work.");
    const bool halves = kernel_.behaviour.has_barrier || binding_.leaves == Leaves::first_element;
    if (halves && !(style_ && style_->block == own->block) && !std::has_single_bit(own->block))
      answer_.causes.emplace_back(
          "A sum that halves the block needs its size to be a power of two.");
    if (falls_short(*own)) {
      answer_.causes.push_back(
          fmt::format("That grid covers only {}. Round the number of blocks up.",
                      count_of(own->grid * own->block * style_->items, "element")));
    } else {
      explain_last_block(*own, answer_.causes);
    }
    return false;
  }

  [[nodiscard]] bool falls_short(const CaseId& own) const {
    return style_ && style_->kind == Style::spread && style_->items <= 2 &&
           own.grid * own.block * style_->items < own.size;
  }

  bool may_share_the_work(const CaseId& own, const CaseResult& failed) {
    if (!answer_.guess.doubts.contains(Doubt::shared_work) || races(own)) return false;
    leave_undecided(answer_.guess.doubts[Doubt::shared_work] + " Alone, its launch fails:");
    answer_.causes = {failed.reason};
    return true;
  }

  // Pairs, say, or the last index. What lies past the count is then the program's to use.
  bool may_count_something_else(const CaseId& own, const CaseResult& failed) {
    const std::uint64_t room = binding_.own_launch.value().room;
    if (!has_count(binding_) || room <= own.size || falls_short(own) || races(own)) return false;
    leave_undecided(
        fmt::format("The program passes {} for vectors that are longer. If that is the number of "
                    "elements, its launch fails:",
                    own.size));
    answer_.causes = answer_.guess.suspicions;
    answer_.causes.insert(answer_.causes.begin(), failed.reason);
    return true;
  }

  // Unless a count is passed by value, the size is only that of the allocations. But several blocks
  // that fall short of it by less than one more were rounded down.
  bool may_have_room_to_spare(const CaseId& own) {
    if (std::ranges::count(binding_.arguments, Passed::count) > 0 ||
        (style_ && style_->kind == Style::fixed_size))
      return false;
    const std::uint64_t tile = own.block * (style_ ? style_->items : 1);
    CaseId covered = own;
    covered.size = own.grid * tile;
    if (covered.size + (own.grid == 1 ? 1 : tile) > own.size ||
        !passed(experiments_.results_of({covered})[0]))
      return false;
    leave_undecided(
        fmt::format("It is right for the {} that the program's launch covers, but its vectors have "
                    "room for {}. That is wrong if the host uses the rest.",
                    count_of(covered.size, "element"), own.size));
    return true;
  }

  void leave_undecided(std::string finding) {
    answer_.judgement = Judgement::undecided;
    answer_.finding = std::move(finding);
  }

  void explain_last_block(const CaseId& failed, std::vector<std::string>& causes) const {
    if (!style_ || !kernel_.behaviour.uses_shared ||
        failed.size % (failed.block * style_->items) == 0)
      return;
    causes.emplace_back(
        "It is right when its last block is full. Threads past the end must still write their "
        "places in shared memory, as zeros, and reach every barrier.");
  }

  bool races(const CaseId& id) { return !first_fault(runner_, id, answer_, true).empty(); }

  void blame(const CaseResult& failed, const std::string& finding) {
    condemn(runner_, failed, answer_);
    answer_.finding = finding;
    examined_.proof = failed;
  }

  // No launch has worked.
  void give_up() {
    const LaunchStyle plain = kernel_.behaviour.uses_block
                                  ? LaunchStyle{Style::spread, blocks_.at(0)}
                                  : LaunchStyle{Style::one_tile, blocks_.at(0), 1, 0, false};
    const CaseResult result = experiments_.results_of({experiments_.easy_case(plain)})[0];
    const auto& doubts = answer_.guess.doubts;
    // Being one step of several excuses no race.
    if (went_wrong(result) && doubts.size() == 1 && doubts.contains(Doubt::single_step) &&
        binding_.own_launch && binding_.own_launch->block == plain.block && races(*result.id))
      return blame(result, fmt::format("with the program's blocks of {}", plain.block));
    std::string doubt = answer_.guess.doubt();
    if (!went_wrong(result)) doubt = result.reason;
    if (doubt.empty() && !has_count(binding_))
      doubt = "It has no count, so its size may be one that was not tried. Give it with --sizes.";
    if (doubt.empty() && answer_.guess.suspicions.empty() && !experiments_.was_given("blocks") &&
        !had_its_chance(result))
      doubt =
          "If it needs another launch, give --blocks, and --items for the elements that a thread "
          "takes.";
    if (doubt.empty()) return blame(result, "at every size and block that was tried");
    leave_undecided(fmt::format("No launch that was tried gave the right result for {}. {}",
                                binding_.operation, doubt));
    answer_.causes = answer_.guess.suspicions;
  }

  // Whether the blocks that were tried include any that the code can be written for.
  bool had_its_chance(const CaseResult& result) {
    if (!kernel_.behaviour.uses_shared)
      return kernel_.behaviour.uses_block && binding_.leaves != Leaves::first_element;
    return binding_.has_dynamic_shared || shared_room(kernel_, binding_) != 0 || races(*result.id);
  }

  // Blocks that read different elements are meant to be several, unless the program says otherwise.
  bool needs_no_single_block() {
    const bool meant_as_one = options_.sweep.grids == Sizes{1} || answer_.own_case ||
                              (binding_.own_launch && binding_.own_launch->grid == 1);
    const bool divides = std::ranges::any_of(kernel_.behaviour.accesses, &Access::read_by_block);
    if (!divides || style_->has_many_blocks || meant_as_one) return true;
    const CaseResult result = experiments_.results_of(
        {experiments_.easy_case({Style::spread, style_->block, style_->items})})[0];
    const bool has_one_place = binding_.leaves == Leaves::first_element ||
                               (binding_.leaves == Leaves::output && binding_.operation != "add" &&
                                !kernel_.parameters[binding_.result_argument].access.atomic);
    if (!has_one_place && went_wrong(result) && !answer_.guess.doubts.contains(Doubt::count)) {
      blame(result, fmt::format("at {}, although it is right as one block",
                                count_of(result.id->size, "element")));
      return false;
    }
    leave_undecided(
        "It is right as one block, and not as several. If it is meant for one, add --grids 1.");
    answer_.causes = answer_.guess.suspicions;
    return false;
  }

  // One warp runs nearly in step, which hides a missing barrier.
  bool needs_no_single_warp() {
    if (style_->block > 32 || blocks_[0] <= 32) return true;
    LaunchStyle wider = *style_;
    wider.block = blocks_[0];
    const CaseResult result = experiments_.results_of({experiments_.easy_case(wider)})[0];
    const bool lacks_barrier =
        shared_room(kernel_, binding_) != 0 && !kernel_.behaviour.has_barrier;
    if (!went_wrong(result) || !(lacks_barrier || races(*result.id))) return true;
    blame(result, "with blocks of more than one warp");
    return false;
  }

  bool takes_every_size() {
    claims_every_size_ = has_count(binding_) && style_->takes_any_size() && !own_only_;
    if (!claims_every_size_) return true;
    examined_.proven_block = style_->block;
    const std::uint64_t tile = style_->block * style_->items;
    std::set<std::uint64_t> sizes{1,        2,           3, 31, 33, tile, tile + 1, 2 * tile - 1,
                                  2 * tile, 7 * tile + 5};
    for (const std::uint64_t size : options_.sweep.sizes) {
      if (size <= largest_trial_size) sizes.insert(size);
    }
    std::vector<std::string> wrong;
    std::vector<std::string> right{std::to_string(style_->easy_size())};
    std::optional<CaseResult> first;
    for (const CaseResult& result : experiments_.results_of(
             mapped(sizes, [&](std::uint64_t size) { return style_->case_at(binding_, size); }))) {
      if (passed(result)) right.insert(right.end() - 1, std::to_string(result.id->size));
      if (!went_wrong(result)) continue;
      wrong.push_back(std::to_string(result.id->size));
      if (!first) first = result;
    }
    if (!first) return true;
    // That it is meant for every size is only a guess, where the program shows one that works.
    if (answer_.own_case && !options_.edge_cases) {
      answer_.limit =
          fmt::format("But it is wrong for a count of {}, and right for {}. For {}: {}",
                      join_some(wrong, 5), join_some(right, 4), wrong[0], first->reason);
      examined_.proven_block.reset();
      claims_every_size_ = false;
      own_only_ = answer_.own_case;
      return true;
    }
    if (answer_.guess.doubts.contains(Doubt::count)) {
      leave_undecided("Only some counts gave the right result. " +
                      answer_.guess.doubts[Doubt::count]);
      return false;
    }
    blame(*first,
          fmt::format("from {} on, with blocks of {}, although it is right at {}",
                      count_of(first->id->size, "element"), style_->block, style_->easy_size()));
    explain_last_block(*first->id, answer_.causes);
    return false;
  }

  [[nodiscard]] CaseId awkward_case() const {
    if (own_only_) return *own_only_;
    return style_->case_at(binding_, style_->easy_size() - (claims_every_size_ ? 3 : 0));
  }

  bool passes_the_sanitizer() {
    if (!find_tool("compute-sanitizer"))
      answer_.notes.emplace_back(
          "compute-sanitizer is not installed, so races and stray reads may be unseen.");
    const CaseId id = awkward_case();
    const std::string finding = first_fault(runner_, id, answer_);
    if (finding.empty()) return true;
    answer_.judgement = Judgement::wrong;
    answer_.finding = fmt::format("at {}, with blocks of {}, although its result can be right",
                                  count_of(id.size, "element"), id.block);
    answer_.causes = answer_.guess.suspicions;
    answer_.causes.insert(answer_.causes.begin(), finding);
    examined_.proof = {case_name(id), id, Status::wrong_result, finding};
    return false;
  }

  bool takes_special_values() {
    using enum EdgeCase;
    for (const EdgeCase edge_case :
         {unaligned, nan, infinities, subnormals, large_values, large_count}) {
      CaseId id = awkward_case();
      if (is_integer(binding_.type) && edge_case >= nan && edge_case <= subnormals) continue;
      if (edge_case == large_count) {
        if (!options_.edge_cases || !claims_every_size_ || !style_->has_many_blocks) continue;
        id.size = (1ULL << 31U) + 1027;
      }
      const CaseResult result = runner_.run(edge_case, {id})[0];
      if (!went_wrong(result)) continue;
      if (options_.edge_cases) {
        blame(result, fmt::format("with {}", name_of(edge_case)));
        return false;
      }
      answer_.notes.push_back(
          fmt::format("It cannot take {}: {}", name_of(edge_case), result.reason));
    }
    return true;
  }

  void approve() {
    answer_.judgement = Judgement::right;
    if (answer_.own_case) {
      examined_.to_time = {*answer_.own_case};
      explain_last_block(*answer_.own_case, examined_.causes_at_own_launch);
    }
    if (own_only_) {
      if (answer_.limit.empty()) answer_.limit = "No other launch worked.";
      return;
    }
    std::vector<LaunchStyle> good = experiments_.working(mapped(blocks_, [&](std::uint64_t block) {
      LaunchStyle style = *style_;
      style.block = block;
      return style;
    }));
    answer_.guess.assumptions.push_back(style_->description());
    std::ranges::sort(good, {}, &LaunchStyle::block);
    examined_.blocks = mapped(good, &LaunchStyle::block);
    examined_.limits_block = good.size() < blocks_.size() || shared_room(kernel_, binding_) != 0 ||
                             !kernel_.behaviour.uses_thread;
    answer_.finding = claims_every_size_ ? "at every size that was tried"
                      : style_->kind == Style::fixed_size
                          ? fmt::format("at its one size, {}", style_->fixed_size)
                      : style_->kind == Style::one_tile ? "for as many elements as one block takes"
                                                        : "at sizes that fill its blocks";
    if (kernel_.behaviour.uses_block && !style_->has_many_blocks) {
      answer_.finding += ", but only as one block";
      answer_.notes.insert(answer_.notes.begin(), answer_.guess.suspicions.begin(),
                           answer_.guess.suspicions.end());
    }
    if (answer_.own_case && style_->kind == Style::fixed_size) return;  // the grid is its own too
    for (const LaunchStyle& style : good) experiments_.add_cases_to_time(style, examined_.to_time);
  }

  const CheckRunner& runner_;
  KernelAnswer& answer_;
  const RunOptions& options_ = runner_.options;
  const FoundKernel& kernel_ = answer_.kernel;
  const Binding& binding_ = *answer_.guess.binding;
  Experiments experiments_;
  const Sizes& blocks_ = experiments_.blocks();
  std::optional<LaunchStyle> style_;
  std::optional<CaseId> own_only_;  // the program's launch, if nothing else works
  bool claims_every_size_ = false;
  Examined examined_;
};

}  // namespace

void condemn(const CheckRunner& runner, const CaseResult& failed, KernelAnswer& answer) {
  answer.judgement = Judgement::wrong;
  answer.finding = fmt::format("at {}, with blocks of {}", count_of(failed.id->size, "element"),
                               failed.id->block);
  answer.causes = {failed.reason};
  const std::string finding =
      failed.status == Status::timeout ? "" : first_fault(runner, *failed.id, answer);
  if (!finding.empty()) answer.causes.push_back(finding);
  answer.causes.insert(answer.causes.end(), answer.guess.suspicions.begin(),
                       answer.guess.suspicions.end());
}

Examined examine(const CheckRunner& runner, const DeviceLimits& limits, KernelAnswer& answer) {
  return Examiner(runner, limits, answer).examine();
}

}  // namespace warpgauge
