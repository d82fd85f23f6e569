#include "engine/code/code.h"

#include <fmt/format.h>

#include "engine/core/number_text.h"
#include "engine/core/text.h"
#include "engine/plan/explain.h"

namespace matlens {

Result<CodeTarget> parseCodeTarget(std::string_view text) {
  const std::string name = lowerCase(trimmed(text));
  if (name == "np") return CodeTarget::Numpy;
  if (name == "pytorch") return CodeTarget::Torch;
  if (name == "tf") return CodeTarget::Tensorflow;
  return parseChoice<CodeTarget>(text, codeTargetNames);
}

std::string generateCode(const Problem& problem, const Plan& plan, CodeTarget target) {
  const std::string_view comment = isPython(target) ? "#" : "//";
  std::string code =
      fmt::format("{0} {1}\n{0} {2}\n", comment, headline(problem, plan), summary(problem, plan));
  if (problem.hasUnknowns()) {
    code += fmt::format("{} Some sizes are not known, so {} and {} stand in for A and B.\n",
                        comment, formatShape(problem.a.shape), formatShape(problem.b.shape));
  }
  if (isPython(target)) return code + pythonCode(problem, plan, target);
  const Problem alike = inWorkingType(problem);
  if (!problem.types().areAlike()) {
    code += fmt::format("// This works in {}, to and from which the caller converts.\n",
                        traits(alike.dtype).longName);
  }
  return code + (target == CodeTarget::Eigen ? eigenCode(alike, plan) : cublasCode(alike, plan));
}

}  // namespace matlens
