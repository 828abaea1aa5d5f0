#include "worker/loaders/plain_kernel.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "common/library.hpp"
#include "protocol/binding.hpp"
#include "worker/registry.hpp"
#include "worker/validate/placement.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t widest_bytes = 8;

// The scratch holds the module's spare room, the count, and then the arguments' vectors.
constexpr std::uint64_t count_offset = Module::spare_bytes;

class PlainKernel {
 public:
  PlainKernel(Binding binding, std::shared_ptr<Module> module)
      : binding_(std::move(binding)), module_(std::move(module)) {}

  [[nodiscard]] Plan plan(const Problem& problem) const {
    if (problem.size > binding_.largest_count)
      return Plan::refused("The size does not fit the kernel's count parameter.");
    return {.passes = {{module_->function(binding_.symbol),
                        {grid_of(problem)},
                        {problem.block},
                        shared_bytes(problem)}},
            .scratch_bytes = layout_of(problem).size_bytes};
  }

  [[nodiscard]] BufferUse buffer_use() const {
    BufferUse use;
    std::size_t input = 0;
    for (const Passed passed : binding_.arguments) {
      if (passed == Passed::input_copy) use.overwritten_inputs.insert(input);
      if (passed == Passed::input_in_output) use.output_starts_as = input;
      input += is_input(passed) ? 1 : 0;
    }
    if (binding_.operation != "add") use.total_type = binding_.result_type;
    return use;
  }

  void prepare(const Call& call) const {
    auto* const scratch = call.scratch<std::byte>();
    if (binding_.leaves == Leaves::terms) {  // not every one of which need be written
      module_->zero(call, scratch + layout_of(call.problem).offsets[binding_.result_argument],
                    results_of(call.problem) * size_bytes(binding_.result_type));
    }
    module_->store(call, scratch + count_offset, call.problem.size);
  }

  void enqueue(const Call& call) const {
    const Layout layout = layout_of(call.problem);
    auto* const scratch = call.scratch<std::byte>();
    // The driver reads as many bytes as a parameter has, and a count's low ones come first.
    std::uint64_t count = call.problem.size;
    std::vector<void*> addresses(binding_.arguments.size());
    std::vector<void*> arguments;
    std::size_t input = 0;
    for (const Passed passed : binding_.arguments) {
      void*& address = addresses[arguments.size()];
      address = scratch + layout.offsets[arguments.size()];
      if (passed == Passed::input || passed == Passed::input_copy)
        address = const_cast<void*>(call.input_data.at(input));
      if (passed == Passed::output || passed == Passed::input_in_output) address = call.output_data;
      input += is_input(passed) ? 1 : 0;
      arguments.push_back(passed == Passed::count ? &count : static_cast<void*>(&address));
    }
    void* const result = addresses.at(binding_.result_argument);
    const std::uint64_t results = results_of(call.problem);
    if (binding_.accumulates)
      module_->zero(call, result, results * size_bytes(binding_.result_type));
    module_->launch(call, call.plan.passes.front(), arguments.data(), binding_.is_cooperative);
    if (binding_.leaves != Leaves::output)
      module_->add_up(call, binding_.result_type, result, results, scratch);
  }

 private:
  struct Layout {
    std::vector<std::uint64_t> offsets;  // by argument
    std::uint64_t size_bytes = count_offset + widest_bytes;
  };

  static std::uint64_t grid_of(const Problem& problem) {
    if (problem.grid != 0) return problem.grid;
    return ceil_div(problem.size, problem.block * std::max<std::uint64_t>(problem.items, 1));
  }

  static std::uint64_t slots_of(const Problem& problem) {
    return std::max(problem.size, grid_of(problem) * problem.block);
  }

  [[nodiscard]] std::uint64_t results_of(const Problem& problem) const {
    if (binding_.leaves == Leaves::terms) return slots_of(problem);
    return binding_.leaves == Leaves::block_sums ? grid_of(problem) : 1;
  }

  // Two values a thread is as much as the usual kernels use.
  [[nodiscard]] std::uint64_t shared_bytes(const Problem& problem) const {
    const std::optional<OwnLaunch>& own = binding_.own_launch;
    if (own && own->grid == problem.grid && own->block == problem.block) return own->shared_bytes;
    if (!binding_.has_dynamic_shared) return 0;
    const std::uint64_t own_share = own ? ceil_div(own->shared_bytes, own->block) : 0;
    return problem.block * std::max(2 * widest_bytes, own_share);
  }

  [[nodiscard]] Layout layout_of(const Problem& problem) const {
    Layout layout{std::vector(binding_.arguments.size(), count_offset)};
    for (std::size_t at = 0; at < layout.offsets.size(); ++at) {
      if (binding_.arguments[at] != Passed::scratch) continue;
      const bool holds_sums =
          at == binding_.result_argument && binding_.leaves == Leaves::block_sums;
      layout.offsets[at] = ceil_div(layout.size_bytes, alignment_bytes) * alignment_bytes;
      layout.size_bytes =
          layout.offsets[at] + (holds_sums ? grid_of(problem) : slots_of(problem)) * widest_bytes;
    }
    return layout;
  }

  Binding binding_;
  std::shared_ptr<Module> module_;
};

void register_launchers(const std::string& file) {
  const SharedLibrary library{file};
  if (!library) throw InputError(std::string("the launcher cannot be loaded: ") + dlerror());
  for (Kernel kernel : *library.find<std::vector<Kernel>*()>(launchers_symbol)()) {
    kernel.recordable = false;  // nothing is known of what it does
    registered_kernels().push_back(std::move(kernel));
  }
}

}  // namespace

void register_plain_kernels(OpenModule open) {
  const char* const file = std::getenv(bindings_variable);
  if (file == nullptr || open == nullptr) return;
  // What a kernel prints would bury the answer, since it is launched thousands of times.
  std::ignore = std::freopen("/dev/null", "w", stdout);
  const Bindings bindings = bindings_from_text(read_file(file));
  if (!bindings.launchers.empty()) register_launchers(bindings.launchers);
  const std::shared_ptr<Module> module = open(bindings.module);
  for (const Binding& binding : bindings.kernels) {
    const PlainKernel kernel(binding, module);
    buffer_uses()[binding.variant] = kernel.buffer_use();
    registered_kernels().push_back({{.operation = binding.operation,
                                     .name = binding.variant,
                                     .sweeps_grid = true,
                                     .sweeps_items = true},
                                    Backend::cuda,
                                    binding.type,
                                    std::bind_front(&PlainKernel::plan, kernel),
                                    std::bind_front(&PlainKernel::prepare, kernel),
                                    std::bind_front(&PlainKernel::enqueue, kernel)});
  }
}

}  // namespace warpgauge
