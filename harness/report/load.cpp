#include "report/load.hpp"

#include <fmt/core.h>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "report/json_codec.hpp"
#include "report/report_json.hpp"

namespace warpgauge {

Report load_report(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  try {
    return report_from_json(Json::parse(text));
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}", printable(path.string()), error.what()));
  }
}

}  // namespace warpgauge
