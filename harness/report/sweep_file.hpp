// A sweep kept in a file: a JSON object of option values, by flag name without the dashes.
#pragma once

#include <filesystem>

#include "core/sweep.hpp"

namespace warpgauge {

// A value is text, a number, or a list of those. Throws InputError with the file and the key.
OptionTexts read_sweep_file(const std::filesystem::path& path);

}  // namespace warpgauge
