#include "engine/platform/module.h"

#include <dlfcn.h>

#include <filesystem>

namespace matlens {

Result<const void*> loadModule(const std::string& name) {
  static const std::filesystem::path folder = [] {
    Dl_info library{};
    dladdr(&folder, &library);
    return std::filesystem::absolute(library.dli_fname).parent_path() / "matlens";
  }();
  void* module = dlopen((folder / (name + ".so")).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "matlensModule") : nullptr;
  if (entry == nullptr) return fail(ErrorCode::Unavailable, "{}", dlerror());
  return reinterpret_cast<const void* (*)()>(entry)();
}

}  // namespace matlens
