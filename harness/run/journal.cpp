#include "run/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <unordered_set>

#include "base/errors.hpp"
#include "base/json/codec.hpp"
#include "base/text.hpp"
#include "report/report_json.hpp"

namespace warpgauge {

bool claim_report_name(const std::filesystem::path& report_path) {
  if (std::filesystem::exists(report_path)) return false;
  const Descriptor file(
      ::open(journal_path(report_path).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  return file || errno != EEXIST;  // any other failure is reported when the journal is opened
}

JournalContent read_journal(const std::filesystem::path& path) {
  std::vector<std::string> lines = split(read_file(path, UINT64_MAX), '\n');
  lines.pop_back();  // what follows the last line break is torn, or nothing
  JournalContent content;
  try {
    content.blank = report_from_json(Json::parse(lines.at(0)));
  } catch (const std::exception&) {
    throw InputError(fmt::format("{} holds no run that can be resumed. Run again without --resume.",
                                 printable(path.string())));
  }
  content.intact_bytes = lines[0].size() + 1;

  std::unordered_set<std::string> names;
  for (const CaseResult& result : content.blank.cases) names.insert(result.name);
  // Whatever follows a damaged line is simply measured again.
  for (std::size_t index = 1; index < lines.size(); ++index) {
    try {
      Message message = message_from_line(lines[index]);
      if (message.result && !names.contains(message.result->name) &&
          content.blank.source != Source::nvbench)
        break;
      content.messages.push_back(std::move(message));
    } catch (const std::exception&) {
      break;
    }
    content.intact_bytes += lines[index].size() + 1;
  }
  return content;
}

std::vector<std::string> resume_conflicts(const Report& started, const Report& now) {
  std::vector<std::string> conflicts;
  const auto compare = [&](std::string_view what, const std::string& before,
                           const std::string& after) {
    if (before == after) return;
    conflicts.push_back(
        fmt::format("the {} was '{}' and is now '{}'", what, printable(before), printable(after)));
  };
  compare("device", started.device.name, now.device.name);
  compare("device's UUID", started.device.uuid, now.device.uuid);
  compare("driver", started.software.driver, now.software.driver);
  compare("worker's hash", started.software.worker_hash, now.software.worker_hash);
  compare("code", started.software.code, now.software.code);
  return conflicts;
}

Journal::Journal(std::filesystem::path path, bool may_create)
    : path_(std::move(path)),
      file_(::open(path_.c_str(), O_WRONLY | (may_create ? O_CREAT : 0) | O_APPEND | O_CLOEXEC,
                   0666)) {
  const std::string shown = printable(path_.string());
  if (file_ && ::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format("another run is writing {}. Give each run its own --out.", shown));
  }
  if (!file_) throw InputError(fmt::format("cannot write {}: {}", shown, system_message(errno)));
}

void Journal::cut_to(std::uint64_t kept_bytes) {
  if (::ftruncate(file_.get(), static_cast<off_t>(kept_bytes)) == 0) return;
  throw InputError(
      fmt::format("cannot write {}: {}", printable(path_.string()), system_message(errno)));
}

void Journal::start(const Report& blank) {
  std::string line = report_to_json(blank);
  std::erase(line, '\n');  // those inside text are escaped
  append(line + '\n');
}

void Journal::append(const std::string& line) {
  if (!problem_.empty() || write_all(file_.get(), line)) return;
  problem_ = fmt::format("cannot write {}: {}", printable(path_.string()), system_message(errno));
}

void Journal::remove() { ::unlink(path_.c_str()); }

}  // namespace warpgauge
