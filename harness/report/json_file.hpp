// Reads a JSON file that a person wrote, such as a policy or a sweep.
#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>

namespace warpgauge {

// Parses the file and hands its value to `read`. Bad syntax, and a FieldError that `read` throws,
// become an InputError with the file, the place and the cause.
void read_json_file(const std::filesystem::path& path,
                    const std::function<void(const nlohmann::ordered_json&)>& read);

}  // namespace warpgauge
