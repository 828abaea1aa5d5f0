#include "supervise/protocol.hpp"

#include "report/json_codec.hpp"
#include "report/report_fields.hpp"
#include "report/report_json.hpp"

namespace warpgauge {

template <typename Visit>
void fields(Visit& visit, Variant& variant) {
  visit("operation", variant.operation);
  visit("name", variant.name);
  visit("block", variant.block);
  visit("sweeps_grid", variant.sweeps_grid);
  visit("sweeps_items", variant.sweeps_items);
  visit("deterministic", variant.deterministic);
}

template <typename Visit>
void fields(Visit& visit, Offer& offer) {
  visit("backend", offer.backend);
  visit("variant", offer.variant);
  visit("types", offer.types);
}

template <typename Visit>
void fields(Visit& visit, Catalog& catalog) {
  visit("protocol", catalog.protocol);
  visit("backends", catalog.backends);
  visit("offers", catalog.offers);
}

template <typename Visit>
void fields(Visit& visit, InventoryEntry& entry) {
  visit("device", entry.device);
  visit("software", entry.software);
  visit("problem", entry.problem);
}

template <typename Visit>
void fields(Visit& visit, Inventory& inventory) {
  visit("entries", inventory.entries);
  visit("problem", inventory.problem);
}

template <typename Visit>
void fields(Visit& visit, Expected& expected) {
  visit("seed", expected.seed);
  visit("high", expected.high);
  visit("low", expected.low);
  visit("magnitude", expected.magnitude);
  visit("hash", expected.hash);
}

template <typename Visit>
void fields(Visit& visit, AcceptedVector& vector) {
  visit("hash", vector.hash);
  visit("error", vector.error);
  visit("bound", vector.bound);
}

template <typename Visit>
void fields(Visit& visit, Standard& standard) {
  visit("expected", standard.expected);
  visit("accepted", standard.accepted);
}

template <typename Visit>
void fields(Visit& visit, Reference& reference) {
  visit("exact", reference.exact);
  visit("random", reference.random);
}

template <typename Visit>
void fields(Visit& visit, Request& request) {
  visit("action", request.action);
  visit("backend", request.backend);
  visit("device", request.device);
  visit("capability", request.capability);
  visit("seed", request.seed);
  visit("round", request.round);
  visit("sample_ms", request.sample_ms);
  visit("cases", request.cases);
  visit("references", request.references);
}

template <typename Visit>
void fields(Visit& visit, Message& message) {
  visit("catalog", message.catalog);
  visit("inventory", message.inventory);
  visit("conditions", message.conditions);
  visit("begin", message.begin);
  visit("computing", message.computing);
  visit("references", message.references);
  visit("result", message.result);
  visit("error", message.error);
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
    message.result->id = parse_case_name(message.result->name);
  }
  return message;
}

}  // namespace warpgauge
