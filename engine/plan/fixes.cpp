#include "engine/plan/fixes.h"

#include <fmt/format.h>

#include <algorithm>

#include <climits>
#include <set>
#include "engine/plan/alignment.h"
#include "engine/plan/edits.h"
#include "engine/plan/parse_problem.h"

namespace matlens {
namespace {

constexpr size_t mostFixes = 4;
/// Only the cheapest edits that work are ranked by what they lead to.
constexpr size_t mostRanked = 24;
/// An edit that is this much worse than the best one is noise.
constexpr int widestGap = 22;

/// With shapes in place of files, which would be opened again for every edit that is tried.
ProblemText withoutFiles(ProblemText text, const Problem& problem) {
  for (const auto& [field, operand] :
       {std::pair(&text.a, problem.a), std::pair(&text.b, problem.b),
        std::pair(&text.addend, problem.addend.value_or(Operand()))}) {
    if (!operand.file) continue;
    *field = (operand.dtype ? std::string(traits(*operand.dtype).name) : "") +
             formatShape(operand.shape);
  }
  text.check.clear();
  return text;
}

/// How much less likely it is that someone meant this product.
int oddness(const Problem& problem, const Inference& inference) {
  int penalty = stretchesBoth(inference) ? 20 : 0;
  for (const AlignedAxis& axis : inference.axes) {
    if (axis.a && axis.b && namesDiffer(*axis.a, *axis.b)) penalty += 12;
  }
  // An outer product multiplies whatever the sizes are, so it explains nothing.
  if (inference.plan->depth == 1 && !problem.hasUnknowns()) penalty += 8;
  return penalty + 6 * static_cast<int>(inference.conditions.size());
}

}  // namespace

std::vector<Fix> workingEdits(const ProblemText& text, const Problem& problem,
                              const std::vector<Edit>& edits,
                              const std::function<bool(const Inference&)>& wanted) {
  struct Ranked {
    Fix fix;
    int cost;
  };
  const ProblemText quick = withoutFiles(text, problem);
  std::vector<Ranked> found;
  std::set<std::string> worked;
  int best = INT_MAX - widestGap;
  for (const Edit& edit : edits) {
    if (found.size() == mostRanked || edit.cost > best + widestGap) break;
    // An edit that only adds to one that works already says nothing new.
    if (std::ranges::any_of(edit.parts,
                            [&](const std::string& part) { return worked.contains(part); }))
      continue;
    ProblemText next = quick;
    edit.apply(next);
    const Result<Problem> edited = parseOpenProblem(next);
    if (!edited) continue;
    const Inference inference = infer(*edited);
    if (!inference.plan || !wanted(inference)) continue;
    worked.insert(edit.label);
    next = text;
    edit.apply(next);
    if (std::ranges::any_of(found, [&](const Ranked& other) { return other.fix.text == next; }))
      continue;
    found.push_back(
        {{fmt::format("{} → {}", edit.label, formatSizes(inference.plan->symbols)), next},
         edit.cost + oddness(*edited, inference)});
    best = std::min(best, found.back().cost);
  }
  std::ranges::stable_sort(found, {}, &Ranked::cost);
  std::vector<Fix> fixes;
  for (const auto& [fix, cost] : found) {
    if (fixes.size() < mostFixes && cost <= best + widestGap) fixes.push_back(fix);
  }
  return fixes;
}

std::vector<Fix> suggestFixes(const ProblemText& text, const Problem& problem) {
  return workingEdits(text, problem, candidateEdits(text, problem),
                      [](const Inference&) { return true; });
}

}  // namespace matlens
