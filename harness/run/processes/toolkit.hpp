// The programs of the CUDA toolkit and of the host's compiler.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace warpgauge {

// On PATH, or where the toolkit's installer puts it.
std::optional<std::filesystem::path> find_tool(const std::string& name);

}  // namespace warpgauge
