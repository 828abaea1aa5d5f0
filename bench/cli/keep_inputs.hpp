// A slip in --out must not cost a measurement that cannot be taken again.
#pragma once

#include <filesystem>
#include <string>

namespace warpgauge {

// Throws InputError if `out` is the file `input`, by whatever name.
void require_input_kept(const std::string& out, const std::filesystem::path& input);

}  // namespace warpgauge
