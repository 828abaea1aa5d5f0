#include "base/json/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <istream>
#include <unordered_set>

#include "base/json/strict_text.hpp"

namespace warpgauge {
namespace {

constexpr bool is_continuation(unsigned char byte) { return (byte & 0xc0U) == 0x80; }

// Takes nlohmann's events. Its own builder has no limit on nesting, drops a repeated key silently,
// and takes quadratic time over the keys of an ordered object.
class Builder {
 public:
  Builder(std::string_view text, std::size_t start) : text_(text), strict_(text, start) {}

  ParsedJson build() {
    std::istream stream(&strict_);
    Json::sax_parse(stream, this, Json::input_format_t::json, /*strict=*/false);
    parsed_.end = strict_.end();
    return std::move(parsed_);
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(value); }
  bool binary(Json::binary_t& value) { return add(value); }
  bool start_array(std::size_t /*count*/) { return open(Json::value_t::array); }
  bool start_object(std::size_t /*count*/) { return open(Json::value_t::object); }
  bool end_array() { return end_object(); }

  bool key(std::string& name) {
    if (!open_.back().keys.insert(name).second && !parsed_.repeated_key) {
      parsed_.repeated_key.emplace(strict_.start(),
                                   fmt::format("the key \"{}\" appears twice", printable(name)));
    }
    open_.back().names.push_back(name);
    return true;
  }

  bool end_object() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    if (closed.kind == Json::value_t::array) return add(std::move(closed.values));
    Json::object_t object;
    object.reserve(closed.values.size());
    for (Json& value : closed.values) {  // as to a vector, without the search for the key
      object.Container::emplace_back(std::move(closed.names[object.size()]), std::move(value));
    }
    return add(std::move(object));
  }

  bool parse_error(std::size_t /*count*/, const std::string& token, const Json::exception& error) {
    if (strict_.ran_out()) throw SyntaxError(text_.size(), "the file is cut off");
    std::string cause = error.what();  // after its own count of lines, which starts elsewhere
    cause.erase(0, cause.find(" - ") + 3);
    boost::erase_first(cause, "; last read: '" + token + "'");
    const std::string_view rest = text_.substr(strict_.start(), 24);
    std::size_t length = std::min({rest.find_first_of("\r\n", 1), rest.size(), std::size_t{20}});
    while (length < rest.size() && is_continuation(rest[length])) ++length;
    throw SyntaxError(strict_.start(),
                      fmt::format("{}, found '{}'", cause, printable(rest.substr(0, length))));
  }

 private:
  struct Open {
    Json::value_t kind;
    Json::array_t values;
    std::vector<std::string> names;
    std::unordered_set<std::string> keys;
  };

  bool add(Json value) {
    (open_.empty() ? parsed_.value : open_.back().values.emplace_back()) = std::move(value);
    return true;
  }

  bool open(Json::value_t kind) {
    open_.push_back({kind});
    if (open_.size() <= json_depth_limit) return true;
    throw SyntaxError(strict_.start(), fmt::format("nesting is deeper than the limit of {} levels",
                                                   json_depth_limit));
  }

  std::string_view text_;
  StrictText strict_;
  std::vector<Open> open_;
  ParsedJson parsed_;
};

}  // namespace

ParsedJson parse_json(std::string_view text, std::size_t start) {
  return Builder(text, start).build();
}

std::string describe(const SyntaxError& error, std::string_view text) {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t at = 0; at < std::min(error.offset(), text.size()); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n")) {
      ++line;
      column = 1;
    } else if (!is_continuation(text[at])) {
      ++column;
    }
  }
  return fmt::format("line {}, column {}: {}", line, column, error.what());
}

}  // namespace warpgauge
