#pragma once

#include "tests/gpu/cuda_stand_in.h"

// Shared by the two halves of the stand-in.
namespace matlens::test {

/// Whether the bytes lie within one allocation on the pretended device.
bool isOnDevice(const void* address, Index bytes);
/// Advances the clock that events read.
void spend(double seconds);

}  // namespace matlens::test
