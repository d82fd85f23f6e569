#pragma once

#include "engine/verify/samples.h"

namespace matlens {

/// One number for each real part of each sample.
using Column = std::vector<double>;

double dot(const Column& x, const Column& y);

/// What is left of some samples' errors. Each is known only to lie in a range, since the output was
/// rounded, and is measured in units of its own tolerance.
class Residuals {
 public:
  /// With `coarse`, the unit includes the output's rounding, as suits errors far beyond it.
  Residuals(const Samples& samples, bool complex, bool coarse = false);

  /// Those of the same elements under another rule, in the same units.
  Residuals of(const Samples& retaken) const;
  /// A value for each sample, in these units.
  Column column(const std::function<Value(size_t sample)>& value) const;

  Residuals minus(const Column& errors, double times = 1) const;
  /// The multiple of `direction` that leaves the least.
  double multipleOf(const Column& direction) const;
  /// Without what is proportional to the product, as the bias of truncation is.
  Residuals unbiased() const { return minus(product_, multipleOf(product_)); }
  /// Nor what follows `other`.
  Residuals unbiased(const Column& other) const;

  /// The least that each error can be, with its sign.
  Column gaps() const;
  double energy() const;
  const Column& centres() const { return centres_; }
  const Column& radii() const { return radii_; }
  /// alpha times each sum.
  const Column& product() const { return product_; }

 private:
  size_t parts_;
  std::vector<double> units_;  ///< For each sample.
  Column centres_, radii_, product_;
};

/// `other` without its part along `direction`.
Column perpendicular(Column other, const Column& direction);

}  // namespace matlens
