#include "cli/keep_inputs.hpp"

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace warpgauge {

void require_input_kept(const std::string& out, const std::filesystem::path& input) {
  std::error_code ignored;
  if (is_stream(out) || !std::filesystem::equivalent(input, out, ignored)) return;
  throw InputError("--out names the input " + printable(input.string()) +
                   ", which would be lost. Choose another file.");
}

}  // namespace warpgauge
