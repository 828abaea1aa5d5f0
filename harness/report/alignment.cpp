#include "report/alignment.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"

namespace warpgauge {
namespace {

// "/Device=4", or nothing.
std::string device_part(const std::string& name) {
  constexpr std::string_view axis = "/Device=";
  const std::size_t start = name.find(axis);
  if (start == std::string::npos) return "";
  return name.substr(start, name.find_first_not_of("0123456789", start + axis.size()) - start);
}

// A file of several GPUs needs the index.
void align_devices(const std::vector<std::vector<CaseNames>>& groups) {
  std::vector<std::string*> names;
  for (const std::vector<CaseNames>& group : groups) {
    for (const CaseNames& file : group) {
      if (file.context->source != Source::nvbench) continue;
      std::set<std::string> devices;
      for (std::string* name : file.names) {
        if (!device_part(*name).empty()) devices.insert(device_part(*names.emplace_back(name)));
      }
      if (devices.size() > 1) return;
    }
  }
  for (std::string* name : names) {
    const std::string own = device_part(*name);
    name->replace(name->find(own), own.size(), device_part(*names.front()));
  }
}

// A file that has the same benchmark with two such settings needs them.
void align_settings(const std::vector<std::vector<CaseNames>>& groups) {
  std::map<std::string, std::vector<std::string*>> spellings;
  std::set<std::string> needed;
  for (const std::vector<CaseNames>& group : groups) {
    for (const auto& [context, names] : group) {
      if (context->source != Source::google_benchmark) continue;
      std::set<std::string> seen;
      for (std::string* name : names) {
        const std::string plain = without_run_settings(*name);
        if (!seen.insert(plain).second) needed.insert(plain);
        spellings[plain].push_back(name);
      }
    }
  }
  for (const auto& [plain, names] : spellings) {
    const std::string first = *names.front();
    if (needed.contains(plain) ||
        std::ranges::all_of(names, [&](auto* name) { return *name == first; }))
      continue;
    for (std::string* name : names) *name = plain;
  }
}

}  // namespace

std::string without_run_settings(const std::string& name) {
  std::vector<std::string> parts = split(name, '/');
  std::erase_if(parts, [](const std::string& part) {
    return std::ranges::any_of(
        std::array{"repeats:", "min_time:", "min_warmup_time:", "iterations:"},
        [&](const char* setting) { return part.starts_with(setting); });
  });
  return join(parts, "/");
}

void align_names(const std::vector<std::vector<CaseNames>>& groups) {
  align_devices(groups);
  align_settings(groups);

  std::set<std::string> shared;
  for (const std::vector<CaseNames>& group : groups) {
    std::map<std::string_view, std::string_view> owners;
    for (const auto& [context, names] : group) {
      if (context->program.empty()) continue;
      for (const std::string* name : names) {
        if (owners.try_emplace(*name, context->program).first->second != context->program)
          shared.insert(*name);
      }
    }
  }
  for (const std::vector<CaseNames>& group : groups) {
    for (const auto& [context, names] : group) {
      for (std::string* name : names) {
        if (!context->program.empty() && shared.contains(*name))
          *name = context->program + ":" + *name;
      }
    }
  }
}

bool has_only_means(const Report& report) {
  return report.source == Source::nvbench && !report.options.contains(has_medians);
}

void use_means(Report& report) {
  for (CaseResult& result : report.cases) {
    if (result.mean_us) result.rounds.front().samples_us = {*result.mean_us};
  }
}

}  // namespace warpgauge
