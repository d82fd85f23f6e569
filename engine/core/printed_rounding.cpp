#include "engine/core/printed_rounding.h"

#include <algorithm>
#include <cmath>

namespace matlens {

double PrintedRounding::errorAt(Value printed) const {
  const auto errorOf = [&](double part) {
    if (isExact() || !std::isfinite(part)) return 0.0;
    // The text shows either a fixed number of decimals or one of significant digits.
    return std::max(step,
                    std::pow(10.0, std::floor(std::log10(std::abs(part))) + 1 - significant)) /
           2;
  };
  return printed.imag() == 0 ? errorOf(printed.real())
                             : std::hypot(errorOf(printed.real()), errorOf(printed.imag()));
}

}  // namespace matlens
