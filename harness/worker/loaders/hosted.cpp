#include "worker/loaders/hosted.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/input/numbers.hpp"
#include "base/json/codec.hpp"
#include "base/mapped.hpp"
#include "worker/device.hpp"
#include "worker/reference/arrays.hpp"
#include "worker/registry.hpp"

namespace warpgauge {

WARPGAUGE_FIELDS(HostedKernel, operation, name, backends, types, lacks_types, deterministic,
                 batch_invariant)
WARPGAUGE_FIELDS(HostProgram, kernels, sources, versions, commit)

namespace {

std::optional<DeviceFault> hosted_fault;
std::vector<Returned> hosted_results;

void throw_hosted_fault() {
  if (!hosted_fault) return;
  const DeviceFault fault = *std::exchange(hosted_fault, std::nullopt);
  throw DeviceFault(fault.status(), fault.what());
}

Json array_json(const std::string& name, Type type, const Json& shape, const void* data) {
  return {{"name", name},
          {"type", encode(type)},
          {"shape", shape},
          {"data", reinterpret_cast<std::uintptr_t>(data)}};
}

// Each built-in operation has one output.
std::string call_text(std::size_t index, const Kernel& kernel, const Call& call) {
  const Operation& operation = find_operation(kernel.variant.operation);
  const Problem& problem = call.problem;
  Json json{{"kernel", index},
            {"backend", encode(kernel.backend)},
            {"stream", reinterpret_cast<std::uintptr_t>(call.stream_handle)},
            {"scalars", Json::object()},
            {"inputs", Json::array()}};
  for (const general::Scalar& scalar : call.scalars) json["scalars"][scalar.name] = scalar.value;
  std::size_t inputs = 0;
  const auto add = [&](bool is_input, const std::string& name, Type type, const Json& shape) {
    if (is_input) {
      json["inputs"].push_back(array_json(name, type, shape, call.input_data.at(inputs++)));
    } else {
      json["output"] = array_json(name, type, shape, nullptr);
    }
  };
  for (const ArrayShape& each : shapes_of(operation, kernel.type, problem)) {
    add(each.is_read(), each.buffer->name, each.type,
        each.buffer->length == rowwise::per_cell ? Json::array({problem.rows(), problem.cols()})
                                                 : Json::array({each.count}));
  }
  if (!operation.buffers.empty()) return to_text(json);
  for (int input = 0; input < operation.inputs; ++input)
    add(true, std::string(1, "xyzw"[input]), kernel.type, Json::array({problem.size}));
  add(false, "out", result_type(operation.form, kernel.type),
      Json::array({operation.form == Form::elementwise ? problem.size : 1}));
  return to_text(json);
}

// The text is made once for each placement, since the CPU's times and the host's include this.
class HostedLaunch {
 public:
  HostedLaunch(std::size_t index, Kernel kernel) : index_(index), kernel_(std::move(kernel)) {}

  void operator()(const Call& call) {
    std::string& text = texts_[{call.problem.size, call.problem.axes[0].value, call.input_data}];
    if (text.empty()) text = call_text(index_, kernel_, call);
    host_program().launch(text.c_str(), call.output_data);
    throw_hosted_fault();
  }

 private:
  using Key = std::tuple<std::uint64_t, std::uint64_t, decltype(Call::input_data)>;

  std::size_t index_;
  Kernel kernel_;
  std::map<Key, std::string> texts_;
};

std::vector<Returned> hosted_returned() {
  hosted_results.clear();
  host_program().list_returned();
  throw_hosted_fault();
  return hosted_results;
}

// Those that it lists, or else those of the operation's built-in variants.
std::vector<Type> types_of(const HostedKernel& hosted) {
  std::vector<std::string> known;
  for (const Kernel& peer : registered_kernels()) {
    const std::string type(name_of(peer.type));
    if (peer.built_in && peer.variant.operation == hosted.operation &&
        std::ranges::count(known, type) + std::ranges::count(hosted.lacks_types, type) == 0)
      known.push_back(type);
  }
  const std::string what = fmt::format("the types of {}/{}", hosted.operation, hosted.name);
  return mapped(hosted.types.empty() ? known : hosted.types, [&](const std::string& type) {
    return from_name<Type>(known[parse_choice(type, what, known)]).value();
  });
}

}  // namespace

HostProgram& host_program() {
  static HostProgram program;
  return program;
}

HostProgram host_program_from_text(const std::string& text) {
  return decode<HostProgram>(Json::parse(text));
}

void register_hosted_kernels() {
  const auto operations = mapped(registered_operations(), &Operation::name);
  std::size_t index = 0;
  for (HostedKernel hosted : host_program().kernels) {
    hosted.operation =
        operations[parse_choice(hosted.operation, "the operation of " + hosted.name, operations)];
    for (const Type type : types_of(hosted)) {
      for (const Backend backend : hosted.backends) {
        Kernel kernel{.variant = {.operation = hosted.operation,
                                  .name = hosted.name,
                                  .block = BlockChoice::variant,
                                  .deterministic = hosted.deterministic,
                                  .batch_invariant = hosted.batch_invariant},
                      .backend = backend,
                      .type = type,
                      .plan = [](const Problem& /*problem*/) { return Plan{}; },
                      .lists_types = !hosted.types.empty(),
                      .compiles = true,
                      .returned = hosted_returned};
        kernel.enqueue = HostedLaunch(index, kernel);
        registered_kernels().push_back(std::move(kernel));
      }
    }
    ++index;
  }
}

void hosted_fail(Status status, const std::string& reason) { hosted_fault.emplace(status, reason); }

void hosted_return(void* output, void* data) { hosted_results.push_back({output, data}); }

}  // namespace warpgauge
