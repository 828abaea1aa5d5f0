#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <random>

#include <atomic>
#include <mutex>
#include <vector>
#include "base/errors.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

std::mutex inputs_mutex;
std::vector<fs::path> inputs;

[[noreturn]] void throw_file_error(std::string_view verb, const fs::path& path, int error_number) {
  throw InputError(fmt::format("cannot {} {}: {}", verb, printable(path.string()),
                               system_message(error_number)));
}

fs::path link_target(fs::path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

// A new file beside the one that it will replace, removed unless it is committed.
class Replacement {
 public:
  explicit Replacement(const fs::path& path) : shown_(path), target_(link_target(path)) {
    struct stat old {};
    const bool exists = ::stat(target_.c_str(), &old) == 0;
    if (!exists && errno != ENOENT) fail();
    if (!target_.has_filename() || (exists && S_ISDIR(old.st_mode))) {
      throw_file_error("write", shown_, EISDIR);
    }
    if (exists && ::access(target_.c_str(), W_OK) != 0) fail();

    std::error_code error;
    if (target_.has_parent_path()) fs::create_directories(target_.parent_path(), error);
    if (error) throw_file_error("write", shown_, error.value());
    std::random_device entropy;
    temporary_ = target_.parent_path() / fmt::format(".{:08x}{:08x}.tmp", entropy(), entropy());
    file_ = Descriptor(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file_) fail();
    if (exists) ::fchmod(file_.get(), old.st_mode & 0777U);
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { ::unlink(temporary_.c_str()); }

  // A hard link gives the file its name only if that is free. Some shared folders have no links.
  bool commit(std::string_view content, bool replace = true) {
    if (!write_all(file_.get(), content) || ::fsync(file_.get()) != 0) fail();
    if (replace || ::link(temporary_.c_str(), target_.c_str()) != 0) {
      if (!replace && errno == EEXIST) return false;
      if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
    }
    const Descriptor folder(::open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    if (folder) ::fsync(folder.get());  // the name survives a power cut, where the system allows
    return true;
  }

 private:
  [[noreturn]] void fail() const { throw_file_error("write", shown_, errno); }

  fs::path shown_;
  fs::path target_;
  fs::path temporary_;
  Descriptor file_;
};

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

std::string read_file(const fs::path& path, std::uint64_t limit_bytes) {
  if (path == "-") {
    static std::atomic_flag taken;
    if (taken.test_and_set())
      throw InputError("'-' is standard input, which can be read only once. Name a file.");
    return read_all(STDIN_FILENO, path, limit_bytes);
  }
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_file_error("read", path, errno);
  return read_all(file.get(), path, limit_bytes);
}

std::string read_all(int descriptor, const fs::path& path, std::uint64_t limit_bytes) {
  struct stat status {};
  if (::fstat(descriptor, &status) != 0) throw_file_error("read", path, errno);
  const auto require_within_limit = [&](std::uint64_t size_bytes) {
    if (size_bytes <= limit_bytes) return;
    throw InputError(fmt::format("cannot read {}: it is larger than the limit of {}",
                                 printable(path.string()), format_bytes(limit_bytes)));
  };
  require_within_limit(static_cast<std::uint64_t>(status.st_size));

  std::string content;
  content.reserve(static_cast<std::size_t>(status.st_size));
  std::array<char, 65536> chunk{};
  for (;;) {
    const ssize_t count = ::read(descriptor, chunk.data(), chunk.size());
    if (count == 0) return content;
    if (count < 0 && errno != EINTR) throw_file_error("read", path, errno);
    if (count > 0) content.append(chunk.data(), static_cast<std::size_t>(count));
    require_within_limit(content.size());
  }
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  // These names can lead to a regular file that the shell has opened, which a rename would orphan.
  const std::string name = path.lexically_normal().string();
  if (name == "/dev/stdout" || name == "/dev/stderr" || name.starts_with("/dev/fd/")) return true;
  return fs::is_other(fs::status(path, ignored));
}

void write_file(const fs::path& path, std::string_view content) {
  if (!is_stream(path)) {
    Replacement(path).commit(content);
    return;
  }
  const Descriptor stream(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!stream || !write_all(stream.get(), content)) throw_file_error("write", path, errno);
}

bool create_file(const fs::path& path, std::string_view content) {
  return ::access(path.c_str(), F_OK) != 0 && Replacement(path).commit(content, false);
}

void keep_input(const fs::path& input) {
  const std::scoped_lock lock(inputs_mutex);
  inputs.push_back(input);
}

void require_no_input(const fs::path& out) {
  std::error_code ignored;
  if (is_stream(out) || !fs::exists(out, ignored)) return;
  const std::scoped_lock lock(inputs_mutex);
  for (const fs::path& input : inputs) {
    if (fs::equivalent(input, out, ignored))
      throw InputError("the output names the input " + printable(input.string()) +
                       ", which would be lost. Choose another --out or --out-dir.");
  }
}

void require_writable(const fs::path& path) {
  require_no_input(path);
  if (!is_stream(path)) {
    const Replacement trial(path);
  } else if (::access(path.c_str(), W_OK) != 0) {
    throw_file_error("write", path, errno);
  }
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path() / "warpgauge-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw_file_error("make", name, errno);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path installation() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

}  // namespace warpgauge
