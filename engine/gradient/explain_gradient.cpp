#include "engine/gradient/explain_gradient.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/gradient/backward.h"
#include "engine/plan/explain.h"
#include "engine/plan/sizes.h"

namespace matlens {
namespace {

/// op(X)ᴴ, as short as it can be written.
std::string adjointOf(const std::string& name, const Operand& operand, bool complex) {
  const bool transposed = operand.transpose && operand.rank() > 1;
  const bool conjugated = complex && !operand.conjugate;
  if (!transposed) return name + (conjugated ? "ᴴ" : "ᵀ");
  return conjugated ? "conj(" + name + ")" : name;
}

void nameFactors(const Problem& problem, Role role, GradientStory& story) {
  const bool complex = isComplex(problem.dtype);
  const Operand& own = problem.operand(role);
  story.left = role == Role::A ? "dOut" : adjointOf("A", problem.a, complex);
  story.right = role == Role::A ? adjointOf("B", problem.b, complex) : "dOut";
  story.result = role == Role::A ? "dA" : "dB";
  if (own.conjugate && complex) {
    story.result += "ᴴ";
  } else if (own.transpose && own.rank() > 1) {
    story.result += "ᵀ";
  }
  story.formula = fmt::format("{} = {}{} · {}", story.result,
                              problem.alpha == 1.0        ? ""
                              : problem.alpha.imag() == 0 ? "alpha · "
                                                          : "conj(alpha) · ",
                              story.left, story.right);
}

/// Adds the batch axes along which the operand stretched to the sum.
void foldBatch(const Inference& inference, Role role, GradientStory& story) {
  std::vector<std::string> stretched;
  for (size_t index = 0; index < inference.plan->batch.size(); ++index) {
    const AlignedAxis& axis = inference.axes[index];
    const bool stretches = (role == Role::A ? axis.a : axis.b)->stretched;
    SymbolicSize& count = stretches ? story.parts : story.products;
    count = count * axis.out->symbol;
    if (stretches)
      stretched.push_back(
          fmt::format("{} ({})", index, labelledSize(axis.out->symbol, axis.out->name)));
  }
  if (stretched.empty()) return;
  story.partName = "items";
  story.steps.push_back(
      {"Sum over the broadcast",
       fmt::format("{} stretched along Out's {} {}. Each of its matrices served {}, so its "
                   "gradient is the sum of theirs.",
                   role == Role::A ? 'A' : 'B', stretched.size() == 1 ? "axis" : "axes",
                   fmt::join(stretched, ", "), countOf(story.parts, "item"))});
}

void foldHeads(const Problem& problem, Role role, GradientStory& story) {
  const SymbolicSize slices = role == Role::A ? headsOf(problem) : kvHeadsOf(problem);
  const SymbolicSize sharers = headsOf(problem) / slices;
  story.products = story.products * slices;
  if (slices.value > 1) {
    story.steps.push_back(
        {"One slice at a time",
         fmt::format("Each of the {} of {} gets its own product, written in place.",
                     countOf(slices, "slice"), role == Role::A ? 'A' : 'B')});
  }
  if (alwaysEqual(sharers, SymbolicSize())) return;
  story.parts = story.parts * sharers;
  story.partName = story.partName.empty() ? "heads" : "items × heads";
  story.steps.push_back(
      {"Sum over the group",
       fmt::format("{} share each slice of B, so its gradient is the sum of theirs.",
                   countOf(sharers, "head"))});
}

Step explainFolding(const Product& product, const GradientStory& story) {
  const Index loops = std::ssize(fold(product).sums);
  return {"Fold that into the product",
          fmt::format("No separate sum is needed: the summed axis grows to {} × {} = {}. {}",
                      formatSize(story.parts), formatSize(story.terms),
                      formatSize(story.parts * story.terms),
                      loops == 1 ? "One stride spans it, so that costs nothing."
                                 : fmt::format("No single stride spans it. The CPU back ends step "
                                               "through {} summed axes; cuBLAS needs a copy.",
                                               loops))};
}

}  // namespace

GradientStory explainGradient(const Problem& problem, const Inference& inference, Role role) {
  const Plan& plan = *inference.plan;
  const HeadSizes sizes = headSizes(problem, plan);
  const Operand& own = problem.operand(role);
  const bool ofA = role == Role::A;
  GradientStory story{.shape = labelledShape(own.sizes(), own.axisNames),
                      .rows = ofA ? sizes.rows : sizes.depth,
                      .columns = ofA ? sizes.depth : sizes.columns,
                      .terms = ofA ? sizes.columns : sizes.rows};
  nameFactors(asNumpy(problem), role, story);
  story.steps.push_back(
      {"Multiply", fmt::format("[{0}, {1}] × [{1}, {2}] → [{0}, {2}]. An element of {3} fed one "
                               "{4} of {5}, and collects from all of it.",
                               formatSize(story.rows), formatSize(story.terms),
                               formatSize(story.columns), ofA ? 'A' : 'B', ofA ? "row" : "column",
                               plan.heads > 1 ? "a head's result" : "Out")});
  foldBatch(inference, role, story);
  foldHeads(problem, role, story);
  if (!story.partName.empty())
    story.steps.push_back(explainFolding(planBackward(problem, plan, role).product, story));
  if (own.rank() == 1) {
    story.steps.push_back(
        {"Back to a vector",
         fmt::format("The axis that it gained goes again, which leaves {}.", story.shape)});
  } else if (own.transpose) {
    story.steps.push_back(
        {own.conjugate && isComplex(problem.dtype) ? "Undo the adjoint" : "Undo the transpose",
         fmt::format("The result is written with two strides swapped, as {}.", story.shape)});
  }
  return story;
}

}  // namespace matlens
