#pragma once

#include <string>

#include "engine/core/error.h"

/// Marks the one function that a module exports. It returns a pointer to the module's table.
#define MATLENS_MODULE_ENTRY \
  extern "C" __attribute__((visibility("default"))) const void* matlensModule()

namespace matlens {

/// Loads `matlens/<name>.so` from beside the engine library, for good, and returns its table.
/// Modules keep wide instructions out of baseline code, and CUDA out of start-up.
Result<const void*> loadModule(const std::string& name);

bool hasModule(const std::string& name);

/// Where the modules and the kernel hosts are: `matlens/` beside the engine library.
std::string moduleFolder();

/// Whether a library of the system, such as a driver, loads.
bool canLoadLibrary(const char* name);

}  // namespace matlens
