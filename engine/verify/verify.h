#pragma once

#include <memory>

#include "engine/verify/rule.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// An output to be judged. It has the shape of Out.
struct Candidate {
  Tensor output;
  Arithmetic arithmetic;
};

/// What drawing the errors needs, beyond the outputs.
struct ErrorMaps {
  Tensor reference;  ///< Rounded to the type of the sums; `Inspector` gives it in full.
  std::vector<std::shared_ptr<std::byte>> levels;  ///< Per candidate, an ErrorLevel per element.

  static double bytes(DType type, Index elements, Index candidates);
  const ErrorLevel* levelsOf(size_t candidate) const {
    return reinterpret_cast<const ErrorLevel*>(levels[candidate].get());
  }
};

/// Judges every element of every candidate, in one pass that never stores the wide reference.
/// Fills `maps` if it is given.
Result<std::vector<Verdict>> verify(const Reference& reference,
                                    std::span<const Candidate> candidates, int threads,
                                    Progress& progress, ErrorMaps* maps = nullptr);

struct Inspection {
  Value output;
  Value reference;
  Value difference;
  double ulps = 0;
  Assessment assessment;
};

/// Works out one element in full, on demand.
class Inspector {
 public:
  explicit Inspector(Reference reference);

  Inspection inspect(const Candidate& candidate, Index element) const;

 private:
  Reference reference_;
  bool integerData_;
};

}  // namespace matlens
