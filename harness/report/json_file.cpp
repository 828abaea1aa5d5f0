#include "report/json_file.hpp"

#include <fmt/core.h>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "report/json_codec.hpp"

namespace warpgauge {

void read_json_file(const std::filesystem::path& path,
                    const std::function<void(const Json&)>& read) {
  const std::string text = read_file(path);
  try {
    read(Json::parse(text));
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}", printable(path.string()), error.what()));
  }
}

}  // namespace warpgauge
