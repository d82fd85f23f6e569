#include "engine/backends/kernel_call.h"

#include <fmt/format.h>

#include "engine/core/assert.h"
#include "engine/core/text.h"
#include "engine/platform/processor.h"

namespace matlens {

KernelCall KernelCall::of(const Job& job) {
  const auto& [a, b, addend] = job.operands;
  MATLENS_ASSERT(job.types().areAlike() && job.plan.product.isWellFormed());
  MATLENS_ASSERT(a.isContiguous() && b.isContiguous() && addend.isContiguous() &&
                 job.out.isContiguous());
  const Epilogue& epilogue = job.operation.epilogue;
  return {
      job.operation.dtype, a.data(), b.data(),    epilogue.readsAddend() ? addend.data() : nullptr,
      job.out.data(),      epilogue, job.progress};
}

Result<std::string> chooseInstructions(const RunOptions& options) {
  const std::vector<std::string> levels = instructionLevels();
  std::string wanted = lowerCase(options.instructions);
  if (wanted.empty()) return levels.front();
  if (std::ranges::count(levels, wanted) > 0) return wanted;
  return fail(ErrorCode::Unavailable, "This processor does not run '{}'. It runs: {}.", wanted,
              fmt::join(levels, ", "));
}

}  // namespace matlens
