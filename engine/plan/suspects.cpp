#include "engine/plan/suspects.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/plan/alignment.h"
#include "engine/plan/dialect.h"
#include "engine/plan/edits.h"
#include "engine/plan/frameworks.h"
#include "engine/plan/sizes.h"

namespace matlens {
namespace {

class SuspectFinder {
 public:
  SuspectFinder(const ProblemText& text, const Problem& problem, const Inference& inference)
      : text_(text), problem_(problem), inference_(inference), plan_(*inference.plan) {}

  std::vector<Suspect> run() && {
    findNames();
    findGrowth();
    findAlignment();
    findPaddleQuirks();
    findSquares();
    return std::move(found_);
  }

 private:
  std::optional<Fix> bestOf(std::vector<Edit> edits,
                            const std::function<bool(const Inference&)>& wanted) const {
    std::ranges::stable_sort(edits, {}, &Edit::cost);
    const std::vector<Fix> fixes = workingEdits(text_, problem_, edits, wanted);
    return fixes.empty() ? std::nullopt : std::optional(fixes[0]);
  }

  void findNames() {
    const auto mixedUp = [](const AlignedAxis& axis) {
      return axis.a && axis.b && namesDiffer(*axis.a, *axis.b);
    };
    const auto axis = std::ranges::find_if(inference_.axes, mixedUp);
    if (axis == inference_.axes.end()) return;
    std::vector<Edit> edits = axisEdits(text_, problem_);
    for (const Role role : {Role::A, Role::B}) edits.push_back(toggleTranspose(problem_, role));
    const bool certain = alwaysEqual(axis->a->symbol, axis->b->symbol);
    found_.push_back({"names",
                      fmt::format("A's '{}' is {} B's '{}'. That fits only {}.", axis->a->name,
                                  axis->role == AxisRole::Summed ? "summed against" : "paired with",
                                  axis->b->name,
                                  certain ? "because both are " + formatSize(axis->a->symbol)
                                          : "for some of their sizes"),
                      bestOf(edits, [&](const Inference& next) {
                        return std::ranges::none_of(next.axes, mixedUp) && !stretchesBoth(next) &&
                               next.plan->depth > 1 &&
                               next.plan->shape.size() == plan_.shape.size();
                      })});
  }

  void findGrowth() {
    if (!stretchesBoth(inference_)) return;
    const SymbolicSize a = productOf(batchOf(problem_.a));
    const SymbolicSize b = productOf(batchOf(problem_.b));
    const SymbolicSize items =
        productOf({plan_.symbols.begin(), plan_.symbols.begin() + std::ssize(plan_.batch)});
    found_.push_back(
        {"broadcast",
         fmt::format("Both operands stretch, so Out has {} where A has {} and B has {}.",
                     countOf(items, "batch item"), formatCount(a), formatCount(b)),
         bestOf(axisEdits(text_, problem_), [&](const Inference& next) {
           return next.plan->items() == std::max(a.value, b.value) && sameMatrices(next);
         })});
  }

  bool sameMatrices(const Inference& next) const {
    return next.plan->depth == plan_.depth && next.plan->out.rows == plan_.out.rows &&
           next.plan->out.columns == plan_.out.columns;
  }

  /// The shorter batch would fit the first axes of the longer one just as well as the last.
  void findAlignment() {
    const bool shortB = problem_.b.rank() < problem_.a.rank();
    const SymbolicShape shorter = batchOf(shortB ? problem_.b : problem_.a);
    const SymbolicShape longer = batchOf(shortB ? problem_.a : problem_.b);
    if (!found_.empty() || shorter.size() == longer.size() || productOf(shorter).value < 2 ||
        rulesOf(problem_.dialect).batch != BatchRule::Broadcast ||
        !std::equal(shorter.begin(), shorter.end(), longer.begin(), alwaysEqual))
      return;
    const AlignedAxis& last = inference_.axes[longer.size() - 1];
    if (!last.a->name.empty() && last.a->name == last.b->name) return;
    found_.push_back(
        {"alignment",
         fmt::format(
             "{}'s batch {} meets the last batch axes of {}, but would fit the first ones too.",
             shortB ? 'B' : 'A', formatSizes(shorter), shortB ? 'A' : 'B'),
         bestOf(axisEdits(text_, problem_), [&](const Inference& next) {
           const AlignedAxis& axis = next.axes[longer.size() - 1];
           return next.plan->shape == plan_.shape && (shortB ? axis.b : axis.a)->stretched;
         })});
  }

  void findPaddleQuirks() {
    if (pairsByFlatIndex(problem_)) {
      found_.push_back(
          {"flat-pairing",
           fmt::format(
               "The batches {} and {} are paired by flat index, which no other dialect does.",
               formatSizes(batchOf(problem_.a)), formatSizes(batchOf(problem_.b))),
           std::nullopt});
    }
    if (problem_.dialect != Dialect::Paddle || problem_.hasUnknowns()) return;
    if (const Shape declared = declaredByPaddle(problem_, plan_).later; declared != plan_.shape) {
      found_.push_back({"declared",
                        fmt::format("A static graph declares {}, but the kernel computes {}.",
                                    formatShape(declared), formatShape(plan_.shape)),
                        std::nullopt});
    }
  }

  void findSquares() {
    const AlignedAxis* const matrix = &inference_.axes[inference_.axes.size() - 3];
    const auto isSquare = [&](const AxisCell& free, const AxisCell& summed) {
      const bool toldApart = !summed.name.empty() && matrix[1].a->name == matrix[1].b->name &&
                             free.name != summed.name;
      return free.size > 1 && alwaysEqual(free.symbol, summed.symbol) && !toldApart;
    };
    const bool a = isSquare(*matrix[0].a, *matrix[1].a);
    const bool b = isSquare(*matrix[2].b, *matrix[1].b);
    if (!found_.empty() || (!a && !b)) return;
    found_.push_back(
        {"square",
         fmt::format("{} square, so a missing or extra transpose would raise no error.",
                     a && b ? "A and B are"
                     : a    ? "A is"
                            : "B is"),
         bestOf({toggleTranspose(problem_, b ? Role::B : Role::A)},
                [](const Inference&) { return true; })});
  }

  const ProblemText& text_;
  const Problem& problem_;
  const Inference& inference_;
  const Plan& plan_;
  std::vector<Suspect> found_;
};

}  // namespace

std::vector<Suspect> findSuspects(const ProblemText& text, const Problem& problem,
                                  const Inference& inference) {
  return inference.plan ? SuspectFinder(text, problem, inference).run() : std::vector<Suspect>();
}

}  // namespace matlens
