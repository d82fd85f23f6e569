#include "engine/plan/explain.h"

#include <fmt/format.h>

#include "engine/core/text.h"

namespace matlens {
namespace {

using Cell = std::optional<AxisCell> AlignedAxis::*;

void explainOperand(std::string_view name, const Operand& operand, std::vector<Step>& steps) {
  if (operand.rank() == 1) {
    const bool isRow = name == "A";
    const Shape matrix = isRow ? Shape{1, operand.shape[0]} : Shape{operand.shape[0], 1};
    steps.push_back(
        {fmt::format("{} is a vector", name),
         fmt::format("It counts as one {}, {}.{}", isRow ? "row" : "column", formatShape(matrix),
                     operand.conjugate   ? " The adjoint only conjugates it."
                     : operand.transpose ? " Transposing a vector does nothing."
                                         : "")});
  } else if (operand.transpose && operand.rank() > 1) {
    Shape turned = operand.shape;
    std::swap(turned.back(), turned[turned.size() - 2]);
    steps.push_back({fmt::format("{} {}", operand.conjugate ? "Adjoint of" : "Transpose", name),
                     fmt::format("{} is read as {}{}: two strides swap, and no data moves.",
                                 formatShape(operand.shape), formatShape(turned),
                                 operand.conjugate ? ", conjugated" : "")});
  }
}

std::string explainStretch(std::string_view name, Cell cell, const std::vector<AlignedAxis>& axes) {
  Shape own;
  Index uses = 1;
  for (const AlignedAxis& axis : axes) {
    if (axis.role != AxisRole::Batch) continue;
    if (!(axis.*cell)->added) own.push_back((axis.*cell)->size);
    if ((axis.*cell)->stretched) uses *= axis.out->size;
  }
  if (uses == 1) return "";
  if (own.empty()) {
    return fmt::format(" {} has no batch axis, so every item uses it. It is not copied.", name);
  }
  return fmt::format(" {} stretches from {}: each of its matrices is used {}, not copied.", name,
                     formatShape(own), countOf(uses, "time"));
}

Step explainBatch(const std::vector<AlignedAxis>& axes, const Plan& plan) {
  const std::string stretches =
      explainStretch("A", &AlignedAxis::a, axes) + explainStretch("B", &AlignedAxis::b, axes);
  return {
      stretches.empty() ? "Pair the batch items" : "Broadcast",
      fmt::format("The batch is {}, {}.{}", formatShape(plan.batch), countOf(plan.items(), "item"),
                  stretches.empty() ? " Each has its own A and B." : stretches)};
}

Step explainSplit(const Plan& plan) {
  const bool byRows = plan.split == Split::Rows;
  std::string text =
      fmt::format("A is cut by columns into {} of {}, and B by {} into {} of {}.",
                  countOf(plan.heads, "slice"), plan.depth, byRows ? "rows" : "columns",
                  countOf(plan.kvHeads, "slice"), byRows ? plan.depth : plan.headColumns);
  if (plan.kvHeads < plan.heads) {
    text += fmt::format(" {} neighbouring heads share each slice of B.", plan.heads / plan.kvHeads);
  }
  return {"Split into heads", text};
}

Step explainMultiply(const Plan& plan) {
  return {
      "Multiply",
      fmt::format("{0}[{1}, {2}] × [{2}, {3}] → [{1}, {3}]. {4}",
                  plan.heads > 1       ? "Each head: "
                  : plan.batch.empty() ? ""
                                       : "Each item: ",
                  plan.out.rows, plan.depth, plan.headColumns,
                  elementCount(plan.shape) == 0 ? "Out is empty, so there is nothing to compute."
                  : plan.depth == 0 ? "A sum of no terms is 0."
                                    : "Each element sums " + countOf(plan.depth, "product") + ".")};
}

void explainScaling(const Problem& problem, std::vector<Step>& steps) {
  const std::string scaled =
      problem.alpha == 1.0 ? "A·B" : formatValue(problem.alpha, 6) + " × A·B";
  if (problem.readsAddend()) {
    steps.push_back(
        {"Add C", fmt::format("Out = {} + {} × C, with C {} stretched to fit.", scaled,
                              formatValue(problem.beta, 6), formatShape(problem.addend->shape))});
    return;
  }
  if (problem.alpha != 1.0) steps.push_back({"Scale", fmt::format("Out = {}.", scaled)});
  if (problem.addend) steps.push_back({"Skip C", "Beta is 0, so C is not read."});
}

}  // namespace

std::vector<Step> explainSteps(const Problem& problem, const std::vector<AlignedAxis>& axes,
                               const Result<Plan>& plan) {
  std::vector<Step> steps;
  explainOperand("A", problem.a, steps);
  explainOperand("B", problem.b, steps);
  if (!plan) return steps;
  if (plan->items() != 1) steps.push_back(explainBatch(axes, *plan));
  if (plan->heads > 1) steps.push_back(explainSplit(*plan));
  steps.push_back(explainMultiply(*plan));
  if (plan->heads > 1) {
    steps.push_back({"Join", fmt::format("The heads stand side by side: {} × {} = {}.", plan->heads,
                                         plan->headColumns, countOf(plan->out.columns, "column"))});
  }
  if (problem.a.rank() == 1 || problem.b.rank() == 1) {
    steps.push_back(
        {"Drop what was added",
         fmt::format("The axis that a vector gained goes again, which leaves {}{}.",
                     formatShape(plan->shape), plan->shape.empty() ? ", a scalar" : "")});
  }
  explainScaling(problem, steps);
  return steps;
}

std::string_view nameOf(AxisRole role) {
  constexpr std::array<std::string_view, 4> names{"batch", "rows", "summed", "columns"};
  return names[static_cast<size_t>(role)];
}

std::string sizeLabel(const AlignedAxis& axis, const AxisCell& cell) {
  const std::string size = cell.added ? "(1)" : std::to_string(cell.size);
  return cell.stretched && axis.out ? fmt::format("{} → {}", size, axis.out->size) : size;
}

std::string_view opMark(const Operand& operand) {
  return operand.conjugate ? "ᴴ" : operand.transpose ? "ᵀ" : "";
}

std::string headline(const Problem& problem, const Result<Plan>& plan) {
  return fmt::format("{}{} × {}{} → {}", formatShape(problem.a.shape), opMark(problem.a),
                     formatShape(problem.b.shape), opMark(problem.b),
                     plan ? formatShape(plan->shape) : "?");
}

std::string summary(const Problem& problem, const Plan& plan) {
  std::vector<std::string> parts;
  if (plan.heads > 1) parts.push_back(countOf(plan.heads, "head"));
  if (plan.kvHeads < plan.heads) parts.push_back(countOf(plan.kvHeads, "key/value head"));
  parts.push_back(fmt::format("{0} of {1}×{2} by {2}×{3}",
                              countOf(plan.items() * plan.heads, "product"), plan.out.rows,
                              plan.depth, plan.headColumns));
  parts.push_back(formatFlop(plan.flop));
  parts.push_back(fmt::format("{} of {}", formatBytes(plan.bytes), traits(problem.dtype).longName));
  return fmt::format("{}", fmt::join(parts, " · "));
}

}  // namespace matlens
