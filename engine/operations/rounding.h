#pragma once

#include <bit>

#include "engine/core/dtype.h"

namespace matlens {

/// A way to cut numbers down to a precision.
struct Rounding {
  enum class Mode { TiesToEven, TiesAway, TowardZero, AwayFromZero, Down, Up };

  std::string_view name;
  Precision precision;
  Mode mode = Mode::TiesToEven;
  bool flushes = false;  ///< Subnormal results become zero.

  static Rounding to(DType type) { return {traits(type).longName, traits(type).precision}; }
  Rounding with(Mode other) const { return {name, precision, other, flushes}; }
  Rounding flushing() const { return {name, precision, mode, true}; }

  double apply(double value) const;
  Value apply(Value value) const { return {apply(value.real()), apply(value.imag())}; }

  /// How far below and above one of its results lie the numbers that give it.
  std::pair<double, double> reach(double result) const {
    if (result == 0 && flushes) return {smallestNormal(), smallestNormal()};
    double below = precision.ulp(result), above = below;
    // The numbers just inside a power of two lie closer together.
    if (std::bit_cast<std::uint64_t>(result) << 12 == 0 && std::abs(result) > smallestNormal())
      (result > 0 ? below : above) /= 2;
    if (mode == Mode::TiesToEven || mode == Mode::TiesAway) return {below / 2, above / 2};
    // Those below move up to it if they are positive and grow, or negative and shrink.
    const double side = result == 0 ? 1 : 0;
    const auto rises = [&](double value) { return shrinks(value) == (value < 0); };
    return {rises(result - side) ? below : 0, rises(result + side) ? 0 : above};
  }
  /// Whether this number moves toward zero, however near the other neighbour is.
  bool shrinks(double value) const {
    return mode == Mode::TowardZero || (mode == Mode::Down && value > 0) ||
           (mode == Mode::Up && value < 0);
  }

  double smallestNormal() const {
    return std::bit_cast<double>(static_cast<std::uint64_t>(precision.minExponent + 1023) << 52);
  }
  bool operator==(const Rounding& other) const {
    return name == other.name && mode == other.mode && flushes == other.flushes;
  }
};

inline constexpr Rounding toTf32{"TF32", {11, -126, 127}};

}  // namespace matlens
