// The answer of `warpgauge try`, for a terminal.
#pragma once

#include "tryout/answer.hpp"

namespace warpgauge {

std::string answer_text(const Answer& answer);

}  // namespace warpgauge
