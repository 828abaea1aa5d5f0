// Reading and writing whole files. Failures are InputErrors that name the file and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace warpgauge {

// Owns a file descriptor; negative means none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// A new folder under the system's temporary one, which goes with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// False, with errno set, unless everything is written.
[[nodiscard]] bool write_all(int descriptor, std::string_view content);

// Pipes work too, and "-" is standard input. A file over the limit is refused without being read to
// its end.
std::string read_file(const std::filesystem::path& path, std::uint64_t limit_bytes = 1ULL << 30U);

// The same for a file that is open already; `path` is only for messages.
std::string read_all(int descriptor, const std::filesystem::path& path,
                     std::uint64_t limit_bytes = UINT64_MAX);

// Writes beside the file and renames, so a reader sees the old content or the new, and a full disk
// leaves the old. A symbolic link is followed, and missing folders are made.
void write_file(const std::filesystem::path& path, std::string_view content);

// The same, but it leaves a file that exists alone, even one that appears meanwhile, and is false.
bool create_file(const std::filesystem::path& path, std::string_view content);

// A slip in --out must not cost a measurement that cannot be taken again. So whatever reads a
// user's file notes it, and no result may replace it, by whatever name.
void keep_input(const std::filesystem::path& input);
void require_no_input(const std::filesystem::path& out);

// Throws now what writing a result would throw, as for want of a folder or a permission.
void require_writable(const std::filesystem::path& path);

// The folder that holds this program's `bin`: an installed tree, or a build tree.
std::filesystem::path installation();

// A device or pipe such as /dev/stdout, which is written in place.
bool is_stream(const std::filesystem::path& path);

}  // namespace warpgauge
