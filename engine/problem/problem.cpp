#include "engine/problem/problem.h"

#include <algorithm>
#include <utility>

namespace matlens {
namespace {

/// Gives a vector a second axis of size 1, before or after its own.
void addAxis(Operand& vector, Index at) {
  vector.shape.insert(vector.shape.begin() + at, 1);
  if (!vector.axisNames.empty()) vector.axisNames.emplace(vector.axisNames.begin() + at);
  if (!vector.symbols.empty()) vector.symbols.emplace(vector.symbols.begin() + at);
  vector.transpose = false;
}

/// The batch axes of `leading`, then the last two axes of `own`.
template <class List>
List withBatchOf(List leading, const List& own) {
  std::copy(own.end() - 2, own.end(), leading.end() - 2);
  return leading;
}

std::vector<std::string> namesOf(const Operand& operand) {
  return operand.axisNames.empty() ? std::vector<std::string>(operand.shape.size())
                                   : operand.axisNames;
}

Index batchCount(const Operand& operand) {
  return elementCount({operand.shape.begin(), operand.shape.end() - 2});
}

}  // namespace

SymbolicShape Operand::sizes() const {
  if (!symbols.empty()) return symbols;
  SymbolicShape known;
  for (const Index size : shape) known.push_back(SymbolicSize::known(size));
  return known;
}

DType Problem::typeOf(Role role) const {
  const DType own = operand(role).dtype.value_or(dtype);
  return isComplex(own) == isComplex(dtype) ? own : dtype;
}

TensorTypes Problem::types() const {
  return {dtype, typeOf(Role::A), typeOf(Role::B), readsAddend() ? typeOf(Role::Addend) : dtype,
          outDtype.value_or(dtype)};
}

bool Problem::hasUnknowns() const { return !std::ranges::all_of(names, &NamedSize::bound); }

Problem asNumpy(Problem problem) {
  if (std::exchange(problem.dialect, Dialect::Numpy) != Dialect::PaddleV1) return problem;
  Operand& a = problem.a;
  Operand& b = problem.b;
  // A flag turns a vector, and then the axis that it gained stays unless that has size 1.
  if (a.rank() == 1 && a.transpose && a.shape[0] != 1) addAxis(a, 1);
  if (b.rank() == 1 && b.transpose && b.shape[0] != 1) addAxis(b, 0);

  if (a.rank() > 2 && b.rank() > 2 && batchCount(a) == batchCount(b)) {
    b.axisNames = withBatchOf(namesOf(a), namesOf(b));
    if (problem.hasUnknowns()) b.symbols = withBatchOf(a.sizes(), b.sizes());
    b.shape = withBatchOf(a.shape, b.shape);
  }
  return problem;
}

Problem inWorkingType(Problem problem) {
  problem.dtype = problem.types().working();
  problem.a.dtype = problem.b.dtype = problem.outDtype = std::nullopt;
  if (problem.addend) problem.addend->dtype.reset();
  return problem;
}

Result<void> checkOneType(const Problem& problem) {
  if (!problem.statesType || problem.types().areAlike()) return {};
  return fail(ErrorCode::BadArgument,
              "A kernel or a sweep takes one type for all tensors, not {}. Use --dtype.",
              describeTypes(problem.types()));
}

Matmul operationOf(const Problem& problem) {
  const Problem plain = asNumpy(problem);
  const auto factor = [](const Operand& operand) {
    return Matmul::Factor{operand.shape, operand.transpose, operand.conjugate};
  };
  return {.a = factor(plain.a),
          .b = factor(plain.b),
          .heads = plain.heads,
          .kvHeads = plain.kvHeads.value_or(plain.heads),
          .split = plain.split,
          .epilogue = {plain.alpha, plain.beta,
                       plain.addend ? std::optional(plain.addend->shape) : std::nullopt},
          .dtype = plain.dtype};
}

}  // namespace matlens
