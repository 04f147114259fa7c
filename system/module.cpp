#include "system/module.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

namespace limn::system {

void* module_entry(const std::string& module, const char* entry, const char* library) {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path() / LIMN_MODULES_FROM_BIN;
  void* handle = dlopen((folder / (module + ".so")).lexically_normal().c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = handle != nullptr ? dlsym(handle, entry) : nullptr;
  if (address != nullptr) return address;
  throw std::runtime_error(
      fmt::format("this needs limn's {} module, which is missing or out of memory: {}", library, dlerror()));
}

}  // namespace limn::system
