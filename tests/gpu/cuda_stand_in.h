#pragma once

#include <string>
#include <vector>

#include "engine/core/shape.h"

// A stand-in for the CUDA runtime, cuBLAS and cuBLASLt on host memory. It does column-major
// arithmetic, and refuses what the real libraries refuse or crash on.
namespace matlens::test {

struct StandIn {
  // The machine that it pretends to be.
  bool hasDriver = true;
  int devices = 1;
  Index memory = Index{1} << 34;
  std::string failing;  ///< Routines whose names contain this fail.
  std::string fastest;  ///< Routines whose names contain this take a tenth of the time.

  // What happened.
  int device = 0;
  Index liveBytes = 0;
  Index liveHandles = 0;
  Index clearedBytes = 0;
  std::string lastRoutine;
  std::vector<std::string> refusals;
};

StandIn& standIn();

}  // namespace matlens::test
