#pragma once

#include "engine/verify/rule.h"

// Sums worked again as kernels work them, beside the true sum.
namespace matlens {

struct SumOrder {
  enum class Step {
    Fused,    ///< Each product is added exactly, and the sum rounded.
    Plain,    ///< The product is rounded first.
    CutTerm,  ///< The product is cut to the sum's last place, as on NVIDIA's tensor cores.
    CutSum,   ///< The sum is cut toward zero.
  };
  Step step = Step::Fused;
  Index lanes = 1;  ///< Term k goes to running sum k % lanes.
  bool reversed = false;

  bool cuts() const { return step == Step::CutTerm || step == Step::CutSum; }
  bool operator==(const SumOrder&) const = default;
};

/// What one order does to an element's bare sum.
struct ReplayedSum {
  Value error;
  double noise = 0;  ///< The standard deviation of `error`, if its steps were independent.
  /// The part of the error that points one way, as on repetitive data. Every block of a split sum
  /// drifts as a prefix of that length does, so the worst prefix stands for all block lengths.
  double drift = 0;
  double walk = 0;  ///< Σ over the lanes of √terms times the largest partial sum.
};

/// The orders that a rule's method covers, the most error-prone first.
std::vector<SumOrder> legalOrders(const Rule& rule);

/// One for each element of the tile, row by row, in the rule's type of sums.
std::vector<ReplayedSum> replay(const Rule& rule, const Tile& tile, SumOrder order,
                                const Progress& progress);

}  // namespace matlens
