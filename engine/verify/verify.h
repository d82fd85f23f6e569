#pragma once

#include <memory>

#include "engine/verify/candidate.h"
#include "engine/verify/rule.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// What drawing the errors needs, beyond the outputs.
struct ErrorMaps {
  Tensor reference;  ///< Rounded to the type of the sums; `inspect` gives it in full.
  std::vector<std::shared_ptr<std::byte>> levels;  ///< Per candidate, an ErrorLevel per element.
  std::vector<Rule> rules;                         ///< What each candidate was judged by.

  static double bytes(DType type, Index elements, Index candidates);
  const ErrorLevel* levelsOf(size_t candidate) const {
    return reinterpret_cast<const ErrorLevel*>(levels[candidate].get());
  }
};

/// Judges every element of every candidate, without ever storing the wide reference, and names the
/// faults. Fills `maps` if it is given.
Result<std::vector<Verdict>> verify(const std::shared_ptr<const Oracle>& oracle,
                                    std::span<const Candidate> candidates, int threads,
                                    Progress& progress, ErrorMaps* maps = nullptr);

/// The same elements in another shape, or NaN if their number differs.
Result<Tensor> inShape(const Tensor& output, const Shape& shape);

struct Inspection {
  Value output;
  Value reference;
  Value difference;
  double ulps = 0;
  Assessment assessment;
};

/// Works out one element in full.
Inspection inspect(const Rule& rule, const Tensor& output, Index element);

}  // namespace matlens
