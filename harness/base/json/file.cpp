#include "base/json/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/input/encoding.hpp"
#include "base/json/parse.hpp"

namespace warpgauge {
namespace {

constexpr const char* version_key = "format_version";

void require_in_range(std::uint64_t version, std::uint64_t latest_version) {
  if (version == 0) throw FieldError("versions start at 1", version_key);
  if (version <= latest_version) return;
  throw FieldError(fmt::format(
      "this file has format version {}, and this warpgauge reads up to version {}. Use a newer "
      "warpgauge.",
      version, latest_version));
}

// Comments, and a comma before a closing bracket, become spaces, so that every place stays the
// same.
std::string without_comments(std::string_view typed) {
  std::string text(typed);
  const auto blank = [&](std::size_t at, std::size_t end) {
    std::replace_if(
        &text[at], &text[std::min(end, text.size())],
        [](char next) { return next != '\n' && next != '\r'; }, ' ');
  };
  std::size_t last = 0;  // that is not blank
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
    } else if (text[at] == '#' || text.compare(at, 2, "//") == 0) {
      blank(at, text.find_first_of("\r\n", at));
    } else if (text.compare(at, 2, "/*") == 0) {
      const std::size_t end = text.find("*/", at + 2);
      if (end == std::string::npos) throw SyntaxError(at, "this comment never ends");
      blank(at, end + 2);
    } else if ((text[at] == '}' || text[at] == ']') && text[last] == ',') {
      text[last] = ' ';
    }
    if (at < text.size() && static_cast<unsigned char>(text[at]) > ' ') last = at;
  }
  return text;
}

}  // namespace

void require_format(const Json& json, std::string_view format, std::uint64_t latest_version) {
  if (decode_field<std::string>(json, "format") != format) {
    throw FieldError(fmt::format("expected \"{}\"", format), "format");
  }
  require_in_range(decode_field<std::uint64_t>(json, version_key), latest_version);
}

void require_readable_version(const Json& json, std::uint64_t latest_version) {
  require_in_range(decode_field<std::optional<std::uint64_t>>(json, version_key).value_or(1),
                   latest_version);
}

void read_json_text(const std::filesystem::path& path, std::string_view bytes,
                    const std::function<void(std::string_view)>& read) {
  const auto failure = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}", printable(path.string()), cause));
  };
  if (bytes.starts_with("\x1f\x8b") || bytes.starts_with("PK\x03\x04")) {
    throw failure("the file is compressed. Unpack it first.");
  }
  const std::string text = to_utf8(bytes, path);
  if (text.starts_with("version https://git-lfs"))
    throw failure("this is a Git LFS pointer, not the file itself. Run `git lfs pull`.");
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
  keep_input(path);
  read_json_text(path, read_file(path, json_file_limit_bytes), [&](std::string_view typed) {
    const std::string text = without_comments(typed);
    const ParsedJson parsed = parse_json(text);
    if (parsed.end != text.size()) throw SyntaxError(parsed.end, "text follows the JSON value");
    if (parsed.repeated_key) throw SyntaxError(*parsed.repeated_key);
    read(parsed.value);
  });
}

NameFilter filter_field(const Json& json, const char* key) {
  try {
    return name_filter(decode_field<std::string>(json, key), key);
  } catch (const InputError& error) {
    throw FieldError(error.what());
  }
}

}  // namespace warpgauge
