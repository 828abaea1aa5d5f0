// The changes that a user makes to a history. Each says on standard output what it did.
#pragma once

#include "history/history.hpp"

namespace warpgauge {

// Each source is a report, or a directory of them.
void add_runs(const HistoryStore& store, const std::vector<std::string>& sources,
              const std::optional<std::string>& commit, const std::optional<std::string>& date);

// Adds a note with the kind, reason and filter of `asked`, or removes those of its kind.
void annotate_runs(const HistoryStore& store, const std::string& name, const HistoryNote& asked,
                   bool undo);

void prune_runs(const HistoryStore& store, const Retention& retention, bool dry_run);

}  // namespace warpgauge
