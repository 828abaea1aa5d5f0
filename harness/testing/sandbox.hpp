// For tests that use files or run the built programs.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpgauge::testing {

std::filesystem::path source_dir();

// The build tree that holds the running test program.
std::filesystem::path build_dir();

// ../shared/data beside the checkout. Tests that need it skip when it is absent.
std::optional<std::filesystem::path> shared_data_dir();

struct Outcome {
  int exit_code = -1;  // minus the signal, when one ended the program
  std::string out;
  std::string err;
};

// A temporary folder, and programs run inside it with no shell in between.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const;
  void write(const std::string& name, const std::string& content) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  // For programs started from now on.
  void set_variable(const std::string& name, const std::string& value);

  // The first word is a path, or a name on PATH. Exit code 127 means that it was not found.
  [[nodiscard]] pid_t start(const std::vector<std::string>& command) const;
  [[nodiscard]] Outcome finish(pid_t process) const;
  Outcome run(const std::vector<std::string>& command) const;  // NOLINT(modernize-use-nodiscard)

  // The same for the built `warpgauge`.
  [[nodiscard]] pid_t start_warpgauge(std::vector<std::string> arguments) const;
  Outcome warpgauge(std::vector<std::string> arguments) const;  // NOLINT(modernize-use-nodiscard)

  // What a running program has written to its standard error so far.
  [[nodiscard]] std::string err_so_far(pid_t process) const;

 private:
  [[nodiscard]] std::filesystem::path capture(pid_t process, const char* stream) const;

  std::filesystem::path root_;
  std::map<std::string, std::string> variables_;
};

}  // namespace warpgauge::testing
