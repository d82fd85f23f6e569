#include "engine/operations/rounding.h"

#include <bit>
#include <cmath>

namespace matlens {
namespace {

using enum Rounding::Mode;

bool shrinks(Rounding::Mode mode, double value) {
  return mode == TowardZero || (mode == Down && value > 0) || (mode == Up && value < 0);
}

}  // namespace

double Rounding::apply(double value) const {
  double result = 0;
  if (mode == TiesToEven || mode == TiesAway || !std::isfinite(value)) {
    // The nudge is too small to move anything but a tie.
    result = precision.round(mode == TiesAway ? value * (1 + 0x1p-40) : value);
  } else {
    result = precision.truncate(value);
    if (result != value && !shrinks(mode, value))
      result += std::copysign(precision.ulp(value), value);
  }
  return flushes && std::abs(result) < smallestNormal() ? 0 : result;
}

std::pair<double, double> Rounding::reach(double result) const {
  if (result == 0 && flushes) return {smallestNormal(), smallestNormal()};
  const double outward = precision.ulp(result);
  // The numbers just inside a power of two lie closer together.
  const double inward =
      result == 0 ? outward
                  : precision.ulp(std::bit_cast<double>(std::bit_cast<std::uint64_t>(result) - 1));
  const double below = result > 0 ? inward : outward;
  const double above = result > 0 ? outward : inward;
  if (mode == TiesToEven || mode == TiesAway) return {below / 2, above / 2};
  // Those below move up to it if they are positive and grow, or negative and shrink.
  const double side = result == 0 ? 1 : 0;
  const auto rises = [&](double value) { return shrinks(mode, value) == (value < 0); };
  return {rises(result - side) ? below : 0, rises(result + side) ? 0 : above};
}

}  // namespace matlens
