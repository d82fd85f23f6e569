#pragma once

#include <initializer_list>

#include "engine/problem/problem.h"

namespace matlens {

enum class BatchRule {
  Broadcast,  ///< Aligned from the right, and size 1 stretches.
  Identical,
  SameCount,  ///< Paired by flat index, unless one operand has no batch axis.
};

enum class EmptyRule { Allowed, OnlyRowsAndColumns, Refused };

/// What happens to operands of different types.
enum class Mixing { Refused, Promoted, RealWithComplex };

class TypeSet {
 public:
  constexpr TypeSet() = default;
  constexpr TypeSet(std::initializer_list<DType> types) {
    for (const DType type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }
  constexpr bool has(DType type) const { return (bits_ >> static_cast<unsigned>(type) & 1) != 0; }
  /// "float32, float64"
  std::string names() const;

 private:
  unsigned bits_ = 0;
};

struct DialectRules {
  std::string_view call;  ///< "torch.bmm"
  Index lowestRank = 1, highestRank = maxRank;
  BatchRule batch = BatchRule::Broadcast;
  EmptyRule empty = EmptyRule::Allowed;
  TypeSet types;
  TypeSet notOnCpu;  ///< Those of `types` for which the CPU build has no kernel.
  Mixing mixing = Mixing::Refused;
  Index paddedRank = 0;              ///< The kernel pads both shapes with ones to this rank.
  Dialect lenient = Dialect::Numpy;  ///< The nearest operator that takes more.
  std::string_view confirmedBy;      ///< The versions whose answers the tests replay.
  std::string_view note;
};

const DialectRules& rulesOf(Dialect dialect);
inline std::string_view nameOf(Dialect dialect) {
  return dialectNames[static_cast<size_t>(dialect)];
}

/// "2 to 5", "2 or more", "3"
std::string describeRanks(const DialectRules& rules);

/// Whether the dialect pairs two batches of different shapes item by item.
bool pairsByFlatIndex(const Problem& problem);

/// Refuses ranks and empty axes that the problem's dialect does not take.
Result<void> checkOperands(const Problem& problem);
/// Refuses a type, or a pair of types, that it does not take.
Result<void> checkTypes(const Problem& problem);

}  // namespace matlens
