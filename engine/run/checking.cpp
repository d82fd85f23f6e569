#include "engine/run/checking.h"

#include "engine/operations/product/product_oracle.h"

namespace matlens {

Candidate foreignOutput(const Problem& problem, const Tensor& output) {
  return {output,
          {.foreign = true,
           .intended = problem.intended,
           .statedType = problem.statesType ? std::optional(problem.types().out) : std::nullopt}};
}

DType typeToRead(const Problem& problem, const TensorFile& file) {
  const DType stored = file.dtype.value_or(DType::F64);
  // Digits are read at full width: they do not say what type they were.
  return file.encoding == Encoding::Text ? promote(stored, DType::F64)
                                         : problem.outDtype.value_or(stored);
}

Result<Candidate> readOutput(const Problem& problem, const TensorFile& file, const Shape& shape,
                             Progress& progress) {
  progress.begin("Reading the output to check");
  MATLENS_TRY(const Tensor output, loadTensor(file, typeToRead(problem, file), progress));
  Candidate candidate = foreignOutput(problem, output);
  if (file.encoding != Encoding::Text) return candidate;
  candidate.claims.textType = problem.types().out;
  // A table has only rows and columns, so it stands for any Out with those rows.
  if (file.shape.size() <= 2 && output.size() == elementCount(shape) &&
      (shape.size() < 2 || (!file.shape.empty() && file.shape.back() == shape.back())))
    candidate.output = output.reshaped(shape);
  return candidate;
}

Result<Verdict> verifyProduct(const Matmul& matmul, const Operands& operands,
                              const Candidate& candidate, int threads, Progress& progress) {
  MATLENS_TRY(const auto verdicts, verify(std::make_shared<ProductOracle>(matmul, operands),
                                          {&candidate, 1}, threads, progress));
  return verdicts[0];
}

}  // namespace matlens
