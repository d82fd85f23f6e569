#include "engine/plan/dialect.h"

#include <fmt/format.h>

#include <algorithm>
#include "engine/plan/sizes.h"

namespace matlens {
namespace {

using enum DType;
constexpr TypeSet everyType{F32, F64, F16, BF16, C64, C128};

constexpr std::array<DialectRules, dialectNames.size()> table{{
    {.call = "numpy.matmul",
     .types = everyType,
     .mixing = Mixing::Promoted,
     .confirmedBy = "NumPy 2.5.4",
     .note = "NumPy itself has no bfloat16; with ml_dtypes its product is float32."},
    {.call = "torch.matmul", .types = everyType, .confirmedBy = "PyTorch 2.10.0"},
    {.call = "torch.bmm",
     .lowestRank = 3,
     .highestRank = 3,
     .batch = BatchRule::Identical,
     .types = everyType,
     .lenient = Dialect::Torch,
     .confirmedBy = "PyTorch 2.10.0"},
    {.call = "TensorFlow's BatchMatMulV2",
     .lowestRank = 2,
     .types = everyType,
     .confirmedBy = "TensorFlow 2.22.1",
     .note = "Its own flags are adjoints. On GPUs, TF32 is on by default."},
    {.call = "TensorFlow's BatchMatMul",
     .lowestRank = 2,
     .batch = BatchRule::Identical,
     .types = everyType,
     .lenient = Dialect::Tf,
     .confirmedBy = "TensorFlow 2.22.1",
     .note = "Its own flags are adjoints."},
    {.call = "TFLite's BATCH_MATMUL",
     .lowestRank = 2,
     .highestRank = 5,
     .types = {F32},
     .paddedRank = 5,
     .lenient = Dialect::Tf,
     .confirmedBy = "LiteRT 2.5.1",
     .note = "It also takes quantised integers, which Matlens does not compute."},
    {.call = "ONE's BatchMatMul",
     .lowestRank = 2,
     .highestRank = 4,
     .empty = EmptyRule::Refused,
     .types = {F32},
     .paddedRank = 5,
     .lenient = Dialect::Tflite,
     .confirmedBy = "onert 0.1.0",
     .note = "The runtime does not compare the summed axes, and returns numbers even if they "
             "differ. Matlens refuses those shapes."},
    {.call = "ONNX's MatMul",
     .types = {F32, F64, F16, BF16},
     .notOnCpu = {BF16},
     .confirmedBy = "ONNX Runtime 1.32.0"},
    {.call = "paddle.matmul",
     .highestRank = 9,
     .types = everyType,
     .notOnCpu = {F16, BF16},
     .mixing = Mixing::RealWithComplex,
     .confirmedBy = "PaddlePaddle 3.3.1 and 2.6.2",
     .note = "Version 2.6.2 refuses empty operands."},
    {.call = "Paddle's legacy matmul",
     .highestRank = 9,
     .batch = BatchRule::SameCount,
     .empty = EmptyRule::OnlyRowsAndColumns,
     .types = {F32, F64, F16},
     .notOnCpu = {F16},
     .lenient = Dialect::Paddle,
     .confirmedBy = "PaddlePaddle 2.6.2",
     .note = "It has alpha and head_number of its own. Where the heads do not divide B's columns, "
             "it leaves part of Out unwritten. Matlens refuses those shapes."},
}};

Result<void> checkOperand(const DialectRules& rules, const Operand& operand, Role role) {
  const char name = role == Role::A ? 'A' : 'B';
  if (operand.rank() < rules.lowestRank || operand.rank() > rules.highestRank) {
    return fail(ErrorCode::ShapeMismatch, "{} has rank {}, but {} needs rank {}.", name,
                operand.rank(), rules.call, describeRanks(rules));
  }
  Shape counted = operand.shape;
  if (rules.empty == EmptyRule::OnlyRowsAndColumns && operand.rank() > 1)
    counted.erase(counted.end() - ((role == Role::A) != operand.transpose ? 2 : 1));
  if (rules.empty == EmptyRule::Allowed || std::ranges::count(counted, 0) == 0) return {};
  return fail(ErrorCode::ShapeMismatch, "{} is empty, but {} takes no {} of size 0.", name,
              rules.call, rules.empty == EmptyRule::Refused ? "axis" : "batch or summed axis");
}

bool mixes(Mixing mixing, DType a, DType b) {
  if (a == b || mixing == Mixing::Promoted) return true;
  // Paddle can cast a real operand to the other's type, but cannot widen a complex one.
  return mixing == Mixing::RealWithComplex && isComplex(a) != isComplex(b) &&
         promote(a, b) == (isComplex(a) ? a : b);
}

}  // namespace

std::string TypeSet::names() const {
  std::vector<std::string_view> found;
  for (const DType type : allDTypes) {
    if (has(type)) found.push_back(traits(type).longName);
  }
  return fmt::format("{}", fmt::join(found, ", "));
}

const DialectRules& rulesOf(Dialect dialect) { return table[static_cast<size_t>(dialect)]; }

std::string describeRanks(const DialectRules& rules) {
  if (rules.highestRank == maxRank) return fmt::format("{} or more", rules.lowestRank);
  if (rules.highestRank == rules.lowestRank) return std::to_string(rules.lowestRank);
  return fmt::format("{} to {}", rules.lowestRank, rules.highestRank);
}

bool pairsByFlatIndex(const Problem& problem) {
  return rulesOf(problem.dialect).batch == BatchRule::SameCount && problem.a.rank() > 2 &&
         problem.b.rank() > 2 && batchOf(problem.a) != batchOf(problem.b);
}

Result<void> checkOperands(const Problem& problem) {
  const DialectRules& rules = rulesOf(problem.dialect);
  MATLENS_CHECK(inField("a", checkOperand(rules, problem.a, Role::A)));
  MATLENS_CHECK(inField("b", checkOperand(rules, problem.b, Role::B)));
  if (rules.batch != BatchRule::Identical || problem.a.rank() == problem.b.rank()) return {};
  return inField<void>("b", fail(ErrorCode::ShapeMismatch,
                                 "A has rank {} and B has rank {}, but {} needs equal ranks.",
                                 problem.a.rank(), problem.b.rank(), rules.call));
}

Result<void> checkTypes(const Problem& problem) {
  const DialectRules& rules = rulesOf(problem.dialect);
  const DType a = problem.a.dtype.value_or(problem.dtype);
  const DType b = problem.b.dtype.value_or(problem.dtype);
  if (!mixes(rules.mixing, a, b)) {
    return fail(ErrorCode::BadArgument, "A is {} and B is {}, but {} {}.", traits(a).longName,
                traits(b).longName, rules.call,
                rules.mixing == Mixing::Refused
                    ? "does not mix types"
                    : "only casts a real operand to a complex one that is as wide");
  }
  if (rules.types.has(problem.dtype)) return {};
  return fail(ErrorCode::BadArgument, "The type is {}, but {} takes only {}.",
              traits(problem.dtype).longName, rules.call, rules.types.names());
}

}  // namespace matlens
