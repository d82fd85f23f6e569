#include "engine/plan/fixes.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/plan/plan.h"

namespace matlens {
namespace {

constexpr size_t maxFixes = 4;

std::string shapeText(const Shape& shape) { return fmt::format("{}", fmt::join(shape, ", ")); }

void flip(bool& transpose, bool& adjoint) {
  transpose = !transpose && !adjoint;
  adjoint = false;
}

/// Every edit worth trying. Planning each of them decides which ones help.
std::vector<Fix> candidates(const ProblemText& text, const Problem& problem) {
  std::vector<Fix> fixes;
  const auto edit = [&](std::string label) -> ProblemText& {
    return fixes.emplace_back(Fix{std::move(label), text}).text;
  };
  ProblemText* next = &edit(problem.b.transpose ? "Do not transpose B" : "Transpose B");
  flip(next->transposeB, next->adjointB);
  next = &edit(problem.a.transpose ? "Do not transpose A" : "Transpose A");
  flip(next->transposeA, next->adjointA);

  next = &edit("Swap A and B");
  std::swap(next->a, next->b);
  std::swap(next->transposeA, next->transposeB);
  std::swap(next->adjointA, next->adjointB);

  edit("Infer the split").split = "";
  const Inference inference = infer(problem);
  const Index rowsOfB = std::max<Index>(inference.b.rows, 1);
  const Index depth = std::max<Index>(inference.a.columns / problem.heads, 1);
  edit("Use " + countOf(rowsOfB / depth, "key/value head")).kvHeads =
      std::to_string(rowsOfB / depth);
  for (const Index heads : {inference.a.columns / rowsOfB, Index{1}}) {
    next = &edit("Use " + countOf(heads, "head"));
    next->heads = std::to_string(heads);
    next->kvHeads = "";
  }

  // The rest change a shape, which a file does not allow.
  const Shape& b = problem.b.shape;
  if (problem.b.file || b.empty()) return fixes;
  const auto reshapeB = [&](std::string_view how, const Shape& shape) {
    edit(fmt::format("{} {}", how, formatShape(shape))).b = shapeText(shape);
  };
  for (Index at = 1; at <= std::ssize(b) - 2; ++at) {
    Shape wider = b;
    wider.insert(wider.begin() + at, 1);
    reshapeB("Add an axis to B:", wider);
  }
  Shape resized = b;
  resized[b.size() == 1 || problem.b.transpose ? b.size() - 1 : b.size() - 2] =
      depth * std::min(problem.kvHeads.value_or(problem.heads), problem.heads);
  reshapeB("Make B", resized);
  return fixes;
}

}  // namespace

std::vector<Fix> suggestFixes(const ProblemText& text, const Problem& problem) {
  std::vector<Fix> helpful;
  for (const Fix& fix : candidates(text, problem)) {
    const auto plan =
        parseProblem(fix.text).and_then([](const Problem& p) { return infer(p).plan; });
    if (!plan || std::ranges::count(helpful, fix.text, &Fix::text) > 0) continue;
    helpful.push_back({fmt::format("{} → {}", fix.label, formatShape(plan->shape)), fix.text});
    if (helpful.size() == maxFixes) break;
  }
  return helpful;
}

}  // namespace matlens
