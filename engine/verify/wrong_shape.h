#pragma once

#include "engine/operations/oracle.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// Turns the verdict on an output that has the shape `given`, and was judged in Out's shape if it
/// has as many elements, into a `fail` that says what the shape looks like.
void failForShape(const Oracle& oracle, const Shape& given, Verdict& verdict);

}  // namespace matlens
