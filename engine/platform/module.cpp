#include "engine/platform/module.h"

#include <dlfcn.h>

#include <filesystem>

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
  if (entry == nullptr) return fail(ErrorCode::Unavailable, "{}", dlerror());
  return reinterpret_cast<const void* (*)()>(entry)();
}

}  // namespace matlens
