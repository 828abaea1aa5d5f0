#pragma once

#include <string>
#include <string_view>

#include "report/report.hpp"

namespace warpgauge {

// The stand-in for a host name: the same for the same name, on every machine.
std::string anonymous_host(std::string_view host);

// A folder's name can give away a user or a project.
std::string without_folders(const std::string& path);

// Replaces the host name and the UUID with stable stand-ins, so that reports still pair up.
void anonymize(Report& report);

// If any of them is anonymous, all become so. A card is then known on both sides, and a verdict
// names no host.
void anonymize_alike(const std::vector<Report*>& reports);

}  // namespace warpgauge
