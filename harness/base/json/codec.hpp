// Converts typed structs to and from JSON. A struct lists its fields once, for both directions:
// WARPGAUGE_FIELDS(Dim3, x, y, z).
//
// An empty std::optional is null. A field that is absent keeps its default, so a file outlives the
// addition of one. Unknown keys are ignored.
#pragma once

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/names.hpp"
#include "base/text.hpp"

#define WARPGAUGE_FIELD(step, value, name) WARPGAUGE_VISIT(value, name)
#define WARPGAUGE_VISIT(value, name) visit(#name, (value).name);
#define WARPGAUGE_VISIT_EACH(...) \
  BOOST_PP_SEQ_FOR_EACH(WARPGAUGE_FIELD, value, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))
#define WARPGAUGE_FIELDS(Struct, ...)                              \
  template <typename Visit>                                        \
  void fields(Visit& visit, std::type_identity_t<Struct>& value) { \
    WARPGAUGE_VISIT_EACH(__VA_ARGS__)                              \
  }

namespace warpgauge {

// Keeps keys in the order in which they are written.
using Json = nlohmann::ordered_json;

// A value of the wrong kind, with its place: "cases[3].status: expected text".
class FieldError : public std::runtime_error {
 public:
  explicit FieldError(const std::string& problem, const std::string& place = "")
      : std::runtime_error(place.empty() ? problem : place + ": " + problem),
        problem_(problem),
        place_(place) {}

  [[nodiscard]] FieldError within(const std::string& outer) const {
    const bool joined = place_.empty() || place_.front() == '[';
    return FieldError(problem_, outer + (joined ? "" : ".") + place_);
  }

 private:
  std::string problem_;
  std::string place_;
};

// One line of JSON. Bytes that are not UTF-8 become U+FFFD.
inline std::string to_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

namespace codec {
template <typename T, template <typename...> typename Template>
inline constexpr bool is = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool is<Template<Arguments...>, Template> = true;

inline void expect(bool holds, const char* kind) {
  if (!holds) throw FieldError(std::string("expected ") + kind);
}
}  // namespace codec

template <typename T>
Json encode(const T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string> ||
                std::is_same_v<T, Json>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return std::string(name_of(value));
  } else if constexpr (codec::is<T, std::optional>) {
    return value ? encode(*value) : Json();
  } else if constexpr (codec::is<T, std::vector>) {
    Json array = Json::array();
    for (const auto& element : value) array.push_back(encode(element));
    return array;
  } else if constexpr (codec::is<T, std::map>) {
    Json object = Json::object();
    for (const auto& [key, element] : value) object[key] = encode(element);
    return object;
  } else {
    Json object = Json::object();
    auto write = [&](const char* key, const auto& field) { object[key] = encode(field); };
    // One list of fields serves both directions, and this visitor only reads them.
    fields(write, const_cast<T&>(value));
    return object;
  }
}

template <typename T>
T decode(const Json& json);

template <typename T>
T decode_at(const Json& json, std::string_view key) {
  try {
    return decode<T>(json);
  } catch (const FieldError& error) {
    throw error.within(printable(key));
  }
}

// It must be there, unless `T` is an std::optional.
template <typename T>
T decode_field(const Json& object, const char* key) {
  codec::expect(object.is_object(), "an object");
  if (const auto found = object.find(key); found != object.end()) return decode_at<T>(*found, key);
  if constexpr (codec::is<T, std::optional>) return std::nullopt;
  throw FieldError("missing", key);
}

// Null when the key is absent or `object` is no object.
inline const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

// Calls `visit` with each element of the array, and adds the element's place to a FieldError.
template <typename Visit>
void for_each_in(const Json& object, const char* key, Visit visit) {
  const Json& array = member(object, key);
  if (!array.is_array() && !array.is_null()) throw FieldError("expected an array", key);
  for (std::size_t index = 0; index < array.size(); ++index) {
    try {
      codec::expect(array[index].is_object(), "an object");
      visit(array[index]);
    } catch (const FieldError& error) {
      throw error.within(key + ("[" + std::to_string(index)) + "]");
    }
  }
}

// Throws FieldError.
template <typename T>
T decode(const Json& json) {
  if constexpr (std::is_same_v<T, Json>) {
    return json;
  } else if constexpr (std::is_same_v<T, bool>) {
    codec::expect(json.is_boolean(), "true or false");
    return json.get<bool>();
  } else if constexpr (std::is_integral_v<T>) {
    codec::expect(json.is_number_integer(), "a whole number");
    codec::expect(json.is_number_unsigned() ? std::in_range<T>(json.get<std::uint64_t>())
                                            : std::in_range<T>(json.get<std::int64_t>()),
                  std::is_signed_v<T> ? "a smaller number" : "a whole number of 0 or more");
    return json.get<T>();
  } else if constexpr (std::is_floating_point_v<T>) {
    codec::expect(json.is_number() || json.is_null(), "a number");
    return json.is_null() ? NAN : json.get<T>();  // JSON has no other word for it
  } else if constexpr (std::is_same_v<T, std::string>) {
    codec::expect(json.is_string(), "text");
    return json.get<std::string>();
  } else if constexpr (std::is_enum_v<T>) {
    const auto name = decode<std::string>(json);
    if (const std::optional<T> value = from_name<T>(name)) return *value;
    throw FieldError("'" + printable(name) + "' is not one of " + join(all_names<T>(), ", "));
  } else if constexpr (codec::is<T, std::optional>) {
    if (json.is_null()) return std::nullopt;
    return decode<typename T::value_type>(json);
  } else if constexpr (codec::is<T, std::vector>) {
    codec::expect(json.is_array(), "an array");
    T values;
    values.reserve(json.size());
    try {
      for (const Json& element : json) values.push_back(decode<typename T::value_type>(element));
    } catch (const FieldError& error) {
      throw error.within("[" + std::to_string(values.size()) + "]");
    }
    return values;
  } else if constexpr (codec::is<T, std::map>) {
    codec::expect(json.is_object(), "an object");
    T values;
    for (const auto& [key, element] : json.get_ref<const Json::object_t&>()) {
      values[key] = decode_at<typename T::mapped_type>(element, key);
    }
    return values;
  } else {
    T value{};
    codec::expect(json.is_object(), "an object");
    auto read = [&]<typename Field>(const char* key, Field& field) {
      if (json.contains(key)) field = decode_field<Field>(json, key);
    };
    fields(read, value);
    return value;
  }
}

}  // namespace warpgauge
