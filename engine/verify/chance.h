#pragma once

#include "engine/verify/replay.h"
#include "engine/verify/residuals.h"

// Whether a pattern in errors that are small enough to be rounding can be a coincidence.
namespace matlens {

/// How many bits of evidence bring chance below 10⁻⁹ when this many hypotheses were tried.
double bitsNeeded(double hypotheses);

/// -log₂ of the chance that one fixed hypothesis shrinks `before` to `after`. It is 0 unless nearly
/// all is explained. `balanced` says that the samples include those that a wrong guess would spoil,
/// so that even mending a last place counts.
double bitsOfEvidence(const Residuals& before, const Residuals& after, bool balanced);

/// What an order of summation does to each sample's bare sum.
std::vector<ReplayedSum> replayEach(const Rule& rule, const Samples& samples, SumOrder order,
                                    const Progress& progress);

/// Whether a hypothesis that leaves `after` of `before` beats chance, and also every mixture of a
/// bias and the errors of a legal order.
bool beatsRounding(const Rule& rule, const Samples& samples, const Residuals& before,
                   const Residuals& after, double hypotheses, bool balanced,
                   const Progress& progress);

}  // namespace matlens
