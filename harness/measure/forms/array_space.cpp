#include "measure/forms/array_space.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "base/parallel.hpp"

namespace warpgauge::inline measure {

ArraySpace::ArraySpace(const Trial& trial, std::vector<ArrayShape> shapes)
    : trial_(trial), shapes_(std::move(shapes)) {
  const Ordeal ordeal = trial.settings.ordeal;
  const bool hot = trial.result.id->cache == Cache::hot;
  std::vector<WantedBuffer> wanted;
  wanted.reserve(3 * shapes_.size());
  for (const ArrayShape& shape : shapes_) {
    wanted.push_back({fmt::format("'{}'", shape.buffer->name), shape.type, shape.count,
                      ordeal == Ordeal::unaligned ? 1 + 2 * (wanted.size() % 2) : 0});
  }
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    if (!shapes_[index].is_read() || !shapes_[index].is_written()) continue;
    kept_.push_back({index, wanted.size(), wanted.size() + (hot ? 1 : 0)});
    wanted.insert(wanted.end(), hot ? 2 : 1, WantedBuffer(wanted[index]));
  }
  buffers_ = place_buffers(trial.device, wanted, trial.plan, 0, ordeal == Ordeal::sanitizer);
  for (const ArrayShape& shape : shapes_)
    views_.push_back({shape.buffer->name, body(views_.size()).data, shape.type});
  warming_views_ = views_;
  for (const Kept& each : kept_) warming_views_[each.own].data = body(each.spare).data;
}

std::uint64_t ArraySpace::hash(const Stretch& stretch) const {
  return trial_.device.hash(stretch.data, stretch.content.type, stretch.count);
}

void ArraySpace::upload(const FilledInput& input, const Stretch& to) const {
  if (const std::optional<Content> content = input.content())
    return trial_.device.fill({{to.data, to.count, *content}});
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
    trial_.device.copy(to.data + first * width, piece.data(), count * width);
  }
}

void ArraySpace::load(const Filling& filling) {
  inputs_.clear();
  loaded_hashes_.assign(shapes_.size(), 0);
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    inputs_.emplace_back(shapes_[index], trial_.problem, filling, trial_.settings.seed, index);
    if (shapes_[index].is_written()) continue;
    upload(inputs_[index], body(index));
    loaded_hashes_[index] = hash(body(index));
  }
  for (const Kept& each : kept_) upload(inputs_[each.own], body(each.original));
  reset();
}

void ArraySpace::reset(bool zeros) {
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    if (shapes_[index].is_read()) continue;
    Stretch output = body(index);
    if (zeros) output.content = {output.content.type};
    trial_.device.fill({output});
  }
  for (const Kept& each : kept_) trial_.device.restore(body(each.own), body(each.original).data);
}

void ArraySpace::start_hot_sample() {
  for (const Kept& each : kept_) trial_.device.restore(body(each.spare), body(each.original).data);
  reset();
  warms_ = true;
}

Call ArraySpace::next_call() {
  Call call{.problem = trial_.problem,
            .plan = trial_.plan,
            .scratch_data = buffers_.back().body.data,
            .stream_handle = trial_.device.stream(),
            .buffers = std::exchange(warms_, false) ? warming_views_ : views_,
            .scalars = trial_.operation.scalars};
  std::size_t inputs = 0;
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    void* const data = call.buffers[index].data;
    if (shapes_[index].is_written() && call.output_data == nullptr) call.output_data = data;
    if (shapes_[index].is_read() && inputs < max_inputs) call.input_data.at(inputs++) = data;
  }
  return call;
}

std::uint64_t ArraySpace::hash_of_outputs() const {
  std::uint64_t total = 0;
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    if (shapes_[index].is_written()) total += element_hash(hash(body(index)), index);
  }
  return total;
}

std::optional<std::string> ArraySpace::find_damage() const {
  for (const GuardedBuffer& buffer : buffers_) {
    if (const auto found = trial_.device.first_difference({buffer.before, buffer.after}))
      return overrun(buffer, *found);
  }
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    if (!shapes_[index].is_written() && hash(body(index)) != loaded_hashes_[index])
      return fmt::format("The kernel changed {}, which is only an input.", buffers_[index].name);
  }
  return std::nullopt;
}

std::vector<std::vector<std::byte>> ArraySpace::read_outputs() const {
  std::vector<std::vector<std::byte>> outputs(shapes_.size());
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    if (!shapes_[index].is_written() || shapes_[index].count == 0) continue;
    call_kernel([&] { outputs[index].resize(shapes_[index].size_bytes()); });
    trial_.device.copy(outputs[index].data(), body(index).data, outputs[index].size());
  }
  return outputs;
}

}  // namespace warpgauge::inline measure
