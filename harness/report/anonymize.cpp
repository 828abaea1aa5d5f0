#include "report/anonymize.hpp"

#include <algorithm>
#include <filesystem>

#include "base/fingerprint.hpp"

namespace warpgauge {

std::string anonymous_host(std::string_view host) {
  return "host-" + fingerprint(host).substr(0, 8);
}

std::string without_folders(const std::string& path) {
  const std::filesystem::path whole(path);
  return (whole.has_filename() ? whole : whole.parent_path()).filename().string();
}

void anonymize(Report& report) {
  if (report.anonymized) return;
  report.anonymized = true;
  if (!report.host.empty()) report.host = anonymous_host(report.host);
  if (report.device.uuid.empty()) return;

  const std::string uuid = report.device.uuid;
  report.device.uuid = "anon-" + fingerprint(uuid);
  // The device may have been chosen by its UUID, or by the start of it.
  const auto device = report.options.find("device");
  if (device != report.options.end() && device->second.size() > 3) {
    device->second = report.device.uuid;
  }
}

void anonymize_alike(const std::vector<Report*>& reports) {
  if (std::ranges::none_of(reports, &Report::anonymized)) return;
  for (Report* report : reports) anonymize(*report);
}

}  // namespace warpgauge
