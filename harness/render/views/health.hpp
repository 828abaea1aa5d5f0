// The health of GPUs in each of its formats.
#pragma once

#include "health/health.hpp"
#include "render/formats/document.hpp"

namespace warpgauge {

// As text, Markdown, HTML, JSON, JUnit or CSV. docs/cluster.md describes the JSON's fields.
std::string render_health(const FleetHealth& fleet, Format format);

// `show` goes on from this.
Document health_document(const FleetHealth& fleet, Format format);

}  // namespace warpgauge
