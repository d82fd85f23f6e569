#include "engine/verify/residuals.h"

#include <algorithm>
#include <numeric>

namespace matlens {

double dot(const Column& x, const Column& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

Column perpendicular(Column other, const Column& direction) {
  const double length = dot(direction, direction);
  const double along = length > 0 ? dot(other, direction) / length : 0;
  for (size_t i = 0; i < other.size(); ++i) other[i] -= along * direction[i];
  return other;
}

Residuals::Residuals(const Samples& samples, bool complex, bool coarse) : parts_(complex ? 2 : 1) {
  for (const Sample& sample : samples) {
    const Assessment& seen = sample.assessment;
    // Exact sums have no tolerance, and zeros no rounding, yet must not outweigh all others.
    units_.push_back(
        std::max({coarse ? seen.allowance : seen.tolerance,
                  (seen.tolerance > 0 ? 0x1p-60 : 0x1p-24) * sizeOf(sample.expected.value),
                  0x1p-60 * seen.error, std::numeric_limits<double>::min()}));
  }
  *this = of(samples);
}

Residuals Residuals::of(const Samples& retaken) const {
  Residuals other = *this;
  other.centres_ = column([&](size_t i) { return retaken[i].assessment.range.centre; });
  other.radii_ = column([&](size_t i) { return Value(1, 1) * retaken[i].assessment.range.radius; });
  other.product_ =
      column([&](size_t i) { return retaken[i].expected.value - retaken[i].expected.addend; });
  return other;
}

Column Residuals::column(const std::function<Value(size_t)>& value) const {
  Column values;
  values.reserve(units_.size() * parts_);
  for (size_t i = 0; i < units_.size(); ++i) {
    const Value own = value(i) / units_[i];
    values.push_back(own.real());
    if (parts_ == 2) values.push_back(own.imag());
  }
  return values;
}

Residuals Residuals::minus(const Column& errors, double times) const {
  Residuals rest = *this;
  for (size_t i = 0; i < errors.size(); ++i) rest.centres_[i] -= times * errors[i];
  return rest;
}

double Residuals::multipleOf(const Column& direction) const {
  // Newton's method on the ranges that are missed. The energy is convex, so halving a step that
  // overshoots is enough.
  struct Point {
    double multiple = 0, energy = 0, slope = 0, curvature = 0;
  };
  const auto at = [&](double multiple) {
    Point point{multiple};
    for (size_t i = 0; i < centres_.size(); ++i) {
      const double rest = centres_[i] - multiple * direction[i];
      const double gap = rest - std::clamp(rest, -radii_[i], radii_[i]);
      point.energy += gap * gap;
      point.slope += gap * direction[i];
      point.curvature += gap != 0 ? direction[i] * direction[i] : 0;
    }
    return point;
  };
  Point best = at(0);
  double damping = 1;
  for (int tries = 0; tries < 24 && best.curvature > 0; ++tries) {
    const Point next = at(best.multiple + damping * best.slope / best.curvature);
    const bool settled = std::abs(next.energy - best.energy) <= 1e-3 * best.energy;
    damping = next.energy < best.energy ? 1 : damping / 2;
    if (next.energy < best.energy) best = next;
    if (settled) break;
  }
  return best.multiple;
}

Residuals Residuals::unbiased(const Column& other) const {
  const Column across = perpendicular(other, product_);
  Residuals rest = unbiased();
  for (int round = 0; round < 3; ++round)
    rest = rest.minus(across, rest.multipleOf(across)).unbiased();
  return rest;
}

Column Residuals::gaps() const {
  Column gaps(centres_.size());
  for (size_t i = 0; i < gaps.size(); ++i)
    gaps[i] = centres_[i] - std::clamp(centres_[i], -radii_[i], radii_[i]);
  return gaps;
}

double Residuals::energy() const {
  const Column all = gaps();
  return dot(all, all);
}

}  // namespace matlens
