#include "history/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include <unordered_set>
#include "base/fingerprint.hpp"
#include "base/input/timestamp.hpp"
#include "base/json/codec.hpp"
#include "base/json/file.hpp"
#include "base/mapped.hpp"
#include "report/driver_name.hpp"
#include "report/figures.hpp"
#include "report/report_fields.hpp"

namespace warpgauge {
namespace {

constexpr const char* run_format = "warpgauge-history-run";
constexpr const char* note_format = "warpgauge-history-note";
constexpr std::uint64_t format_version = 1;

std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string id_of(std::string_view content) {
  std::string digits = fingerprint(content);
  std::erase(digits, '-');
  return digits.substr(0, 20);
}

StoredCase stored_case(const CaseResult& result, const Report& report, const RunFigures& figures) {
  StoredCase stored{result.name, result.status, result.reason};
  if (result.accuracy && result.accuracy->deterministic) {
    stored.result_hash = result.accuracy->result_hash;
  }
  stored.round_medians_us = observations_us(result, report.device, figures);
  return stored;
}

std::string cases_json(const std::vector<StoredCase>& cases) {
  std::vector<std::string> lines;
  for (const StoredCase& stored : cases) {
    Json json{{"name", stored.name}, {"status", encode(stored.status)}};
    if (!stored.reason.empty()) json["reason"] = stored.reason;
    if (!stored.result_hash.empty()) json["result_hash"] = stored.result_hash;
    // Nine digits drop the residue that taking a median leaves.
    json["round_medians_us"] =
        mapped(stored.round_medians_us, [](double us) { return rounded_to_digits(us, 9); });
    lines.push_back("\n    " + to_text(json));
  }
  return "[" + join(lines, ",") + "\n  ]";
}

StoredCase case_from_json(const Json& json) {
  using Text = std::optional<std::string>;
  StoredCase stored{decode_field<std::string>(json, "name"), decode_field<Status>(json, "status"),
                    decode_field<Text>(json, "reason").value_or(""),
                    decode_field<Text>(json, "result_hash").value_or(""),
                    decode_field<std::vector<double>>(json, "round_medians_us")};
  if (!std::ranges::all_of(stored.round_medians_us, can_be_real) ||
      (stored.status != Status::ok && !stored.round_medians_us.empty())) {
    throw FieldError("holds a time that cannot be real", "round_medians_us");
  }
  return stored;
}

}  // namespace

StoredRun stored_run(const Report& report, const std::optional<std::string>& commit,
                     const std::optional<std::string>& date) {
  StoredRun run{
      .date = date.value_or(utc_timestamp(report.started_at).value_or(utc_timestamp_now())),
      .commit = commit.value_or(report.software.commit),
      .written_ns = now_ns(),
      .context = report,
      .commit_was_given = commit.has_value()};
  run.context.cases = std::vector<CaseResult>();
  const RunFigures figures = run_figures(report);
  for (const CaseResult& result : report.cases)
    run.cases.push_back(stored_case(result, report, figures));
  // Only fields that every version has, so that a report keeps its id when the format grows.
  const std::string origin = join({report.started_at, report.host, report.device.name,
                                   report.device.uuid, driver_as_written(report.software)},
                                  "\n");
  run.id = id_of(origin + cases_json(run.cases));
  return run;
}

HistoryNote history_note(NoteKind kind, const std::string& run, const std::string& reason,
                         const std::string& filter) {
  HistoryNote note{"", kind, run, reason, filter, now_ns(), name_filter(filter)};
  note.id = id_of(note_to_json(note));
  return note;
}

bool join_runs(StoredRun& run, const StoredRun& other) {
  const auto setting = [](const Report& of) {
    return std::tie(of.device.name, of.device.uuid, of.software.driver, of.timer);
  };
  if (setting(run.context) != setting(other.context)) return false;
  std::unordered_set<std::string_view> names;
  for (const StoredCase& each : run.cases) names.insert(each.name);
  if (std::ranges::any_of(other.cases,
                          [&](const StoredCase& each) { return names.contains(each.name); }))
    return false;
  run.cases.insert(run.cases.end(), other.cases.begin(), other.cases.end());
  run.joined_ids.push_back(other.id);
  return true;
}

std::string short_id(const StoredRun& run) { return run.id.substr(0, 8); }

std::string run_to_json(const StoredRun& run) {
  return fmt::format(
      R"({{
  "format": "{}",
  "format_version": {},
  "date": {},
  "commit": {},
  "commit_was_given": {},
  "written_ns": {},
  "context": {},
  "cases": {}
}}
)",
      run_format, format_version, to_text(run.date), to_text(run.commit), run.commit_was_given,
      run.written_ns, to_text(encode(run.context)), cases_json(run.cases));
}

std::string note_to_json(const HistoryNote& note) {
  const Json json{{"format", note_format},        {"format_version", format_version},
                  {"kind", encode(note.kind)},    {"run", note.run},
                  {"reason", note.reason},        {"filter", note.filter},
                  {"written_ns", note.written_ns}};
  return to_text(json, 2) + '\n';
}

StoredRun run_from_json(const Json& json) {
  require_format(json, run_format, format_version);
  const auto date = utc_timestamp(decode_field<std::string>(json, "date"));
  if (!date) throw FieldError("expected a date such as 2026-01-31T09:30:00Z", "date");
  StoredRun run{.date = *date,
                .commit = decode_field<std::string>(json, "commit"),
                .written_ns = decode_field<std::int64_t>(json, "written_ns"),
                .context = decode_field<Report>(json, "context")};
  run.commit_was_given = decode_field<std::optional<bool>>(json, "commit_was_given")
                             .value_or(run.commit != run.context.software.commit);
  name_the_library(run.context.software);
  // A run from before the field existed gets the timer that its report would get now.
  if (!member(json, "context").contains("timer") && run.context.device.kind != Backend::cuda)
    run.context.timer = Timer::host;
  if (!member(json, "cases").is_array()) throw FieldError("expected an array", "cases");
  for_each_in(json, "cases", [&](const Json& each) { run.cases.push_back(case_from_json(each)); });
  return run;
}

HistoryNote note_from_json(const Json& json) {
  require_format(json, note_format, format_version);
  HistoryNote note{.kind = decode_field<NoteKind>(json, "kind"),
                   .run = decode_field<std::string>(json, "run"),
                   .reason = decode_field<std::string>(json, "reason"),
                   .filter = decode_field<std::string>(json, "filter"),
                   .written_ns = decode_field<std::int64_t>(json, "written_ns")};
  note.covers = filter_field(json, "filter");
  return note;
}

}  // namespace warpgauge
