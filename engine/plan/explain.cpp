#include "engine/plan/explain.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/plan/dialect.h"
#include "engine/plan/sizes.h"
#include "engine/plan/unknowns.h"

namespace matlens {
namespace {

using TensorRow = std::optional<AxisCell> AlignedAxis::*;

void explainOperand(std::string_view name, const Operand& operand, Dialect dialect,
                    std::vector<Step>& steps) {
  SymbolicShape sizes = operand.sizes();
  if (operand.rank() == 1) {
    const bool turns = operand.transpose && dialect == Dialect::PaddleV1;
    const bool isRow = (name == "A") != turns;
    sizes.emplace(isRow ? sizes.begin() : sizes.end());
    steps.push_back(
        {fmt::format("{} is a vector", name),
         fmt::format("It counts as one {}, {}.{}", isRow ? "row" : "column", formatSizes(sizes),
                     turns ? " This operator applies the flag after it has added the axis."
                     : operand.conjugate ? " The adjoint only conjugates it."
                     : operand.transpose ? " Transposing a vector does nothing."
                                         : "")});
  } else if (operand.transpose && operand.rank() > 1) {
    std::swap(sizes.back(), sizes[sizes.size() - 2]);
    steps.push_back({fmt::format("{} {}", operand.conjugate ? "Adjoint of" : "Transpose", name),
                     fmt::format("{} is read as {}{}: two strides swap, and no data moves.",
                                 formatSizes(operand.sizes()), formatSizes(sizes),
                                 operand.conjugate ? ", conjugated" : "")});
  }
}

std::string explainStretch(std::string_view name, TensorRow cell,
                           const std::vector<AlignedAxis>& axes) {
  SymbolicShape own;
  SymbolicSize uses;
  for (const AlignedAxis& axis : axes) {
    if (axis.role != AxisRole::Batch) continue;
    if (!(axis.*cell)->added) own.push_back((axis.*cell)->symbol);
    if ((axis.*cell)->stretched) uses = uses * axis.out->symbol;
  }
  if (uses.value == 1) return "";
  if (own.empty()) {
    return fmt::format(" {} has no batch axis, so every item uses it. It is not copied.", name);
  }
  return fmt::format(" {} stretches from {}: each of its matrices is used {}, not copied.", name,
                     formatSizes(own), countOf(uses, "time"));
}

Step explainBatch(const Problem& problem, const std::vector<AlignedAxis>& axes,
                  const SymbolicShape& batch) {
  const std::string start =
      fmt::format("The batch is {}, {}.", formatSizes(batch), countOf(productOf(batch), "item"));
  if (pairsByFlatIndex(problem)) {
    return {
        "Pair by flat index",
        fmt::format(
            "{} B's batch {} has as many, so item i of A meets item i of B, whatever their axes.",
            start, formatSizes(batchOf(problem.b)))};
  }
  const std::string stretches =
      explainStretch("A", &AlignedAxis::a, axes) + explainStretch("B", &AlignedAxis::b, axes);
  if (stretches.empty()) return {"Pair the batch items", start + " Each has its own A and B."};
  return {"Broadcast", start + stretches};
}

Step explainSplit(const Problem& problem, const Plan& plan, const HeadSizes& sizes) {
  const bool byRows = plan.split == Split::Rows;
  std::string text = fmt::format("A is cut by columns into {} of {}, and B by {} into {} of {}.",
                                 countOf(headsOf(problem), "slice"), formatSize(sizes.depth),
                                 byRows ? "rows" : "columns", countOf(kvHeadsOf(problem), "slice"),
                                 formatSize(byRows ? sizes.depth : sizes.columns));
  if (!alwaysEqual(headsOf(problem), kvHeadsOf(problem))) {
    text += fmt::format(" {} neighbouring heads share each slice of B.",
                        formatSize(headsOf(problem) / kvHeadsOf(problem)));
  }
  return {"Split into heads", text};
}

Step explainMultiply(const Plan& plan, const HeadSizes& sizes) {
  return {"Multiply",
          fmt::format(
              "{0}[{1}, {2}] × [{2}, {3}] → [{1}, {3}]. {4}",
              plan.heads > 1       ? "Each head: "
              : plan.batch.empty() ? ""
                                   : "Each item: ",
              formatSize(sizes.rows), formatSize(sizes.depth), formatSize(sizes.columns),
              elementCount(plan.shape) == 0 ? "Out is empty, so there is nothing to compute."
              : plan.depth == 0             ? "A sum of no terms is 0."
                                : "Each element sums " + countOf(sizes.depth, "product") + ".")};
}

void explainScaling(const Problem& problem, std::vector<Step>& steps) {
  const std::string scaled =
      problem.alpha == 1.0 ? "A·B" : formatValue(problem.alpha, 6) + " × A·B";
  if (problem.readsAddend()) {
    steps.push_back(
        {"Add C", fmt::format("Out = {} + {} × C, with C {} stretched to fit.", scaled,
                              formatValue(problem.beta, 6), formatSizes(problem.addend->sizes()))});
    return;
  }
  if (problem.alpha != 1.0) steps.push_back({"Scale", fmt::format("Out = {}.", scaled)});
  if (problem.addend) steps.push_back({"Skip C", "Beta is 0, so C is not read."});
}

}  // namespace

std::vector<Step> explainSteps(const Problem& problem, const Inference& inference) {
  std::vector<Step> steps;
  explainOperand("A", problem.a, problem.dialect, steps);
  explainOperand("B", problem.b, problem.dialect, steps);
  if (!inference.plan) return steps;
  const Plan& plan = *inference.plan;
  if (!inference.conditions.empty())
    steps.push_back({"Only if", describeConditions(inference.conditions) + "."});
  if (problem.a.dtype && problem.b.dtype && problem.a.dtype != problem.b.dtype) {
    steps.push_back({"Promote", fmt::format("A is {} and B is {}, so both are read as {}.",
                                            traits(*problem.a.dtype).longName,
                                            traits(*problem.b.dtype).longName,
                                            traits(problem.dtype).longName)});
  }
  const HeadSizes sizes = headSizes(problem, plan);
  if (plan.items() != 1) steps.push_back(explainBatch(problem, inference.axes, sizes.batch));
  if (plan.heads > 1) steps.push_back(explainSplit(problem, plan, sizes));
  steps.push_back(explainMultiply(plan, sizes));
  if (plan.heads > 1) {
    steps.push_back({"Join", fmt::format("The heads stand side by side: {} × {} = {}.",
                                         formatSize(headsOf(problem)), formatSize(sizes.columns),
                                         countOf(plan.symbols.back(), "column"))});
  }
  if (plan.shape.size() < plan.batch.size() + 2) {
    steps.push_back(
        {"Drop what was added",
         fmt::format("The axis that a vector gained goes again, which leaves {}{}.",
                     formatSizes(plan.symbols), plan.shape.empty() ? ", a scalar" : "")});
  }
  explainScaling(problem, steps);
  return steps;
}

HeadSizes headSizes(const Problem& problem, const Plan& plan) {
  const Problem plain = asNumpy(problem);
  SymbolicShape a = plain.a.sizes();
  if (a.size() == 1) {
    a.emplace(a.begin());
  } else if (plain.a.transpose) {
    std::swap(a.back(), a[a.size() - 2]);
  }
  return {a[a.size() - 2],
          a.back() / headsOf(problem),
          plain.b.rank() == 1 ? SymbolicSize() : plan.symbols.back() / headsOf(problem),
          {plan.symbols.begin(), plan.symbols.begin() + std::ssize(plan.batch)}};
}

std::string_view nameOf(AxisRole role) {
  constexpr std::array<std::string_view, 4> names{"batch", "rows", "summed", "columns"};
  return names[static_cast<size_t>(role)];
}

std::string sizeLabel(const AlignedAxis& axis, const AxisCell& cell) {
  const std::string size = cell.added ? "(1)" : formatSize(cell.symbol);
  return cell.stretched && axis.out ? fmt::format("{} → {}", size, formatSize(axis.out->symbol))
                                    : size;
}

std::string noteLabel(const AxisCell& cell) {
  if (!cell.note.empty())
    return replaceAll(cell.note, "×", "*") == formatSize(cell.symbol) ? "" : cell.note;
  return labelledSize(cell.symbol, cell.name) == formatSize(cell.symbol) ? "" : cell.name;
}

std::string_view opMark(const Operand& operand) {
  return operand.conjugate ? "ᴴ" : operand.transpose ? "ᵀ" : "";
}

std::string headline(const Problem& problem, const Result<Plan>& plan) {
  return fmt::format("{}{} × {}{} → {}", formatSizes(problem.a.sizes()), opMark(problem.a),
                     formatSizes(problem.b.sizes()), opMark(problem.b),
                     plan ? formatSizes(plan->symbols) : "?");
}

std::string summary(const Problem& problem, const Plan& plan) {
  std::vector<std::string> parts;
  if (problem.dialect != Dialect::Numpy) parts.emplace_back(nameOf(problem.dialect));
  if (plan.heads > 1) parts.push_back(countOf(headsOf(problem), "head"));
  if (!alwaysEqual(headsOf(problem), kvHeadsOf(problem)))
    parts.push_back(countOf(kvHeadsOf(problem), "key/value head"));
  const HeadSizes sizes = headSizes(problem, plan);
  parts.push_back(
      fmt::format("{} of {} by {}", countOf(productOf(sizes.batch) * headsOf(problem), "product"),
                  timesText(sizes.rows, sizes.depth), timesText(sizes.depth, sizes.columns)));
  const std::string type = describeTypes(problem.types());
  if (problem.hasUnknowns()) {
    parts.emplace_back(type);
    parts.push_back("example sizes: " + describeStandIns(problem));
  } else {
    parts.push_back(formatFlop(plan.flop));
    parts.push_back(fmt::format("{} of {}", formatBytes(plan.bytes), type));
  }
  return fmt::format("{}", fmt::join(parts, " · "));
}

}  // namespace matlens
