#include "base/input/encoding.hpp"

#include <rapidjson/encodedstream.h>

#include "base/console.hpp"
#include "base/text.hpp"

namespace warpgauge {

std::string to_utf8(std::string_view bytes, const std::filesystem::path& file) {
  rapidjson::MemoryStream raw(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> units(raw);
  // RapidJSON 1.1's own StringBuffer adds to a null pointer.
  struct Text : std::string {
    void Put(char byte) { push_back(byte); }
  } text;
  bool replaced = false;
  while (units.Peek() != 0 || raw.Tell() < bytes.size()) {
    const rapidjson::MemoryStream after_first_unit = raw;
    unsigned code = 0;
    if (!rapidjson::AutoUTF<unsigned>::Decode(units, &code) || (code >= 0xd800 && code < 0xe000)) {
      // The decoder has read on, perhaps past a quote, and only the first unit is at fault.
      raw = after_first_unit;
      units.Take();
      code = 0xfffd;
      replaced = true;
    }
    rapidjson::UTF8<>::Encode(text, code);
  }
  if (replaced && !file.empty()) {
    warn(printable(file.string()) + ": bytes that are not Unicode are replaced. Save it as UTF-8.");
  }
  return std::move(static_cast<std::string&>(text));
}

}  // namespace warpgauge
