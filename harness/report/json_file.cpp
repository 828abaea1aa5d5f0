#include "report/json_file.hpp"

#include <fmt/core.h>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "report/encoding.hpp"
#include "report/json_text.hpp"

namespace warpgauge {

void read_json_text(const std::filesystem::path& path, std::string bytes,
                    const std::function<void(std::string_view)>& read) {
  const auto failure = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}", printable(path.string()), cause));
  };
  if (bytes.starts_with("\x1f\x8b") || bytes.starts_with("PK\x03\x04")) {
    throw failure("the file is compressed. Unpack it first.");
  }
  const std::string text = to_utf8(std::move(bytes));
  if (trim(text).empty()) throw failure("the file is empty");
  try {
    read(text);
  } catch (const SyntaxError& error) {
    throw failure(describe(error, text));
  } catch (const FieldError& error) {
    throw failure(error.what());
  }
}

void read_json_file(const std::filesystem::path& path,
                    const std::function<void(const Json&)>& read) {
  read_json_text(path, read_file(path, json_file_limit_bytes), [&](std::string_view text) {
    const ParsedJson parsed = parse_json(text);
    if (parsed.end != text.size()) throw SyntaxError(parsed.end, "text follows the JSON value");
    if (parsed.repeated_key) throw SyntaxError(*parsed.repeated_key);
    read(parsed.value);
  });
}

}  // namespace warpgauge
