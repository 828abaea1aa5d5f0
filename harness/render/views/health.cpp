#include "render/views/health.hpp"

#include <fmt/format.h>

#include <set>

#include "base/json/codec.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "render/formats/csv.hpp"
#include "render/formats/junit.hpp"

namespace warpgauge {
WARPGAUGE_FIELDS(HealthCheck, topic, health, text)
WARPGAUGE_FIELDS(SlowCase, name, time_us, usual_us)
WARPGAUGE_FIELDS(GpuHealth, host, uuid, model, health, verdict, checks, percent_of_peak,
                 against_reference, against_peers, slow_cases)
WARPGAUGE_FIELDS(ShortHost, host, gpus, usual_gpus)
}  // namespace warpgauge

namespace warpgauge {
namespace {

std::string short_host_text(const ShortHost& host) {
  if (host.usual_gpus == 0) return "It was expected, and has no report.";
  return fmt::format("It has reports of {}, where other hosts have {}.", count_of(host.gpus, "GPU"),
                     host.usual_gpus);
}

std::vector<std::string> faults_of(const GpuHealth& gpu) {
  std::vector<std::string> faults;
  for (const HealthCheck& check : gpu.checks) {
    if (check.health != Health::ok) faults.push_back(check.text);
  }
  return faults;
}

std::string health_headline(const FleetHealth& fleet) {
  std::vector<std::string> sentences;
  const auto tell = [&](Health health, const char* lead) {
    std::set<std::string> hosts;
    std::uint64_t count = 0;
    for (const GpuHealth& gpu : fleet.gpus) {
      if (gpu.health != health) continue;
      ++count;
      hosts.insert(gpu.host.empty() ? gpu.uuid : gpu.host);
    }
    if (count == 0) return;
    sentences.push_back(fmt::format("{}: {} of {}, on {}.", lead, count,
                                    count_of(fleet.gpus.size(), "GPU"),
                                    join_some({hosts.begin(), hosts.end()}, 4)));
  };
  if (fleet.exit_code == ExitCode::fine)
    sentences.push_back(fmt::format("No bad GPU was found among {}.", fleet.gpus.size()));
  if (fleet.exit_code == ExitCode::no_verdict)
    sentences.emplace_back("No verdict: evidence is missing. Measure the nodes below again.");
  tell(Health::problem, "Broken");
  tell(Health::bad, "Bad");
  tell(Health::unknown, "Not judged");
  if (!fleet.short_hosts.empty())
    sentences.push_back(fmt::format("GPUs are missing on {}.",
                                    join_some(mapped(fleet.short_hosts, &ShortHost::host), 4)));
  tell(Health::warning, "Warnings");
  return join(sentences, " ");
}

Section faults_section(const FleetHealth& fleet) {
  Section section{
      "Nodes to look at", "", {.columns = {{"host"}, {"GPU"}, {"what"}}, .listed = true}};
  const auto add_gpus = [&](bool failing) {
    for (const GpuHealth& gpu : fleet.gpus) {
      if ((gpu.health >= Health::bad) != failing) continue;
      for (const std::string& fault : faults_of(gpu))
        section.table.rows.push_back({gpu.host, gpu.uuid, fault});
    }
  };
  add_gpus(true);
  for (const ShortHost& host : fleet.short_hosts)
    section.table.rows.push_back({host.host, "", short_host_text(host)});
  add_gpus(false);
  return section;
}

// Beyond a few GPUs, text and Markdown have only those that need a look.
Section speeds_section(const FleetHealth& fleet, Format format) {
  constexpr std::size_t few_gpus = 16;
  constexpr std::size_t within_first_group = 8;  // of a UUID, after "GPU-" or "anon-"
  Section section{
      "Speed on large data",
      "Against the reference for the model, and against the faster quarter of its GPUs here.",
      {{{"host"},
        {"GPU"},
        {"of peak", Align::right},
        {"of reference", Align::right},
        {"of peers", Align::right},
        {"verdict"}}}};
  const auto percent = [](std::optional<double> value, double scale) {
    return value ? fmt::format("{:.0f}%", scale * *value) : "";
  };
  const bool is_page = format == Format::html;
  for (const GpuHealth& gpu : fleet.gpus) {
    if (!is_page && fleet.gpus.size() > few_gpus && gpu.health == Health::ok) continue;
    section.table.rows.push_back(
        {is_page ? gpu.host : gpu.host.substr(0, gpu.host.find('.')),
         is_page ? gpu.uuid : gpu.uuid.substr(0, gpu.uuid.find('-', within_first_group)),
         percent(gpu.percent_of_peak, 1), percent(gpu.against_reference, 100),
         percent(gpu.against_peers, 100), gpu.verdict.substr(0, gpu.verdict.find(" ("))});
  }
  return section;
}

std::string health_junit(const FleetHealth& fleet) {
  TestSuite suite{"health"};
  for (const GpuHealth& gpu : fleet.gpus) {
    TestOutcome outcome =
        gpu.health <= Health::warning ? TestOutcome::passed : TestOutcome::failure;
    if (gpu.health == Health::problem) outcome = TestOutcome::error;
    suite.cases.push_back({gpu.host + " " + gpu.uuid, outcome,
                           gpu.health == Health::ok ? gpu.verdict : join(faults_of(gpu), " ")});
  }
  for (const ShortHost& host : fleet.short_hosts)
    suite.cases.push_back({host.host, TestOutcome::failure, short_host_text(host)});
  return junit_xml({&suite, 1});
}

std::string health_csv(const FleetHealth& fleet) {
  auto rows = mapped(fleet.gpus, [](const GpuHealth& gpu) {
    return Fields{{"host", text_field(gpu.host)},
                  {"uuid", text_field(gpu.uuid)},
                  {"model", text_field(gpu.model)},
                  {"health", std::string(name_of(gpu.health))},
                  {"percent_of_peak", number_field(gpu.percent_of_peak)},
                  {"against_reference", number_field(gpu.against_reference)},
                  {"against_peers", number_field(gpu.against_peers)},
                  {"reason", text_field(join(faults_of(gpu), " "))}};
  });
  for (const ShortHost& host : fleet.short_hosts)
    rows.push_back({{"host", text_field(host.host)},
                    {"health", "unknown"},
                    {"reason", text_field(short_host_text(host))}});
  return csv_text("host,uuid,model,health,percent_of_peak,against_reference,against_peers,reason",
                  rows);
}

}  // namespace

Document health_document(const FleetHealth& fleet, Format format) {
  Document document{.headline = health_headline(fleet), .outcome = fleet.exit_code};
  std::map<std::string, std::pair<std::uint64_t, std::set<std::string>>> models;
  for (const GpuHealth& gpu : fleet.gpus) {
    ++models[gpu.model].first;
    models[gpu.model].second.insert(gpu.host);
  }
  for (const auto& [model, own] : models) {
    document.summary.push_back(fmt::format("{}: {} on {}", model.empty() ? "Unnamed device" : model,
                                           count_of(own.first, "GPU"),
                                           count_of(own.second.size(), "host")));
  }
  document.add(faults_section(fleet));
  document.add(speeds_section(fleet, format));
  document.most_rows = 100;
  return document;
}

std::string render_health(const FleetHealth& fleet, Format format) {
  if (format == Format::junit) return health_junit(fleet);
  if (format == Format::csv) return health_csv(fleet);
  if (format != Format::json) return lay_out(health_document(fleet, format), format);
  const Json json{{"format", "warpgauge-health"},
                  {"format_version", 1},
                  {"exit_code", static_cast<int>(fleet.exit_code)},
                  {"headline", health_headline(fleet)},
                  {"gpus", encode(fleet.gpus)},
                  {"short_hosts", encode(fleet.short_hosts)}};
  return to_text(json, 2) + '\n';
}

}  // namespace warpgauge
