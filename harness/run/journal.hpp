// A run's results as they come, in a file beside its report, so that a killed run can be resumed.
// The first line is the blank report, and each later one a worker's message.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "protocol/protocol.hpp"
#include "report/save.hpp"

namespace warpgauge {

// Makes an empty journal for a report that does not exist yet. False if the name is taken.
bool claim_report_name(const std::filesystem::path& report_path);

struct JournalContent {
  Report blank;
  std::vector<Message> messages;
  std::uint64_t intact_bytes = 0;  // a kill or a full disk can leave a torn line after these
};

// Throws InputError.
JournalContent read_journal(const std::filesystem::path& path);

// How a resumed run would differ from the one that was started, in words; empty if it would not.
std::vector<std::string> resume_conflicts(const Report& started, const Report& now);

class Journal {
 public:
  // Throws InputError if it cannot be written, or if another run is writing it.
  Journal(std::filesystem::path path, bool may_create);

  // Keeps the file's first bytes alone. Throws InputError.
  void cut_to(std::uint64_t kept_bytes);

  // After a failed write nothing more is added, and `problem` says why.
  void start(const Report& blank);
  void add(const Message& message) { append(message_to_line(message)); }
  [[nodiscard]] const std::string& problem() const { return problem_; }

  void remove();

 private:
  void append(const std::string& line);

  std::filesystem::path path_;
  Descriptor file_;
  std::string problem_;
};

}  // namespace warpgauge
