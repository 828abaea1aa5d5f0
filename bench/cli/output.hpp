// Where a result goes, and in which format.
#pragma once

#include "cli/command.hpp"
#include "render/formats/document.hpp"

namespace warpgauge {

class Output {
 public:
  std::string path;

  Option format_option(const std::string& help, const std::vector<Format>& offered);

  // That of --format, or else the one that the file's ending names, or else text.
  [[nodiscard]] Format format() const;

 private:
  std::optional<std::string> named_;
  std::vector<Format> offered_;
};

}  // namespace warpgauge
