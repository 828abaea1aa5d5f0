// What a comparison says, shared by the text, Markdown and HTML output.
#pragma once

#include <span>

#include "analyze/comparison.hpp"
#include "render/compare_headline.hpp"
#include "render/document.hpp"

namespace warpgauge {

Document compare_document(const Comparison& comparison);

// Several sides, each compared with the same base.
Document several_document(std::span<const Comparison> comparisons);

// Parts that other documents reuse.
std::string side_line(const SideDescription& side);

// Adds a comparison's warnings and sections to a document that holds several, under a title.
void append_comparison(Document& document, const std::string& title, const Comparison& comparison,
                       bool with_means);

// One case's figures or reason, as a sentence.
std::string case_line(const CaseComparison& compared);

}  // namespace warpgauge
