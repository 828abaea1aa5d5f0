#include "cli/output.hpp"

#include <algorithm>
#include <filesystem>

#include "base/console.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {

Option Output::format_option(const std::string& help, const std::vector<Format>& offered) {
  offered_ = offered;
  return {"--format", "FORMAT", help + " (default: by the ending of --out, or text)", &named_,
          mapped(offered, [](Format each) { return std::string(name_of(each)); })};
}

Format Output::format() const {
  if (named_) return format_named(*named_);
  const std::map<std::string, Format> endings{
      {".md", Format::markdown}, {".markdown", Format::markdown},
      {".html", Format::html},   {".htm", Format::html},
      {".json", Format::json},   {".xml", Format::junit},
      {".csv", Format::csv},     {".svg", Format::svg}};
  const auto found = endings.find(lowercase(std::filesystem::path(path).extension().string()));
  if (found == endings.end()) return Format::text;
  if (std::ranges::count(offered_, found->second) > 0) return found->second;
  warn("the ending " + found->first +
       " names no one format of this command, so the file is text. Give --format.");
  return Format::text;
}

}  // namespace warpgauge
