// The files of this folder, which the build embeds.
#pragma once

namespace warpgauge {

extern const char* const tracer_cpp;

}  // namespace warpgauge
