#pragma once

#include <string>

namespace limn::system {

/// Loads a module that the build made with limn_module, and returns the address of its entry point. Throws
/// std::runtime_error, which names the `library` that the module wraps, if it cannot.
void* module_entry(const std::string& module, const char* entry, const char* library);

/// The same as a function: load_module<decltype(limn_open_ocio)>("limn_ocio", "limn_open_ocio", "OpenColorIO").
template <class Function>
Function* load_module(const std::string& module, const char* entry, const char* library) {
  return reinterpret_cast<Function*>(module_entry(module, entry, library));
}

}  // namespace limn::system
