#pragma once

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
  std::pair<double, double> reach(double result) const;

  double smallestNormal() const { return std::ldexp(1.0, precision.minExponent); }
  bool operator==(const Rounding& other) const {
    return name == other.name && mode == other.mode && flushes == other.flushes;
  }
};

inline constexpr Rounding toTf32{"TF32", {11, -126, 127}};

}  // namespace matlens
