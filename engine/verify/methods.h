#pragma once

#include "engine/verify/candidate.h"
#include "engine/verify/method.h"

namespace matlens {

inline constexpr std::string_view cutSumsDiagnosis =
    "sums that are cut toward zero, as where tensor cores build float32 from TF32 products";

/// The ways in which a candidate may have been computed, from its type, its claims and its values.
/// Each list has the simplest first.
class Methods {
 public:
  Methods(const Oracle& oracle, Candidate candidate);

  /// The operation as it was asked for.
  const Method& plain() const { return plain_; }
  /// `plain`, the liberties that hardware and frameworks take, and the declared arithmetic.
  std::vector<Method> legal() const;
  /// Narrower inputs and results, and stores that do not round to nearest.
  std::vector<Method> lowerPrecisions() const;
  /// `method`, but with running sums of a 16-bit type.
  static Method summingIn(DType type, Method method);

  /// The 16-bit type of the operands, however they are stored.
  std::optional<DType> narrowType() const { return narrowType_; }
  /// The 16-bit type in which the kernel means to sum.
  std::optional<DType> declaredSums() const;

 private:
  std::vector<Method> narrowedInputs(const Method& base, const Rounding& rounding) const;
  std::optional<Method> narrowedResult(Method method, DType type) const;
  void addEpilogues(const Method& base, std::vector<Method>& methods) const;

  const Oracle& oracle_;
  Candidate candidate_;
  std::optional<DType> narrowType_;
  Method plain_;
};

}  // namespace matlens
