#pragma once

#include <bitset>
#include <functional>
#include <span>

#include "engine/problem/problem.h"
#include "engine/problem/problem_text.h"
#include "engine/sweep/kernel_choice.h"

namespace matlens {

/// What a case may ask of a kernel beyond the product of two plain matrices.
enum class Feature {
  Batches,
  Broadcasts,
  Vectors,
  Empty,
  Transposes,
  Layouts,
  Special,
  Large,
  Heads,
  Scaling,
  Gradients,
  Huge
};
inline constexpr std::array<std::string_view, 12> featureNames{
    "batches", "broadcasts", "vectors", "empty",   "transposes", "layouts",
    "special", "large",      "heads",   "scaling", "gradients",  "huge"};

struct Features : std::bitset<featureNames.size()> {
  Features() = default;
  Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) put(feature, true);
  }
  bool has(Feature feature) const { return test(static_cast<size_t>(feature)); }
  void put(Feature feature, bool value) { set(static_cast<size_t>(feature), value); }
};

enum class Op { None, Transpose, Adjoint };

/// One problem of a sweep, in terms that can be changed one at a time while the shapes still fit.
struct Case {
  struct Side {
    Shape batch;
    Op op = Op::None;
    bool vector = false;  ///< Then it has no batch and no op, and its M or N is 1.

    bool operator==(const Side&) const = default;
  };

  Index m = 1, k = 1, n = 1;  ///< Of one head.
  Side a, b;
  Fill fill = Fill::Normal;
  KernelLayout layout = KernelLayout::RowMajor;
  Index heads = 1, kvHeads = 1;
  Split split = Split::Rows;
  std::string alpha, beta;
  /// For each of the last axes of Out, whether C has its size or else 1.
  std::optional<std::vector<bool>> addend;
  bool gradients = false;
  DType dtype = DType::F32;
  std::uint64_t seed = 0;
  std::string_view kind;  ///< The group that it is listed under: "tile edges".

  Shape shapeA() const;
  Shape shapeB() const;
  /// The batch axes of Out.
  Shape batch() const;
  /// Multiplications, counting at least one for each element of Out.
  double work() const;
  Features features() const;
  /// "[2, 9] × [9, 3], f16, A transposed"
  std::string describe() const;

  bool operator==(const Case&) const = default;
};

/// Which cases a sweep may use, also while it shrinks one.
struct Scope {
  Features features;
  std::vector<DType> types{DType::F32};
  std::array<Index, 3> multiples{1, 1, 1};  ///< Of M, K and N.
  std::string dialect, arithmetic;
  bool foreign = false;

  /// The case as a problem, or nothing if it is outside this scope.
  std::optional<ProblemText> admit(const Case& sample) const;
};

/// A problem with generated data, as a case.
Result<Case> caseOf(const ProblemText& text);

// What a sweep does with cases: in case_list.cpp, shrink.cpp and pattern.cpp.

/// Up to `count` cases within a scope: those chosen for known kinds of fault, and random ones for
/// the rest. The list depends on the arguments alone. Large cases come last.
std::vector<Case> listCases(const Scope& scope, Index count, std::uint64_t seed);

/// Drops options and axes and lowers sizes for as long as `stillFails`, which is asked about each
/// case at most once, and only about cases within the scope. The effort is bounded.
Result<Case> shrink(Case failing, const Scope& scope,
                    const std::function<Result<bool>(const Case&)>& stillFails);

/// What sets the failing cases apart from the passing ones, as a sentence, or nothing if no short
/// one does: "In every failing case K is not a multiple of 8. That holds for no passing case."
std::string describePattern(std::span<const Case> failing, std::span<const Case> passing);

}  // namespace matlens
