// What a comparison says, shared by the text, Markdown and HTML output.
#pragma once

#include <span>

#include "analyze/comparison.hpp"
#include "render/document.hpp"

namespace warpgauge {

Document compare_document(const Comparison& comparison);

// Several sides, each compared with the same base.
Document several_document(std::span<const Comparison> comparisons);

}  // namespace warpgauge
