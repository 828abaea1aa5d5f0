// `--driver DIR`: a user-mode driver that workers load in place of the installed one.
#pragma once

#include <filesystem>

#include "run/processes/worker_process.hpp"

namespace warpgauge {

class DriverFolder {
 public:
  // Throws InputError, naming `flag`, unless the loader can take a driver from the folder.
  DriverFolder(const std::filesystem::path& folder, const std::string& flag);

  // The file that a worker must have loaded.
  [[nodiscard]] const std::string& library() const { return library_; }

  [[nodiscard]] Variables variables() const;

  // Throws InputError unless the worker has loaded it. Adds it to the inventory's problem, if any.
  void confirm(Inventory& inventory) const;

 private:
  std::filesystem::path folder_;
  std::string named_;  // the flag and the folder as typed
  std::string library_;
};

// Nothing for a flag that is not given.
inline std::optional<DriverFolder> driver_folder(const std::optional<std::string>& folder,
                                                 const std::string& flag = "--driver") {
  return folder ? std::optional(DriverFolder(*folder, flag)) : std::nullopt;
}

}  // namespace warpgauge
