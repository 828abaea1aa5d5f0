// A verdict in each of its formats.
#pragma once

#include <span>
#include <string>

#include "compare/fleet/outcome.hpp"
#include "render/formats/document.hpp"

namespace warpgauge {

// As text, Markdown, HTML, JSON, JUnit or CSV. docs/verdict.md describes the JSON's fields.
std::string render_verdict(const Outcome& outcome, Format format);

// The rest is for this folder. Several comparisons are each against the same base.
Document compare_document(const Comparison& comparison, Format format);
Document several_document(std::span<const Comparison> comparisons);
Document fleet_document(const FleetComparison& fleet, Format format);
std::string compare_json(std::span<const Comparison> comparisons);
std::string fleet_json(const FleetComparison& fleet);
std::string compare_junit(std::span<const Comparison> comparisons);
std::string fleet_junit(const FleetComparison& fleet);
std::string verdict_csv(const Outcome& outcome);

// Of a comparison between drivers.
Section sign_off_section(const Comparison& comparison);

// What only a page has room for.
std::vector<Section> compare_pictures(const Comparison& comparison);
std::vector<Section> fleet_pictures(const FleetComparison& fleet);
Section every_case(const Comparison& comparison);
Section every_gpu(const FleetComparison& fleet);

// Adds a comparison's warnings and sections to a document that holds several, under a title.
void append_comparison(Document& document, const std::string& title, const Comparison& comparison,
                       bool with_means);

// Sentences that several formats share.
std::string compare_headline(const Comparison& comparison, bool names_drivers = false);
std::string ruled_out_sentence(std::span<const Comparison> comparisons,
                               const char* lead = "No");  // empty if every case is muted
std::string fleet_headline(const FleetComparison& fleet);
// "12 cases of sum/tree", or "12 cases, in 2 kernels (sum/tree, dot/cub)".
std::string cases_of_kernels(std::uint64_t cases, const std::vector<std::string>& kernels);

std::string side_line(const SideDescription& side);
std::string case_line(const CaseComparison& compared);
std::string model_name(const Comparison& model);
std::string gpu_line(const FleetGpu& gpu);
std::string missing_host_line(const MissingHost& missing);

}  // namespace warpgauge
