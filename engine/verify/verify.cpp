#include "engine/verify/verify.h"

#include <fmt/format.h>

#include <cstring>

#include "engine/core/text.h"
#include "engine/verify/blind_spots.h"
#include "engine/verify/diagnose.h"
#include "engine/verify/narrow.h"
#include "engine/verify/premises.h"
#include "engine/verify/survey.h"
#include "engine/verify/tally.h"
#include "engine/verify/wrong_shape.h"

namespace matlens {
namespace {

std::string describe(const Tally& tally, const Reference& original) {
  const Verdict& verdict = tally.verdict;
  const Shape& shape = tally.output.shape();
  const std::string_view name = traits(original.problem().dtype).longName;
  if (verdict.elements == 0) return "Out is empty, so there is nothing to check.";
  if (verdict.beyond > 0) {
    return fmt::format("{} of {} {} beyond {} rounding; the worst is Out{}.{}",
                       formatCount(verdict.beyond), countOf(verdict.elements, "element"),
                       verdict.beyond == 1 ? "is" : "are", name,
                       formatShape(unravel(verdict.share.element, shape)),
                       verdict.diagnoses.empty()
                           ? fmt::format(" No known fault explains the errors, which lie in {}.",
                                         describeBox(verdict.region, shape))
                           : "");
  }
  if (verdict.grade == Grade::Imprecise)
    return fmt::format("The errors are small, but they are not those of {} rounding.", name);

  std::vector<std::string> concessions =
      describeConcessions(tally.rule, original, tally.output.dtype());
  if (concessions.size() > 1) concessions.back().insert(0, "and ");
  const bool exact = verdict.share.element < 0 && verdict.overflowed == 0 &&
                     tally.rule.reference().operands().a.data() == original.operands().a.data();
  std::string text = exact
                         ? "Every element equals the reference."
                         : fmt::format("Rounding in {} explains every element{}{}.", name,
                                       concessions.empty() ? "" : ", allowing for ",
                                       fmt::join(concessions, concessions.size() > 2 ? ", " : " "));
  if (verdict.overflowed > 0) {
    text += fmt::format(" In {} the sum overflows, at least in some orders.",
                        countOf(verdict.overflowed, "element"));
  }
  return text;
}

Fit diagnose(Tally& tally, const Progress& progress) {
  return diagnose(tally.rule, tally.output, tally.levelData(), progress, tally.verdict);
}

/// The allowance of 16-bit sums is so wide that zeros may fit it. So it replaces that of `tally`
/// only where no fault explains the output, and the errors are of the size that such sums give.
Result<void> allowNarrowSums(DType sums, Fit fit, Tally& tally, int threads, Progress& progress) {
  if (tally.verdict.grade == Grade::Pass || fit == Fit::Exact) return {};
  Premises premises = tally.rule.premises();
  premises.sums = sums;
  MATLENS_TRY(Tally narrow,
              Tally::start(Rule(tally.rule.reference(), premises), tally.output, tally.everyLevel));
  MATLENS_CHECK(
      countErrors(narrow.rule.reference(), std::array{&narrow}, nullptr, threads, progress));
  diagnose(narrow, progress);
  const Samples samples = spreadSamples(tally.rule, tally.output, -1, progress);
  const bool comparable =
      samples.empty() || noWorseThanSumsIn(formatOf(sums), tally.rule, samples, progress);
  // Few elements stand out of so wide an allowance, so the first look saw such a fault better.
  if (narrow.verdict.grade == Grade::Fail && fit == Fit::Rough)
    narrow.verdict.diagnoses = tally.verdict.diagnoses;
  if (comparable || narrow.verdict.grade == Grade::Fail) tally = std::move(narrow);
  return {};
}

Result<void> conclude(const Reference& reference, const Candidate& candidate, Tally& tally,
                      int threads, Progress& progress) {
  if (candidate.output.size() == tally.output.size()) {
    const Fit fit = diagnose(tally, progress);
    if (const auto sums = intendedSums(reference.problem(), candidate.arithmetic)) {
      MATLENS_CHECK(allowNarrowSums(*sums, fit, tally, threads, progress));
    }
    MATLENS_CHECK(progress.check());
    tally.verdict.message = describe(tally, reference);
  }
  if (candidate.output.shape() != reference.shape()) {
    failForShape(reference.problem(), candidate.output.shape(), tally.verdict);
  } else if (candidate.arithmetic.foreign && tally.verdict.grade == Grade::Pass) {
    tally.verdict.blindSpots = findBlindSpots(tally.rule, tally.output, progress);
  }
  return progress.check();
}

}  // namespace

double ErrorMaps::bytes(DType type, Index elements, Index candidates) {
  return static_cast<double>(elements) *
         static_cast<double>(traits(traits(type).accumulator).bytes + candidates);
}

Result<Tensor> inShape(const Tensor& output, const Shape& shape) {
  if (output.size() == elementCount(shape)) return output.reshaped(shape);
  MATLENS_TRY(Tensor blank, Tensor::allocate(output.dtype(), shape));
  std::memset(blank.data(), 0xff, blank.bytes());
  return blank;
}

Result<std::vector<Verdict>> verify(const Reference& reference,
                                    std::span<const Candidate> candidates, int threads,
                                    Progress& progress, ErrorMaps* maps) {
  progress.begin("Verifying");
  const bool integerData = hasIntegerData(reference);
  std::vector<Tally> tallies;
  for (const Candidate& candidate : candidates) {
    MATLENS_TRY(const Tensor output, inShape(candidate.output, reference.shape()));
    MATLENS_TRY(Rule rule,
                chooseRule(reference, integerData, {output, candidate.arithmetic}, progress));
    MATLENS_TRY(Tally tally, Tally::start(std::move(rule), output, maps != nullptr));
    tallies.push_back(std::move(tally));
  }

  std::vector<Tally*> together;
  for (Tally& tally : tallies) {
    const Reference& own = tally.rule.reference();
    if (own.operands().a.data() == reference.operands().a.data()) {
      together.push_back(&tally);
    } else {
      MATLENS_CHECK(countErrors(own, std::array{&tally}, nullptr, threads, progress));
    }
  }
  if (maps != nullptr) {
    MATLENS_TRY(maps->reference,
                Tensor::allocate(traits(reference.problem().dtype).accumulator, reference.shape()));
  }
  if (maps != nullptr || !together.empty()) {
    MATLENS_CHECK(countErrors(reference, together, maps != nullptr ? &maps->reference : nullptr,
                              threads, progress));
  }

  progress.begin("Diagnosing");
  std::vector<Verdict> verdicts;
  for (size_t i = 0; i < tallies.size(); ++i) {
    MATLENS_CHECK(conclude(reference, candidates[i], tallies[i], threads, progress));
    verdicts.push_back(std::move(tallies[i].verdict));
    if (maps == nullptr) continue;
    maps->levels.push_back(tallies[i].levels);
    maps->rules.push_back(tallies[i].rule);
  }
  return verdicts;
}

Inspection inspect(const Rule& rule, const Tensor& output, Index element) {
  const Sample sample = takeSample(rule, output, element);
  const Assessment assessment = rule.judge(element, sample.expected, sample.output, Progress());
  return {sample.output, sample.expected.value, sample.error,
          assessment.error / rule.outputUlp(sample.expected), assessment};
}

}  // namespace matlens
