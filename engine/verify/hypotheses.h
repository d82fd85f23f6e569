#pragma once

#include "engine/faults/faulty_product.h"
#include "engine/verify/survey.h"

namespace matlens {

/// How well a hypothesis explains the sampled elements, the best first.
enum class Fit {
  Exact,    ///< All of them, within rounding.
  Rough,    ///< All of them, but for a small part of the error: a lower precision as well.
  Partial,  ///< The wrong ones; elsewhere the fault is absent.
  None,
};

struct Explanation {
  Fit fit;
  Diagnosis diagnosis;
};

/// Tries every known fault on the surveyed elements, and those that have a number to be found: how
/// many terms, which item, what factor. The best fits come first, and the simplest among them.
std::vector<Explanation> testHypotheses(const Rule& rule, const Survey& survey,
                                        const Progress& progress);

}  // namespace matlens
