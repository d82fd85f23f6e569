#include "engine/verify/diagnose.h"

#include <algorithm>

#include "engine/verify/hypotheses.h"
#include "engine/verify/narrow.h"
#include "engine/verify/patterns.h"

namespace matlens {
namespace {

constexpr size_t mostDiagnoses = 4;

void add(Verdict& verdict, const std::optional<Diagnosis>& diagnosis) {
  std::vector<Diagnosis>& list = verdict.diagnoses;
  if (diagnosis && list.size() < mostDiagnoses &&
      std::ranges::count(list, diagnosis->id, &Diagnosis::id) == 0)
    list.push_back(*diagnosis);
}

}  // namespace

Fit diagnose(const Rule& rule, const Tensor& output, const ErrorLevel* levels,
             const Progress& progress, Verdict& verdict) {
  const Index worst = verdict.share.element;
  if (verdict.beyond == 0) {
    // Nothing narrower can hide in the far smaller allowance of float64.
    const DType type = rule.reference().problem().dtype;
    if (worst >= 0 && !isDoublePrecision(type) && traits(rule.premises().sums).bytes > 2) {
      const auto find = traits(type).bytes == 2 ? findHiddenNarrowSums : findHiddenNarrowInputs;
      add(verdict, find(rule, spreadSamples(rule, output, worst, progress), progress));
    }
    verdict.grade = verdict.diagnoses.empty() ? Grade::Pass : Grade::Imprecise;
    return Fit::None;
  }

  const Geometry& geometry = rule.reference().geometry();
  const Survey survey = surveyErrors(rule, output, levels, worst, progress);
  const Samples spread = spreadSamples(rule, output, worst, progress);
  const std::vector<Explanation> explanations = testHypotheses(rule, survey, progress);
  const auto addFits = [&](Fit fit) {
    for (const Explanation& one : explanations)
      add(verdict, one.fit == fit ? std::optional(one.diagnosis) : std::nullopt);
  };
  const auto limit = findIndexLimit(survey, geometry, output);
  const auto unwritten = findUnwritten(survey, geometry);
  const auto isolated = findIsolated(survey, geometry);
  const bool zeros = unwritten && survey.wrong[0].output == 0.0;
  verdict.region = survey.box;

  // A simulation that gives the very values beats every fault. Tiny inputs that round to zero do
  // not.
  if (!zeros) add(verdict, matchNarrowArithmetic(rule, spread, progress));
  verdict.grade = verdict.diagnoses.empty() ? Grade::Fail : Grade::Imprecise;
  if (limit && limit->striking) add(verdict, limit->diagnosis);
  // NaN says less than a fault that predicts where it stands; zeros say more.
  if (unwritten && !survey.wrong[0].isFinite()) addFits(Fit::Exact);
  if (unwritten && survey.last + 1 != output.size()) add(verdict, isolated);
  add(verdict, unwritten);
  addFits(Fit::Exact);
  const bool explained = verdict.grade == Grade::Fail && !verdict.diagnoses.empty();

  if (verdict.diagnoses.empty() && !findEdge(survey, geometry)) {
    add(verdict, resembleNarrowSums(rule, spread, progress));
    if (!verdict.diagnoses.empty()) verdict.grade = Grade::Imprecise;
  }
  if (verdict.grade == Grade::Imprecise) return Fit::None;
  if (!explained) add(verdict, isolated);
  addFits(Fit::Rough);
  addFits(Fit::Partial);
  add(verdict, findEdge(survey, geometry));
  if (limit) add(verdict, limit->diagnosis);

  if (verdict.diagnoses.empty()) add(verdict, findLeftovers(survey));
  return explained ? Fit::Exact : explanations.empty() ? Fit::None : explanations[0].fit;
}

}  // namespace matlens
