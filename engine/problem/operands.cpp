#include "engine/problem/operands.h"

namespace matlens {

Result<Tensor> loadOperand(const Problem& problem, Role role, int threads, Progress& progress) {
  const Operand& operand = problem.operand(role);
  progress.begin(fmt::format("{} {}", operand.file ? "Reading" : "Generating",
                             "ABC"[static_cast<size_t>(role)]));
  if (operand.file) return loadTensor(*operand.file, problem.typeOf(role), progress);

  MATLENS_TRY(Tensor tensor, Tensor::allocate(problem.typeOf(role), operand.shape));
  const Generator generator(problem, role);
  MATLENS_CHECK(forEachRange(tensor.size(), 4096, threads, progress, [&](Index begin, Index end) {
    std::vector<Value> values(end - begin);
    for (Index i = begin; i < end; ++i) values[i - begin] = generator.at(i);
    tensor.write(begin, values);
  }));
  return tensor;
}

Result<Operands> loadOperands(const Problem& problem, int threads, Progress& progress) {
  Operands operands;
  MATLENS_TRY(operands.a, inField("a", loadOperand(problem, Role::A, threads, progress)));
  MATLENS_TRY(operands.b, inField("b", loadOperand(problem, Role::B, threads, progress)));
  if (problem.readsAddend()) {
    MATLENS_TRY(operands.addend,
                inField("addend", loadOperand(problem, Role::Addend, threads, progress)));
  }
  return operands;
}

LazyOperand::LazyOperand(const Problem& problem, Role role)
    : dtype_(problem.typeOf(role)), generator_(problem, role) {
  if (const auto& file = problem.operand(role).file) file_ = std::make_shared<ElementReader>(*file);
}

Value LazyOperand::at(Index index) const {
  return roundTo(dtype_, file_ ? file_->at(index) : generator_.at(index));
}

FaultyProduct lazyProduct(const Problem& problem) {
  const auto operands = std::make_shared<std::array<std::optional<LazyOperand>, 3>>();
  return {operationOf(problem), [problem, operands](Role role, Index index) {
            std::optional<LazyOperand>& operand = (*operands)[static_cast<size_t>(role)];
            return (operand ? *operand : operand.emplace(problem, role)).at(index);
          }};
}

}  // namespace matlens
