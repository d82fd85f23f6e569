#include "engine/operations/rounding.h"

#include <cmath>

namespace matlens {
using enum Rounding::Mode;

double Rounding::apply(double value) const {
  double result = 0;
  if (mode == TiesToEven || mode == TiesAway || !std::isfinite(value)) {
    // The nudge is too small to move anything but a tie.
    result = precision.round(mode == TiesAway ? value * (1 + 0x1p-40) : value);
  } else {
    result = precision.truncate(value);
    if (result != value && !shrinks(value)) result += std::copysign(precision.ulp(value), value);
  }
  return flushes && std::abs(result) < smallestNormal() ? 0 : result;
}

}  // namespace matlens
