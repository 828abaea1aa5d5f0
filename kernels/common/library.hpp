// A shared library that is opened at run time, since a machine may lack it.
#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <string>

namespace warpgauge {

class SharedLibrary {
 public:
  // The first of these that can be loaded. It stays loaded.
  SharedLibrary(std::initializer_list<std::string> paths) {
    for (const std::string& path : paths) {
      if (handle_ == nullptr) handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    }
  }

  explicit operator bool() const { return handle_ != nullptr; }

  // Null if the library, or the function, is missing.
  template <typename Function = void>
  Function* find(const char* name) const {
    return handle_ == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(handle_, name));
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace warpgauge
