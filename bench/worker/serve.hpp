#pragma once

#include <functional>

#include "supervise/protocol.hpp"

namespace warpgauge {

using Send = std::function<void(const Message&)>;

// Answers a request. After a case that leaves the process suspect, it returns with the rest undone.
void serve(const Request& request, const Send& send);

}  // namespace warpgauge
