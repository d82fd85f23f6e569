#pragma once

#include "engine/backends/cublas/calls.h"

namespace matlens::cublas {

/// The calls as a C++ function that compiles against cuBLAS 12 or later, with every argument named.
std::string listCalls(const CallPlan& plan, size_t strategy = 0);

/// "__half"
std::string_view elementName(DType type);

}  // namespace matlens::cublas
