// What the command and a worker say to each other. The worker reads one request from descriptor 3
// and writes one JSON message a line to descriptor 4, so kernels are free to print.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/sweep.hpp"
#include "protocol/references.hpp"
#include "report/report.hpp"

namespace warpgauge {

// Workers outlive the release that built them, so a new field needs a default that suits them.
inline constexpr std::uint64_t protocol_version = 1;
inline constexpr int request_descriptor = 3;
inline constexpr int message_descriptor = 4;
inline constexpr const char* serve_argument = "--serve";

enum class Action : std::uint8_t {
  catalog,    // one `catalog`
  inventory,  // one `inventory`; with the kernel timer, that of `device` proves itself
  shapes,     // a `result` for each case that `capability` refuses; needs no GPU
  measure,    // `conditions`, then `begin` and `result` for each case, then `conditions`
};

constexpr auto names(Action /*tag*/) {
  return std::to_array<std::string_view>({"catalog", "inventory", "shapes", "measure"});
}

struct InventoryEntry {
  DeviceDescription device;
  Software software;
  std::string problem;  // why this worker cannot use the device, and the remedy; or empty
  // The same for the kernel timer.
  std::string timer_problem;
};

// The user-mode driver that a worker has loaded.
struct DriverLibrary {
  std::string path;     // with links followed; empty if there is none
  std::string version;  // from the file's name; empty if that does not tell
  std::string cuda;     // the newest that it supports: "13.0"
  std::string kernel_module;
};

// The devices of one kind that a worker can see.
struct Inventory {
  std::vector<InventoryEntry> entries;  // by CUDA's numbering
  std::string problem;                  // why there are none
  std::optional<DriverLibrary> driver;
};

struct Request {
  Action action = Action::catalog;
  Backend backend = Backend::cuda;
  std::uint64_t device = 0;
  std::string capability;
  std::uint64_t seed = 0;
  std::uint64_t round = 0;
  double sample_ms = 0;
  std::vector<std::string> cases;  // kernels, or else `driver/` cases
  References references;
  Timer timer = Timer::events;
  EdgeCase edge_case = EdgeCase::none;
  std::string driver;  // if set, the path of the library that must be the loaded one
  bool bits = false;
  bool bits_of_built_ins = true;
};

struct Catalog {
  std::uint64_t protocol = protocol_version;
  std::vector<Backend> backends;
  std::vector<CatalogEntry> offers;
  std::vector<CatalogEntry> extra_offers;  // those that run only on request
  // What decides a Python worker's behaviour, in place of a program's file.
  std::vector<std::string> sources;
  std::map<std::string, std::string> versions;
};

// One field is set.
struct Message {
  std::optional<Catalog> catalog;
  std::optional<Inventory> inventory;
  std::optional<RoundConditions> conditions;
  std::optional<std::string> begin;  // the case to blame for whatever happens next
  std::optional<bool> computing;     // a CPU reference starts, or ends
  std::optional<bool> compiling;     // the kernel starts to compile or tune itself, or has done so
  std::optional<References> references;
  std::optional<CaseResult> result;
  std::optional<std::string> error;  // the worker gives up, for this reason
};

// The one that is asked for, or else the best that all these devices have, with a warning if that
// is not the kernel timer. Throws InputError if the one asked for cannot work.
Timer choose_timer(std::optional<Timer> asked, const std::vector<InventoryEntry>& devices);

// Reading throws std::exception for text that is not what it should be.
std::string request_to_text(const Request& request);
Request request_from_text(std::string_view text);
std::string message_to_line(const Message& message);
Message message_from_line(std::string_view line);

}  // namespace warpgauge
