#pragma once

#include <string>
#include <vector>

#include "core/sweep.hpp"

namespace warpgauge {

std::vector<std::string> preset_names();

// A value for every option of a sweep. Throws InputError for an unknown name.
OptionTexts preset_options(const std::string& name, Backend backend);

}  // namespace warpgauge
