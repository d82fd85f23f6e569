#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/core/shape.h"

namespace matlens {

enum class Grade {
  Pass,       ///< Rounding in the stated precision explains every element.
  Imprecise,  ///< Only a lower precision does.
  Fail,       ///< Nothing does.
};
inline constexpr std::array<std::string_view, 3> gradeNames{"pass", "imprecise", "fail"};
inline std::string_view nameOf(Grade grade) { return gradeNames[static_cast<size_t>(grade)]; }

/// An error's share of its allowance in one byte, on a logarithmic scale and rounded up. 0 is an
/// exact element, `limitLevel` is all that rounding allows, and higher levels are wrong. An
/// octave has 16 levels up to the limit, and 2 beyond it.
using ErrorLevel = std::uint8_t;
inline constexpr int limitLevel = 192;

inline ErrorLevel levelOf(double share) {
  if (share == 0) return 0;
  // The bits of a positive double are a piecewise linear logarithm of it.
  const auto above = std::bit_cast<std::int64_t>(share) - std::bit_cast<std::int64_t>(1.0);
  const std::int64_t steps = ((above - 1) >> (above > 0 ? 51 : 48)) + 1;
  return static_cast<ErrorLevel>(std::clamp<std::int64_t>(limitLevel + steps, 1, 255));
}

/// The largest share that has this level. Level 255 has no upper end.
inline double shareOf(int level) {
  const std::int64_t step = std::int64_t{1} << (level > limitLevel ? 51 : 48);
  return level == 0 ? 0
                    : std::bit_cast<double>(std::bit_cast<std::int64_t>(1.0) +
                                            (level - limitLevel) * step);
}

/// The largest of some measure, and the first element at which it occurs.
struct Extreme {
  double value = 0;
  Index element = -1;  ///< A flat index into Out; -1 while the measure is 0 everywhere.

  void include(double other, Index at) {
    if (other > value || (other == value && at < element)) *this = {other, at};
  }
};

/// A box within Out: a half-open range for each axis.
using Box = std::vector<std::pair<Index, Index>>;

struct Diagnosis {
  std::string id;
  std::string message;
};

struct Verdict {
  Grade grade = Grade::Pass;
  std::string message;
  std::vector<Diagnosis> diagnoses;     ///< Likeliest first.
  std::vector<std::string> blindSpots;  ///< Kinds of fault that this data could not expose.
  Box region;                           ///< Holds every wrong element. Empty if there is none.

  Index elements = 0;
  Index beyond = 0;      ///< Elements whose error is more than rounding allows.
  Index overflowed = 0;  ///< Elements that are not finite because a sum or its result overflows.
  Extreme absolute, relative, ulps, share;
  std::array<Index, 256> histogram{};  ///< Elements by ErrorLevel.
};

}  // namespace matlens
