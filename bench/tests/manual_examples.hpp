// Every warpgauge command that a page or --help shows, each in a folder of its own with the files
// that it names.
#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>

#include <chrono>
#include <csignal>
#include <set>
#include <thread>

#include "base/files.hpp"
#include "base/input/pattern.hpp"
#include "manual.hpp"
#include "report/load.hpp"

namespace warpgauge::testing::manual {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

struct Block {
  std::string language;
  std::string text;
};

inline std::vector<Block> blocks_of(const fs::path& page) {
  std::vector<Block> blocks;
  bool inside = false;
  for (const std::string& line : split(read_file(page), '\n')) {
    const std::string_view bare = trim(line);
    if (bare.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({std::string(bare.substr(3))});
    } else if (inside) {
      blocks.back().text += line.ends_with('\\') ? line.substr(0, line.size() - 1) : line + '\n';
    }
  }
  return blocks;
}

// The line as a call of `warpgauge`, or nothing if it starts another program.
inline std::string as_command(std::string_view line) {
  line = trim(line);
  if (line.starts_with("$ ")) line.remove_prefix(2);
  const std::string_view program = line.substr(0, line.find(' '));
  const bool is_ours = program == "warpgauge" || program == "$WARPGAUGE" ||
                       (program.ends_with("/warpgauge") && program.find('=') == std::string::npos);
  return is_ours ? "warpgauge" + std::string(line.substr(program.size())) : "";
}

// The manual's own example of a file with this key.
inline std::string json_example(const std::string& key) {
  for (const fs::path& page : testing::manual_pages()) {
    for (const Block& block : blocks_of(page)) {
      if (block.language == "json" && block.text.find('"' + key + '"') != std::string::npos) {
        return block.text;
      }
    }
  }
  throw std::runtime_error("no page has a JSON example with the key " + key);
}

// A results/<gpu>-<driver>.json, since the examples filter by a GPU's sizes and variants.
inline fs::path real_report() {
  std::set<fs::path> reports;
  for (const auto& entry : fs::directory_iterator(source_dir() / "results")) {
    const std::string last_part = split(entry.path().stem().string(), '-').back();
    if (entry.path().extension() == ".json" && last_part.find_first_of("0123456789") == 0) {
      reports.insert(entry.path());
    }
  }
  if (reports.empty()) throw std::runtime_error("results/ has no <gpu>-<driver>.json");
  return *reports.begin();
}

inline bool needs_gpu(const std::string& command) {
  return has_match("^warpgauge (run|ab|doctor|try)\\b", command) &&
         !has_match("--device cpu|--help|--resume|my_benchmark|numpy_kernels", command);
}

class Example {
 public:
  // Without the folder of a real driver, the GPU is hidden.
  explicit Example(const std::string& line, fs::path driver = {}) : driver_(std::move(driver)) {
    if (driver_.empty()) sandbox_.set_variable("CUDA_VISIBLE_DEVICES", "-1");
    sandbox_.set_variable("WARPGAUGE_LOCK_DIR", sandbox_.path());
    // A shell splits the line, so that its quotes and comments mean what they do for a reader.
    const auto shell = sandbox_.run({"bash", "-c",
                                     R"(warpgauge() { printf '%s\n' "$@" > words; }
                                        git() { echo 0a1b2c3; }
                                       )" +
                                         line});
    if (shell.exit_code != 0) throw std::runtime_error(line + ": " + shell.err);
    words_ = split(trim(sandbox_.read("words")), '\n');
    for (std::size_t index = 1; index < words_.size(); ++index) {
      provide(words_[index - 1], words_[index]);
    }
    if (has_match(R"(\.py\b)", line) && !has_match("-python", line))
      words_.insert(words_.end(), {"--python", python()});
    if (has("--resume")) leave_unfinished_run();
    if (!driver_.empty()) shorten();
  }

  void check() const {
    const testing::Outcome outcome = sandbox_.warpgauge(words_);
    EXPECT_THAT(right_exit_codes(), ::testing::Contains(outcome.exit_code))
        << join(words_, " ") << '\n'
        << outcome.out << outcome.err;
    if (outcome.exit_code == 2 || outcome.exit_code == 5 || words_.front() == "try") return;
    const std::string out = value_of("--out");
    if (out.find('{') != std::string::npos) return;
    EXPECT_NE(out.empty() || out == "-" ? outcome.out + outcome.err : sandbox_.read(out), "");
  }

 private:
  [[nodiscard]] bool has(const std::string& word) const {
    return std::ranges::count(words_, word) != 0;
  }

  [[nodiscard]] std::string value_of(const std::string& option) const {
    const auto found = std::ranges::find(words_, option);
    return words_.end() - found < 2 ? "" : found[1];
  }

  // The system's has NumPy, and a GPU's machine needs PyTorch and Triton in the one on PATH.
  [[nodiscard]] std::string python() const {
    return driver_.empty() ? "/usr/bin/python3" : "python3";
  }

  // A file that no rule here provides makes its command exit 2, which fails the test.
  void provide(const std::string& previous, std::string& word) {
    if (previous == "--filter") return;
    if (word.starts_with('/')) word.insert(0, "root");  // nothing is written outside the sandbox
    if (previous == "--out" || previous == "--out-dir") return;
    if (previous.starts_with("--") && previous.ends_with("driver")) {
      link(word, driver_.empty() ? build_dir() / "tests/drivers/new" : driver_);
    } else if (previous == "--sweep") {
      sandbox_.write(word, json_example("ops"));
    } else if (previous == "--policy") {
      sandbox_.write(word, json_example("mutes"));
    } else if (previous == "--expect") {
      sandbox_.write(word, load_reports(real_report()).front().report.host + '\n');
    } else if (word.ends_with("rows-worker")) {
      link(word, build_dir() / "tests/rows-worker");
    } else if (word.ends_with("worker") && !word.starts_with("--")) {
      link(word, build_dir() / (word.ends_with("my-worker") ? "tests/example-worker"
                                                            : "bin/warpgauge-worker"));
    } else if (word.ends_with("my_benchmark")) {
      link(word, build_dir() / "tests/plain-benchmark");
      sandbox_.set_variable("BENCHMARK_MIN_TIME", "0.001");
    } else if (previous.starts_with("--") && previous.ends_with("python")) {
      word = python();
    } else if (word.ends_with("kernel.py")) {
      link(word, source_dir() / "examples/python/triton_rows.py");
    } else if (word == "rmsnorm.cu") {
      link(word, source_dir() / "examples/rows/launcher.cu");
    } else if (word == "my.cu") {
      link(word, source_dir() / "examples/try/right/sum_dynamic_shared.cu");
    } else if (word.starts_with("results/") || word.starts_with("examples/")) {
      link(word, source_dir() / word);
    } else if (word.ends_with(".json")) {
      link(word, real_report());
    } else if (word.find('/') != std::string::npos && words_.front() == "history") {
      sandbox_.warpgauge({"history", "add", word, real_report(), "--commit", "9f8e7d6"});
    } else if (word.find('/') != std::string::npos) {
      link(word + "/report.json", real_report());
    }
  }

  // A whole preset would take minutes.
  void shorten() {
    if (words_.front() == "doctor") return;
    const auto add = [&](const std::string& option, const std::string& value) {
      if (!has(option)) words_.insert(words_.end(), {option, value});
    };
    add("--rounds", words_.front() == "ab" ? "3" : "1");
    add("--sample-ms", "0");
    add("--sizes", "4097");
    if (words_.front() != "try") add("--blocks", "256,auto");
    if (has_match(R"(\.py\b|--call|--preset rows)", join(words_, " "))) add("--shapes", "33x1001");
    add("--filter",
        "^(sum|axpy|softmax|rmsnorm|quantise)/[^/]+/(f32|bf16)/.*cold|driver/launch-queue");
    if (words_.front() == "ab") add("--threshold", "1000");
  }

  void link(const std::string& name, const fs::path& target) const {
    const fs::path path = sandbox_.path(name);
    fs::create_directories(path.parent_path());
    if (!fs::is_symlink(path)) fs::create_symlink(target, path);
  }

  // A run writes its journal and then waits for the device, where it is killed.
  void leave_unfinished_run() const {
    const Descriptor lock(
        ::open(sandbox_.path("warpgauge-cpu.lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600));
    ASSERT_EQ(::flock(lock.get(), LOCK_EX), 0);
    const pid_t run =
        sandbox_.start_warpgauge({"run", "--device", "cpu", "--filter", "^sum/naive/f32/n=1024/",
                                  "--cache", "hot", "--rounds", "1", "--out", value_of("--out")});
    while (sandbox_.err_so_far(run).empty()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    ::kill(run, SIGKILL);
    EXPECT_THAT(sandbox_.finish(run).err, HasSubstr("Waiting for another"));
  }

  [[nodiscard]] std::vector<int> right_exit_codes() const {
    const std::string& command = words_.front();
    if (has("--help")) return {0};
    const bool has_nvcc = command != "try" || sandbox_.run({"nvcc", "--version"}).exit_code == 0;
    if (!has_nvcc && words_.at(1).ends_with(".cu")) return {2};
    // Without PyTorch such a file is refused before any GPU is looked for.
    if (driver_.empty() && has_match(R"((kernel|pytorch|triton_rows)\.py)", join(words_, " ")))
      return {2, 5};
    if (needs_gpu("warpgauge " + join(words_, " ")) && driver_.empty()) return {5};
    if (command == "try") return {words_.at(1).find("/wrong/") == std::string::npos ? 0 : 3};
    // Other tests share the device, which can make one side slower.
    if (command == "ab") return {0, 1, 4};
    // Only a build with CUDA knows the GPU's cases.
    if (command == "list") return {sandbox_.warpgauge({"list"}).exit_code == 5 ? 5 : 0};
    if (command == "check") return {0, 1};
    if (command == "history" && has("check")) return {4};  // one run is too little history
    if (has("results/drivers/595.json")) return {1};
    if (has("--strict")) return {0, 4};
    return {0};
  }

  testing::Sandbox sandbox_;
  Words words_;
  fs::path driver_;
};

inline std::set<std::string> shown_commands() {
  const std::set<std::string> shells{"sh", "bash", "shell", "console", "text", ""};
  std::set<std::string> commands;
  for (const fs::path& page : manual_pages()) {
    for (const auto& [language, text] : blocks_of(page)) {
      // In output, only a prompt marks a command.
      const bool is_output = language.empty() || language == "console" || language == "text";
      for (const std::string& line : split(text, '\n')) {
        if (shells.contains(language) && (!is_output || line.starts_with("$ ")))
          commands.insert(as_command(line));
      }
    }
  }
  for (const auto& [command, help] : help_texts()) {
    for (const std::string& line : help_entries(help, "Examples:"))
      commands.insert(as_command(line));
  }
  commands.erase("");
  return commands;
}

}  // namespace warpgauge::testing::manual
