#include "worker/validate/buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include <set>
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "worker/reference/values.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t slot_count = 4096;
constexpr std::uint64_t elements_per_slot = 2;  // the total, and a guard before the next one

// The step is odd, so that every slot has its turn, and long, so that a few launches lie all over
// the buffer.
std::uint64_t slot_start(std::uint64_t launch) {
  return launch * 1565 % slot_count * elements_per_slot;
}

std::string overrun(const std::string& buffer, bool before, std::uint64_t distance) {
  return fmt::format("The kernel wrote outside {}, {} {}.", buffer, count_of(distance, "element"),
                     before ? "before its start" : "past its end");
}

}  // namespace

CaseBuffers::CaseBuffers(Device& device, std::vector<BufferSpec> specs, const Call& blank,
                         const BufferLayout& layout)
    : device_(device), specs_(std::move(specs)), blank_(blank), hot_(layout.hot) {
  std::vector<WantedBuffer> wanted;
  for (const BufferSpec& spec : specs_) {
    const bool is_read = spec.role != general::Role::output;
    wanted.push_back(
        {spec.name, spec.type, spec.is_total ? slot_count * elements_per_slot : spec.count,
         is_read ? layout.offsets.inputs.at(inputs_.size() % max_inputs) : layout.offsets.output,
         !spec.is_total});
    if (is_read) inputs_.push_back({views_.size()});
    views_.push_back({spec.key, nullptr, spec.type, spec.role});
  }
  const auto twin_of = [&](std::size_t index) {
    wanted.push_back(WantedBuffer(wanted[index]));
    return wanted.size() - 1;
  };
  for (KeptInput& input : inputs_) {
    const std::size_t own = input.index;
    if (specs_[own].role != general::Role::both && !specs_[own].is_overwritten) continue;
    input.index = twin_of(own);
    restored_.push_back({own, input.index, hot_ ? twin_of(own) : own});
  }
  for (std::size_t own = 0; own < specs_.size(); ++own) {
    if (const auto& input = specs_[own].starts_as)
      restored_.push_back({own, inputs_.at(*input).index, hot_ ? twin_of(own) : own});
  }
  buffers_ =
      place_buffers(device, wanted, blank.plan.scratch_bytes, layout.most_placements, layout.apart);
}

BufferRegion CaseBuffers::body(std::size_t index) const {
  return buffers_.at(index).body.copy(placement_);
}

BufferRegion CaseBuffers::loaded(BufferRegion region) const {
  return everywhere_ ? region : region.copy(0);
}

void CaseBuffers::upload(const InputData& input, const BufferRegion& to) const {
  constexpr std::uint64_t piece_length = 1U << 22U;
  constexpr std::uint64_t task_length = 1U << 16U;
  const std::size_t width = size_bytes(to.content.type);
  std::vector<std::byte> piece(std::min(piece_length, to.count) * width);
  for (std::uint64_t first = 0; first < to.count; first += piece_length) {
    const std::uint64_t count = std::min(piece_length, to.count - first);
    call_kernel([&] {
      for_each_index(ceil_div(count, task_length), [&](std::size_t task) {
        for (std::uint64_t i = task * task_length; i < std::min((task + 1) * task_length, count);
             ++i) {
          const std::uint64_t bits = input.bits(first + i);
          std::memcpy(&piece[i * width], &bits, width);
        }
      });
    });
    device_.copy(to.data + first * width, piece.data(), count * width);
  }
  for (std::uint64_t copy = 1; copy < to.copies; ++copy) device_.restore(to.copy(copy), to.data);
}

void CaseBuffers::load(const std::vector<InputData>& inputs, bool everywhere) {
  everywhere_ = everywhere;
  placement_ = 0;
  for (std::size_t at = 0; at < inputs_.size(); ++at) {
    BufferRegion& region = buffers_[inputs_[at].index].body;
    if (inputs.at(at).bits) {
      upload(inputs[at], loaded(region));
      inputs_[at].hash = device_.hash(loaded(region));
    } else {
      region.content = inputs[at].pattern;
      device_.fill({loaded(region)});
      inputs_[at].hash.reset();
    }
  }
}

void CaseBuffers::restore() const {
  for (const Restored& each : restored_) device_.restore(body(each.own), body(each.source).data);
}

void CaseBuffers::ready_outputs(bool with_totals, bool zeros) {
  for (std::size_t index = 0; index < specs_.size(); ++index) {
    const BufferSpec& spec = specs_[index];
    if (spec.role != general::Role::output || (spec.is_total && !with_totals)) continue;
    device_.fill({body(index)});
    if (zeros) device_.fill({{body(index).data, spec.count, {spec.type}}});
  }
  restore();
}

void CaseBuffers::reset(bool zeros) {
  launches_ = 0;
  warms_ = false;
  ready_outputs(/*with_totals=*/true, zeros);
}

void CaseBuffers::spoil(const Places& places) {
  for (std::size_t index = 0; index < specs_.size(); ++index) {
    if (specs_[index].role != general::Role::output) continue;
    const BufferRegion whole = body(index);
    for (const std::uint64_t place : std::span(places.at, places.count))
      device_.fill({{whole.data + place * size_bytes(whole.content.type), 1, whole.content}});
  }
  restore();
}

void CaseBuffers::start_sample(bool moves) {
  if (moves && everywhere_) ++placement_;
  warms_ = hot_;
  for (const Restored& each : restored_) {
    if (hot_) device_.restore(body(each.spare), body(each.source).data);
  }
  ready_outputs(/*with_totals=*/false, /*zeros=*/false);
}

std::uint64_t CaseBuffers::steps_before_a_sample() const {
  return std::ranges::count(specs_, general::Role::output, &BufferSpec::role) +
         2 * restored_.size();
}

Call CaseBuffers::call_with(std::uint64_t launch, bool on_spares) {
  for (std::size_t index = 0; index < specs_.size(); ++index) {
    const std::uint64_t first = specs_[index].is_total ? slot_start(launch) : 0;
    views_[index].data = body(index).data + first * size_bytes(specs_[index].type);
  }
  for (const Restored& each : restored_) {
    if (on_spares) views_[each.own].data = body(each.spare).data;
  }
  Call call = blank_;
  call.buffers = views_;
  call.scratch_data = body(buffers_.size() - 1).data;
  call.stream_handle = device_.stream();
  std::size_t inputs = 0;
  for (std::size_t index = 0; index < specs_.size(); ++index) {
    const general::Role role = specs_[index].role;
    void* const data = views_[index].data;
    if (role != general::Role::input && call.output_data == nullptr) call.output_data = data;
    if (role != general::Role::output && inputs < max_inputs) call.input_data.at(inputs++) = data;
  }
  return call;
}

Call CaseBuffers::next_call() { return call_with(launches_++, std::exchange(warms_, false)); }

void CaseBuffers::take(std::vector<Returned> results, bool keeps) const {
  const auto spec = std::ranges::find(specs_, general::Role::output, &BufferSpec::role);
  const BufferRegion whole = body(spec - specs_.begin());
  const auto at = [&](void* data) {
    return BufferRegion{static_cast<std::byte*>(data), spec->count, whole.content};
  };
  std::erase_if(results, [&](const Returned& each) {
    return each.output < whole.data || each.output >= whole.data + whole.size_bytes();
  });
  for (const Returned& each : results) {
    if (keeps) device_.restore(at(each.output), at(each.data).data);
  }
  for (const Returned& each : results) device_.fill({at(each.data)});
}

void CaseBuffers::for_each_scratch(const std::function<void(const Call&)>& use) {
  for (placement_ = scratch_copies(); placement_ > 0;) {
    --placement_;
    use(call_with(0, false));
  }
}

std::vector<std::byte> CaseBuffers::read(std::size_t index) const {
  std::vector<std::byte> bytes;
  call_kernel([&] { bytes.resize(body(index).size_bytes()); });
  if (!bytes.empty()) device_.copy(bytes.data(), body(index).data, bytes.size());
  return bytes;
}

std::vector<std::uint64_t> CaseBuffers::totals(std::size_t index) const {
  const std::vector<std::byte> slots = read(index);
  std::vector<std::uint64_t> results;
  while (results.size() < std::min(launches_, slot_count))
    results.push_back(bits_at(slots.data(), specs_[index].type, slot_start(results.size())));
  return results;
}

std::uint64_t CaseBuffers::hash_of_outputs() const {
  std::uint64_t total = 0;
  for (std::size_t index = 0; index < specs_.size(); ++index) {
    if (specs_[index].role != general::Role::input)
      total += element_hash(device_.hash(body(index)), index);
  }
  return total;
}

std::vector<std::uint64_t> CaseBuffers::hashes_of_rows(std::uint64_t rows) const {
  std::vector<std::uint64_t> totals(rows);
  for (std::size_t index = 0; index < specs_.size(); ++index) {
    if (specs_[index].role == general::Role::input) continue;
    const auto hashes = device_.row_hashes(body(index), specs_[index].count / rows);
    for (std::uint64_t row = 0; row < rows; ++row) totals[row] += element_hash(hashes[row], index);
  }
  return totals;
}

std::uint64_t CaseBuffers::hash_of_scratch() const {
  return device_.hash(body(buffers_.size() - 1));
}

std::optional<std::string> CaseBuffers::find_damage() const {
  std::vector<BufferRegion> kept;
  for (const GuardedBuffer& buffer : buffers_)
    kept.insert(kept.end(), {loaded(buffer.before), loaded(buffer.after)});
  const std::size_t guards = kept.size();
  std::vector<std::size_t> patterned;
  for (const KeptInput& input : inputs_) {
    if (!input.hash) kept.push_back(loaded(buffers_[patterned.emplace_back(input.index)].body));
  }
  if (const std::optional<Difference> found = device_.first_difference(kept)) {
    if (found->region >= guards) {
      return fmt::format("The kernel changed {} at index {}.",
                         buffers_[patterned[found->region - guards]].name, found->index);
    }
    const GuardedBuffer& buffer = buffers_[found->region / 2];
    const bool before = found->region % 2 == 0;
    return overrun(buffer.name, before,
                   before ? buffer.before.count - found->index : found->index + 1);
  }
  for (const auto& [index, hash] : inputs_) {
    if (hash && device_.hash(loaded(buffers_[index].body)) != *hash)
      return fmt::format("The kernel changed {}, which is only an input.", buffers_[index].name);
  }
  const auto total = std::ranges::find_if(specs_, &BufferSpec::is_total);
  return total == specs_.end() ? std::nullopt : find_damage_between_slots(total - specs_.begin());
}

std::optional<std::string> CaseBuffers::find_damage_between_slots(std::size_t index) const {
  std::vector<std::byte> slots = read(index);
  const std::uint64_t width = size_bytes(specs_[index].type);
  const std::uint64_t untouched = element_bits(body(index).content, 0);
  // With the results poisoned again, every element must equal the next.
  std::set<std::uint64_t> results{0};
  for (std::uint64_t launch = 1; launch < launches_; ++launch) results.insert(slot_start(launch));
  for (const std::uint64_t result : results) std::memcpy(&slots[result * width], &untouched, width);
  if (std::memcmp(&slots[width], slots.data(), slots.size() - width) == 0) return std::nullopt;
  const auto found = std::mismatch(slots.begin() + width, slots.end(), slots.begin()).first;
  const std::uint64_t stray = (found - slots.begin()) / width;
  return overrun(specs_[index].name, false, stray - *std::prev(results.upper_bound(stray)));
}

}  // namespace warpgauge
