#include "engine/api/check.h"

#include "engine/io/nested_list.h"
#include "engine/plan/parse_problem.h"
#include "engine/report/table.h"
#include "engine/run/checking.h"
#include "engine/run/run_job.h"

namespace matlens {
namespace {

Result<Tensor> borrow(const StridedBuffer& buffer) {
  const auto& [dtype, data, shape, strides] = buffer;
  if (std::ranges::any_of(shape, [](Index size) { return size < 0; }))
    return fail(ErrorCode::BadArgument, "The shape {} has a negative size.", formatShape(shape));
  MATLENS_CHECK(checkLimits(shape));
  if (!strides.empty() && strides.size() != shape.size()) {
    return fail(ErrorCode::BadArgument, "The shape {} needs one stride for each axis, not {}.",
                formatShape(shape), formatShape(strides));
  }
  if (data == nullptr && elementCount(shape) > 0)
    return fail(ErrorCode::BadArgument, "The address of the {} elements is null.",
                formatShape(shape));
  return Tensor::borrow(dtype, shape, strides.empty() ? rowMajorStrides(shape) : strides, data);
}

/// As the command line would have it, so that both have the same rules and the same messages.
ProblemText textOf(const StridedBuffer& a, const StridedBuffer& b, const StridedBuffer& out,
                   const CheckOptions& options) {
  const auto typeOf = [](const StridedBuffer& buffer) {
    return std::string(traits(buffer.dtype).name);
  };
  const auto& addend = options.addend;
  return {
      .a = formatShape(a.shape),
      .b = formatShape(b.shape),
      .addend = addend ? formatShape(addend->shape) : "",
      .heads = std::to_string(options.heads),
      .kvHeads = std::to_string(options.kvHeads.value_or(options.heads)),
      .split = options.split ? std::string(splitNames[static_cast<size_t>(*options.split)]) : "",
      .alpha = exactText(options.alpha, DType::C128),
      .beta = exactText(options.beta, DType::C128),
      .dtypeA = typeOf(a),
      .dtypeB = typeOf(b),
      .dtypeAddend = addend ? typeOf(*addend) : "",
      .outDtype = typeOf(out),
      .transposeA = options.transposeA,
      .transposeB = options.transposeB,
      .adjointA = options.adjointA,
      .adjointB = options.adjointB,
      .arithmetic = std::string(intendedNames[static_cast<size_t>(options.arithmetic)])};
}

}  // namespace

Result<Verdict> checkProduct(const StridedBuffer& a, const StridedBuffer& b,
                             const StridedBuffer& out, const CheckOptions& options) {
  Operands operands;
  MATLENS_TRY(operands.a, inField("a", borrow(a)));
  MATLENS_TRY(operands.b, inField("b", borrow(b)));
  if (options.addend && options.beta != 0.0) {
    MATLENS_TRY(operands.addend, inField("addend", borrow(*options.addend)));
  }
  MATLENS_TRY(const Tensor output, inField("out", borrow(out)));
  MATLENS_TRY(const Problem problem, parseProblem(textOf(a, b, out, options)));
  Progress progress;
  MATLENS_TRY(const Job job,
              planJob(problem, {.threads = std::clamp(options.threads, 0, maxThreads)}, progress));
  return verifyProduct(job.operation, operands, foreignOutput(problem, output), job.options.threads,
                       progress);
}

std::string describeFailure(const Result<Verdict>& verdict) {
  if (!verdict) return verdict.error().message;
  return verdict->grade == Grade::Pass ? "" : describeVerdict(*verdict);
}

}  // namespace matlens
