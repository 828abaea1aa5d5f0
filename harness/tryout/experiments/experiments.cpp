#include "tryout/experiments/experiments.hpp"

#include <algorithm>
#include <bit>

#include "base/mapped.hpp"
#include "stats/statistics.hpp"

namespace warpgauge {
namespace {

using Style = LaunchStyle::Kind;

constexpr double longest_launch_us = 3000;  // unless the sizes are the user's

}  // namespace

Experiments::Experiments(const CheckRunner& runner, const DeviceLimits& limits,
                         const FoundKernel& kernel, const Binding& binding)
    : runner_(runner), kernel_(kernel), binding_(binding), blocks_(blocks_to_try(limits)) {}

bool Experiments::was_given(const char* option) const {
  return std::ranges::count(options_.given, option) > 0;
}

std::vector<CaseResult> Experiments::results_of(const std::vector<CaseId>& cases) {
  std::vector<CaseId> fresh;
  for (const CaseId& id : cases) {
    if (!known_.contains(case_name(id)) && std::ranges::count(fresh, id) == 0) fresh.push_back(id);
  }
  if (!fresh.empty()) {
    for (const CaseResult& result : runner_.run(EdgeCase::sizes, fresh))
      known_[result.name] = result;
  }
  return mapped(cases, [&](const CaseId& id) { return known_.at(case_name(id)); });
}

CaseId Experiments::easy_case(const LaunchStyle& style) const {
  return style.case_at(binding_, style.easy_size());
}

std::vector<LaunchStyle> Experiments::working(const std::vector<LaunchStyle>& styles) {
  results_of(mapped(styles, [&](const LaunchStyle& style) { return easy_case(style); }));
  std::vector<LaunchStyle> kept;
  std::ranges::copy_if(styles, std::back_inserter(kept), [&](const LaunchStyle& style) {
    return passed(known_.at(case_name(easy_case(style))));
  });
  return kept;
}

Sizes Experiments::blocks_to_try(const DeviceLimits& limits) const {
  const std::uint64_t likeliest = likeliest_block(kernel_, binding_);
  const std::uint64_t room = shared_room(kernel_, binding_);
  Sizes blocks = options_.sweep.blocks;
  if (!was_given("blocks") || blocks == Sizes{automatic}) {
    std::erase_if(blocks, [&](std::uint64_t block) {
      return !kernel_.behaviour.uses_thread || (room != 0 && block > room) || block == likeliest ||
             !judge_launch(limits, kernel_.launch({}, {block})).violations.empty();
    });
    blocks.push_back(likeliest);
  }
  std::erase(blocks, automatic);
  std::ranges::sort(blocks, std::greater(),
                    [&](std::uint64_t block) { return std::pair(block == likeliest, block); });
  return blocks;
}

std::optional<LaunchStyle> Experiments::find_style() {
  Sizes items = options_.sweep.items;
  std::erase(items, automatic);
  if (items.empty()) items = {16, 8, 4, 2, 1};
  // Other blocks are tried only with the commonest styles, since a bad guess can cost a worker.
  for (const std::uint64_t block : blocks_) {
    for (const std::vector<LaunchStyle>& group :
         styles_for(kernel_, binding_, block, items,
                    was_given("sizes") ? options_.sweep.sizes : Sizes())) {
      const std::vector<LaunchStyle> good = working(group);
      if (good.empty()) continue;
      const bool takes_any_grid = good.size() == 5 && good[0].kind == Style::spread;
      return good[takes_any_grid ? 2 : 0];
    }
    if (items.size() == 5) items = {2, 1};
    if (binding_.own_launch && !was_given("blocks")) break;
  }
  return std::nullopt;
}

void Experiments::add_cases_to_time(const LaunchStyle& style, std::vector<CaseId>& cases) const {
  for (std::uint64_t size :
       style.takes_any_size() ? options_.sweep.sizes : Sizes{style.easy_size()}) {
    const std::uint64_t tile = style.block * style.items;
    if (style.kind == Style::spread && !has_count(binding_))
      size = std::bit_floor(std::max(size, tile)) / tile * tile;
    if (!was_given("sizes") && is_too_slow(size)) continue;
    for (const Cache cache : options_.sweep.caches) {
      for (const std::uint64_t grid : style.has_many_blocks ? options_.sweep.grids : Sizes{1}) {
        CaseId id = style.case_at(binding_, size);
        id.cache = cache;
        id.grid = grid;
        if (std::ranges::count(cases, id) == 0) cases.push_back(id);
      }
    }
  }
}

// By the largest size that has run.
bool Experiments::is_too_slow(std::uint64_t size) const {
  const CaseResult* largest = nullptr;
  for (const auto& [name, result] : known_) {
    if (passed(result) && (largest == nullptr || result.id->size > largest->id->size))
      largest = &result;
  }
  const double each_us =
      median(largest->rounds.at(0).samples_us) / static_cast<double>(largest->id->size);
  return largest->id->size >= largest_trial_size / 2 && size > 1U << 16U &&
         each_us * static_cast<double>(size) > longest_launch_us;
}

}  // namespace warpgauge
