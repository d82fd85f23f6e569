#include "engine/plan/frameworks.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/plan/dialect.h"
#include "engine/plan/sizes.h"
#include "engine/plan/unknowns.h"

namespace matlens {
namespace {

/// Paddle's view of an operand, which both of its operators hand to BLAS.
std::string describeDescriptor(const Operand& operand, Role role, Dialect dialect) {
  SymbolicShape sizes = operand.sizes();
  const bool isVector = sizes.size() == 1;
  if (isVector) sizes.emplace(role == Role::A ? sizes.begin() : sizes.end());
  const bool transposed = operand.transpose && (!isVector || dialect == Dialect::PaddleV1);
  const SymbolicSize& height = sizes[sizes.size() - (transposed ? 1 : 2)];
  const SymbolicSize& width = sizes[sizes.size() - (transposed ? 2 : 1)];
  const bool batched = sizes.size() > 2;
  return fmt::format("{}: height {}, width {}, stride {}, batch size {}, transpose {}.",
                     role == Role::A ? 'A' : 'B', formatSize(height), formatSize(width),
                     batched ? formatSize(height * width) : "0",
                     batched ? formatSize(productOf(batchOf(operand))) : "0", transposed);
}

Step explainPadding(const Problem& problem, const Plan& plan, Index rank) {
  const auto padded = [&](SymbolicShape sizes) {
    sizes.insert(sizes.begin(), rank - std::ssize(sizes), SymbolicSize());
    return sizes;
  };
  const SymbolicShape out = padded(plan.symbols);
  return {
      fmt::format("Padded to rank {}", rank),
      fmt::format("A becomes {} and B {}. Three loops of {}, {} and {} steps then multiply one "
                  "pair of matrices each; an axis of size 1 does not advance.",
                  formatSizes(padded(problem.a.sizes())), formatSizes(padded(problem.b.sizes())),
                  formatSize(out[0]), formatSize(out[1]), formatSize(out[2]))};
}

Step explainRules(const DialectRules& rules) {
  constexpr std::array<std::string_view, 3> batches{
      "Batch axes line up from the right, and size 1 stretches.",
      "Ranks and batch axes must be identical.",
      "All leading axes collapse into one count. The counts must be equal, unless one operand has "
      "no batch axis."};
  constexpr std::array<std::string_view, 3> empties{"", " Batch and summed axes may not be empty.",
                                                    " No axis may be empty."};
  return {"Shapes", fmt::format("The operands need rank {}. {}{}", describeRanks(rules),
                                batches[static_cast<size_t>(rules.batch)],
                                empties[static_cast<size_t>(rules.empty)])};
}

Step explainTypes(const DialectRules& rules) {
  constexpr std::array<std::string_view, 3> mixings{
      "Both operands must have the same type.",
      "Mixed types are promoted to the narrowest that holds both.",
      "A real operand is cast to the other's complex type. Two real types, and complex64 with a "
      "wider type, are refused."};
  const std::string notOnCpu = rules.notOnCpu.names();
  return {"Types", fmt::format("{}{}. {}", rules.types.names(),
                               notOnCpu.empty() ? "" : " (no CPU kernel for " + notOnCpu + ")",
                               mixings[static_cast<size_t>(rules.mixing)])};
}

/// Adds what is particular to this framework, and to these operands.
void explainWorking(const Problem& problem, const Plan& plan, DialectAnswer& answer) {
  const DialectRules& rules = rulesOf(problem.dialect);
  if (rules.paddedRank > 0)
    answer.details.push_back(explainPadding(problem, plan, rules.paddedRank));
  if (problem.dialect == Dialect::Paddle && !problem.hasUnknowns()) {
    const auto [in2020, later] = declaredByPaddle(problem, plan);
    answer.details.push_back(
        {"Declared and computed",
         fmt::format(
             "The kernel computes {}. Shape inference declares {}, and declared {} in 2020.",
             formatShape(plan.shape), formatShape(later), formatShape(in2020))});
    if (later != plan.shape || in2020 != plan.shape) {
      answer.reason = later != plan.shape
                          ? fmt::format("A static graph declares {} instead.", formatShape(later))
                          : fmt::format("In 2020 it declared {} instead.", formatShape(in2020));
    }
  }
  if (pairsByFlatIndex(problem)) {
    answer.reason = fmt::format("It pairs the batches {} and {} by flat index.",
                                formatSizes(batchOf(problem.a)), formatSizes(batchOf(problem.b)));
  } else if (const Problem plain = asNumpy(problem);
             plain.a.rank() + plain.b.rank() != problem.a.rank() + problem.b.rank()) {
    answer.reason = "It transposes a vector that has the flag.";
  } else if (problem.dialect == Dialect::PaddleV1 && plan.shape.empty()) {
    answer.reason = "Versions without tensors of rank 0 gave [1].";
  }
  if (answer.reason.empty() && rules.notOnCpu.has(problem.dtype))
    answer.reason =
        fmt::format("Its CPU build has no kernel for {}.", traits(problem.dtype).longName);
  if (plan.heads > 1 && (problem.dialect != Dialect::PaddleV1 || plan.kvHeads != plan.heads))
    answer.details.push_back({"Heads",
                              "The operator has no such heads: a program splits them off and joins "
                              "them again around it."});
}

bool sameOutcome(const Result<Plan>& one, const Result<Plan>& other) {
  if (!one || !other) return !one && !other;
  if (!std::ranges::equal(one->symbols, other->symbols, alwaysEqual)) return false;
  // Stand-ins may differ, and then strides say nothing.
  return one->shape != other->shape ||
         (one->depth == other->depth && fold(one->product).batch == fold(other->product).batch);
}

}  // namespace

DeclaredShapes declaredByPaddle(const Problem& problem, const Plan& plan) {
  const Shape a = valuesOf(batchOf(problem.a));
  const Shape b = valuesOf(batchOf(problem.b));
  DeclaredShapes declared{a.size() >= b.size() ? a : b, {}};
  declared.later = declared.in2020;
  for (size_t axis = 0; a.size() == b.size() && axis < a.size(); ++axis)
    declared.later[axis] = plan.batch[axis];
  for (Shape* shape : {&declared.in2020, &declared.later})
    shape->insert(shape->end(), plan.shape.begin() + std::ssize(plan.batch), plan.shape.end());
  if (declared.in2020.empty()) declared.in2020 = {1};
  return declared;
}

std::vector<DialectAnswer> compareDialects(const Problem& problem) {
  const Result<Plan> own = infer(problem).plan;
  std::vector<DialectAnswer> answers;
  for (size_t index = 0; index < dialectNames.size(); ++index) {
    Problem asked = problem;
    asked.dialect = static_cast<Dialect>(index);
    asked = withStandIns(std::move(asked));
    const DialectRules& rules = rulesOf(asked.dialect);
    const Inference inference = infer(asked);
    DialectAnswer& answer = answers.emplace_back(
        DialectAnswer{.dialect = asked.dialect, .agrees = sameOutcome(inference.plan, own)});
    if (inference.plan) {
      answer.shape = inference.plan->symbols;
      explainWorking(asked, *inference.plan, answer);
      if (answer.reason.empty() && !inference.conditions.empty())
        answer.reason = "Only if " + describeConditions(inference.conditions) + ".";
      if (answer.reason.empty() && !answer.agrees)
        answer.reason =
            fmt::format("It follows NumPy's rules here, and {} does not.", nameOf(problem.dialect));
    } else {
      answer.reason = inference.plan.error().message;
    }
    if ((asked.dialect == Dialect::Paddle || asked.dialect == Dialect::PaddleV1) &&
        asked.a.rank() > 0 && asked.b.rank() > 0) {
      answer.details.push_back(
          {"Matrix descriptors", describeDescriptor(asked.a, Role::A, asked.dialect) + "\n" +
                                     describeDescriptor(asked.b, Role::B, asked.dialect)});
    }
    answer.details.push_back(explainRules(rules));
    answer.details.push_back(explainTypes(rules));
    answer.details.push_back({"Checked against " + std::string(rules.confirmedBy),
                              rules.note.empty() ? "Its recorded answers agree with these rules."
                                                 : std::string(rules.note)});
  }
  return answers;
}

std::string briefReason(const std::vector<DialectAnswer>& answers, const DialectAnswer& answer) {
  const Dialect first = std::ranges::find(answers, answer.reason, &DialectAnswer::reason)->dialect;
  return answer.reason.empty() || first == answer.dialect ? answer.reason
                                                          : fmt::format("As in {}.", nameOf(first));
}

}  // namespace matlens
