#include "engine/platform/module.h"

#include <dlfcn.h>

#include <filesystem>

#include "engine/platform/memory.h"

namespace matlens {
namespace {

std::string pathOf(const std::string& module) { return moduleFolder() + "/" + module + ".so"; }

}  // namespace

std::string moduleFolder() {
  static const std::string folder = [] {
    Dl_info library{};
    dladdr(&folder, &library);
    return std::filesystem::absolute(library.dli_fname).parent_path() / "matlens";
  }();
  return folder;
}

bool hasModule(const std::string& name) { return std::filesystem::exists(pathOf(name)); }

bool canLoadLibrary(const char* name) { return dlopen(name, RTLD_LAZY | RTLD_LOCAL) != nullptr; }

Result<const void*> loadModule(const std::string& name) {
  void* module = dlopen(pathOf(name).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "matlensModule") : nullptr;
  // The loader does not say why it failed to map a file, and a module takes a few megabytes.
  if (module == nullptr && availableMemory() < 1e7) throw std::bad_alloc();
  if (entry == nullptr) return fail(ErrorCode::Unavailable, "{}", dlerror());
  return reinterpret_cast<const void* (*)()>(entry)();
}

}  // namespace matlens
