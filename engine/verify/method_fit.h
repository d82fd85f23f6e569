#pragma once

#include "engine/verify/residuals.h"

namespace matlens {

/// How well a method reproduces some samples.
struct MethodFit {
  Method method;
  Samples samples;  ///< Taken again under it.
  Index misses = 0;
  double misfit = 0;  ///< What it leaves of their errors, apart from a bias.
};

/// As many of these samples as trying many methods can afford, with the rest of each list dropped.
Samples forFitting(const Rule& rule, const Samples& suspects, const Samples& others);

/// Those methods that mend at least three quarters of the samples that are wrong under `rule`, net
/// of those that they spoil. With `wholly`, one that may hold partly must hold everywhere.
std::vector<MethodFit> fitMethods(const Rule& rule, std::span<const Method> methods,
                                  const Samples& samples, const Progress& progress,
                                  bool wholly = false);

/// The first of them, unless a later one is clearly better. Nothing if `rule` does as well.
std::optional<MethodFit> bestFit(const Rule& rule, const Samples& samples,
                                 std::vector<MethodFit> fits);

/// What `rule` itself leaves of the samples' errors, apart from a bias.
double misfitOf(const Rule& rule, const Samples& samples);

}  // namespace matlens
