#include "report/driver_name.hpp"

#include <fmt/format.h>

#include <map>
#include <sstream>

namespace warpgauge {
namespace {

using Version = std::pair<int, int>;

Version version_of(const std::string& text) {
  Version version;
  char point = 0;
  std::istringstream(text) >> version.first >> point >> version.second;
  return version;
}

}  // namespace

void name_the_library(Software& software) {
  // The newest CUDA of each branch.
  static const std::map<int, Version> levels{
      {525, {12, 0}}, {530, {12, 1}}, {535, {12, 2}}, {545, {12, 3}}, {550, {12, 4}},
      {555, {12, 5}}, {560, {12, 6}}, {565, {12, 7}}, {570, {12, 8}}, {575, {12, 9}},
      {580, {13, 0}}, {590, {13, 1}}, {595, {13, 2}}};
  const auto later = levels.upper_bound(version_of(software.driver).first);
  if (!software.kernel_module.empty() || later == levels.begin() ||
      version_of(software.driver_api) <= std::prev(later)->second) {
    return;
  }
  software.kernel_module = software.driver;
  software.driver += fmt::format(" (CUDA {} library)", software.driver_api);
}

const std::string& driver_as_written(const Software& software) {
  const bool is_renamed =
      !software.kernel_module.empty() && software.driver.starts_with(software.kernel_module);
  return is_renamed ? software.kernel_module : software.driver;
}

}  // namespace warpgauge
