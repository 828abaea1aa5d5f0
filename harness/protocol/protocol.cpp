#include "protocol/protocol.hpp"

#include <algorithm>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/json/codec.hpp"
#include "report/report_fields.hpp"
#include "report/report_json.hpp"

namespace warpgauge {

WARPGAUGE_FIELDS(Variant, operation, name, block, sweeps_grid, sweeps_items, deterministic,
                 baseline)
WARPGAUGE_FIELDS(AxisValues, name, values)
WARPGAUGE_FIELDS(CatalogEntry, backend, variant, types, axes, extra, built_in, place, lists_types)
WARPGAUGE_FIELDS(Catalog, protocol, backends, offers, extra_offers, sources, versions)
WARPGAUGE_FIELDS(InventoryEntry, device, software, problem, timer_problem)
WARPGAUGE_FIELDS(DriverLibrary, path, version, cuda, kernel_module)
WARPGAUGE_FIELDS(Inventory, entries, problem, driver)
WARPGAUGE_FIELDS(Expected, seed, high, low, magnitude, hash)
WARPGAUGE_FIELDS(AcceptedVector, hash, error, bound)
WARPGAUGE_FIELDS(ExpectedResult, expected, accepted)
WARPGAUGE_FIELDS(Reference, exact, random, changed)
template <typename Visit>
void fields(Visit& visit, Request& value) {
  WARPGAUGE_VISIT_EACH(action, backend, device, capability, seed, round, sample_ms, cases,
                       references, timer, driver, bits, bits_of_built_ins)
  visit("ordeal", value.edge_case);
}
WARPGAUGE_FIELDS(Message, catalog, inventory, conditions, begin, computing, compiling, references,
                 result, error)

Timer choose_timer(std::optional<Timer> asked, const std::vector<InventoryEntry>& devices) {
  if (std::ranges::none_of(devices, [](auto& each) { return each.device.kind == Backend::cuda; }))
    return Timer::host;
  if (asked == Timer::events) return Timer::events;
  for (const InventoryEntry& entry : devices) {
    const std::string problem = printable(entry.timer_problem);
    if (problem.empty() || !entry.problem.empty()) continue;
    if (asked) throw InputError("--timer kernel: " + problem);
    warn("using the event timer, which is less steady than the kernel timer. " + problem);
    return Timer::events;
  }
  return Timer::kernel;
}

std::string request_to_text(const Request& request) { return to_text(encode(request)); }

Request request_from_text(std::string_view text) { return decode<Request>(Json::parse(text)); }

std::string message_to_line(const Message& message) {
  Json json = encode(message);
  for (auto field = json.begin(); field != json.end();) {
    field = field->is_null() ? json.erase(field) : std::next(field);
  }
  return to_text(json) + '\n';
}

Message message_from_line(std::string_view line) {
  const Json json = Json::parse(line);
  auto message = decode<Message>(json);
  if (json.size() != 1) throw FieldError("expected one field");
  if (message.result) {
    require_consistent(*message.result);
    message.result = identified(*std::move(message.result));
  }
  return message;
}

}  // namespace warpgauge
