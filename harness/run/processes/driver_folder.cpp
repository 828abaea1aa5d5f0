#include "run/processes/driver_folder.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

constexpr const char* library_name = "libcuda.so.1";

// Packages keep the libraries some folders down, and an archive may lack the links to them.
std::string hint_for(const fs::path& folder) {
  std::error_code error;
  std::string hint = "Give the folder of a forward-compatibility package, such as cuda-compat.";
  std::uint64_t seen = 0;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end && ++seen < 20'000; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name == library_name && entry.depth() > 0)
      return fmt::format("It is in {}; give that folder.", entry->path().parent_path().string());
    if (name.starts_with("libcuda.so.") && entry.depth() == 0)
      hint = "Make the links to its libraries with `ldconfig -n` and the folder's name.";
  }
  return hint;
}

}  // namespace

DriverFolder::DriverFolder(const fs::path& folder, const std::string& flag)
    : named_(printable(flag + " " + folder.string())) {
  std::error_code error;
  if (!fs::is_directory(folder, error))
    throw InputError(fmt::format("{}: there is no such folder. Give the one that holds {}.", named_,
                                 library_name));
  folder_ = fs::canonical(folder);
  library_ = fs::canonical(folder / library_name, error).string();
  if (error)
    throw InputError(
        fmt::format("{}: it has no {}. {}", named_, library_name, printable(hint_for(folder))));
  if (folder_.string().find_first_of(":;$") != std::string::npos)
    throw InputError(named_ +
                     ": the loader cannot search a path with ':', ';' or '$'. Move the folder.");
  if (!fs::exists(folder / "libnvidia-ptxjitcompiler.so.1", error))
    warn(named_ + " has no libnvidia-ptxjitcompiler.so.1, so PTX is not compiled by this driver.");
}

Variables DriverFolder::variables() const {
  const char* const others = std::getenv("LD_LIBRARY_PATH");
  const bool alone = others == nullptr || *others == '\0';
  return {{"LD_LIBRARY_PATH", folder_.string() + (alone ? "" : std::string(":") + others)}};
}

void DriverFolder::confirm(Inventory& inventory) const {
  const auto& [path, version, cuda, kernel_module] = inventory.driver.value_or(DriverLibrary{});
  if (path.empty()) {
    throw InputError(
        fmt::format("{}: its {} cannot be loaded. It may be damaged, or for another processor; "
                    "`ldd` on it tells.",
                    named_, library_name));
  }
  if (path != library_) {
    throw InputError(
        fmt::format("{}: the worker loaded {} instead. Check that the folder's {} is whole and for "
                    "this processor, "
                    "and look for an RPATH in the worker, or LD_PRELOAD.",
                    named_, printable(path), library_name));
  }
  if (inventory.problem.empty()) return;
  inventory.problem = fmt::format(
      "{}: driver {}for CUDA {} was loaded, over {}, and does not start. It needs a data-centre "
      "GPU, "
      "and a kernel module that is no newer than itself and of a branch that it supports. CUDA "
      "says: {}",
      named_, version.empty() ? "" : version + " ", cuda.empty() ? "of no known version" : cuda,
      kernel_module.empty() ? "no kernel module" : "kernel module " + kernel_module,
      inventory.problem);
}

}  // namespace warpgauge
