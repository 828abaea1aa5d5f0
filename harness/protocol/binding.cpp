#include "protocol/binding.hpp"

#include "base/json/codec.hpp"

namespace warpgauge {

WARPGAUGE_FIELDS(OwnLaunch, size, grid, block, shared_bytes, room)
WARPGAUGE_FIELDS(Binding, symbol, operation, variant, type, arguments, result_argument, result_type,
                 leaves, accumulates, has_dynamic_shared, is_cooperative, largest_count, own_launch)
WARPGAUGE_FIELDS(Bindings, module, kernels, launchers)

std::string bindings_to_text(const Bindings& bindings) { return to_text(encode(bindings)); }

Bindings bindings_from_text(const std::string& text) { return decode<Bindings>(Json::parse(text)); }

}  // namespace warpgauge
