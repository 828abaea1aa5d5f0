#include "worker/driver/driver_library.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "common/library.hpp"
#include "launch/code_targets.hpp"

namespace warpgauge {

void* driver_function(const char* name) {
  static const SharedLibrary library{"libcuda.so.1"};
  return library.find(name);
}

DriverLibrary driver_library() {
  void* const get_version = driver_function("cuDriverGetVersion");
  Dl_info place{};
  if (get_version == nullptr || dladdr(get_version, &place) == 0) return {};
  const std::filesystem::path file = std::filesystem::weakly_canonical(place.dli_fname);
  DriverLibrary library{file.string()};
  // NVML knows only the kernel module, and the library has no call for its full version.
  const std::string name = file.filename().string();
  constexpr std::string_view stem = "libcuda.so.";
  if (name.starts_with(stem) && name.find('.', stem.size()) == stem.size() + 3)
    library.version = name.substr(stem.size());
  if (int level = 0; reinterpret_cast<int (*)(int*)>(get_version)(&level) == 0)
    library.cuda = cuda_version_name(level);
  return library;
}

}  // namespace warpgauge
