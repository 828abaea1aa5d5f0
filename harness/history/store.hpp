// A history on disk: runs/ID.json and notes/ID.json. A file appears whole and never changes, so
// writers need no lock, and two copies of the folder merge by copying.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "history/record.hpp"

namespace warpgauge {

struct History {
  std::vector<StoredRun> runs;      // oldest first
  std::vector<HistoryNote> notes;   // in the order written
  std::vector<std::string> damage;  // a sentence for each file that was passed over
};

// Failures are InputErrors.
class HistoryStore {
 public:
  explicit HistoryStore(const std::filesystem::path& directory);

  // A directory that does not exist is an empty history. Damage is warned of.
  // A note that is passed over could be the one that makes a check fail, or keeps a run.
  enum class Need : std::uint8_t { what_is_readable, every_note };
  [[nodiscard]] History read(Need need = Need::what_is_readable) const;

  // Returns the earlier record, and changes nothing, if the run is there already.
  [[nodiscard]] std::optional<StoredRun> add(const StoredRun& run) const;
  void add(const HistoryNote& note) const;

  void remove(const StoredRun& run) const;
  void remove(const HistoryNote& note) const;

  // Removes what killed writers have left behind.
  void sweep() const;

 private:
  std::filesystem::path runs_;
  std::filesystem::path notes_;
};

}  // namespace warpgauge
