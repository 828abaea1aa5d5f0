// What a comparison says, shared by the text, Markdown and HTML output.
#pragma once

#include <span>

#include "analyze/comparison.hpp"
#include "render/document.hpp"

namespace warpgauge {

Document compare_document(const Comparison& comparison);

// Several sides, each compared with the same base.
Document several_document(std::span<const Comparison> comparisons);

// Parts that other documents reuse.
std::string compare_headline(const Comparison& comparison);
std::string side_line(const SideDescription& side);
std::string counts_line(const Comparison& comparison);
std::string noise_line(const Comparison& comparison);
Section differences_section(const std::vector<EnvironmentDifference>& differences);

// The changes, failures and means; none of them is empty.
std::vector<Section> result_sections(const Comparison& comparison, bool with_means = true);

// One case's figures or reason, as a sentence.
std::string case_line(const CaseComparison& compared);

}  // namespace warpgauge
