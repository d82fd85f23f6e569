#include "engine/verify/verify.h"

#include <cstring>

#include "engine/verify/blind_spots.h"
#include "engine/verify/digits.h"
#include "engine/verify/judgement.h"
#include "engine/verify/second_look.h"
#include "engine/verify/wrong_shape.h"

namespace matlens {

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

Result<std::vector<Verdict>> verify(const std::shared_ptr<const Oracle>& oracle,
                                    std::span<const Candidate> candidates, int threads,
                                    Progress& progress, ErrorMaps* maps) {
  progress.begin("Verifying");
  const Shape& shape = oracle->grid.shape;
  const double quantum = quantumOf(*oracle);
  std::vector<Methods> methods;
  std::vector<Tally> tallies;
  for (const Candidate& candidate : candidates) {
    MATLENS_TRY(const Tensor output, inShape(candidate.output, shape));
    const Methods& own = methods.emplace_back(*oracle, Candidate{output, candidate.claims});
    MATLENS_TRY(Tally tally, Tally::start(likeliestRule(oracle, quantum, own, output, progress),
                                          output, maps != nullptr));
    tallies.push_back(std::move(tally));
  }

  // Those whose inputs are as given share one reference.
  std::vector<Tally*> together;
  for (Tally& tally : tallies) {
    if (tally.rule.method().variation == Variation()) {
      together.push_back(&tally);
    } else {
      MATLENS_CHECK(
          countErrors(tally.rule.reference(), std::array{&tally}, nullptr, threads, progress));
    }
  }
  if (maps != nullptr) {
    MATLENS_TRY(maps->reference, Tensor::allocate(traits(oracle->dtype).accumulator, shape));
  }
  if (maps != nullptr || !together.empty()) {
    MATLENS_CHECK(countErrors(Reference(oracle), together,
                              maps != nullptr ? &maps->reference : nullptr, threads, progress));
  }

  progress.begin("Diagnosing");
  std::vector<Verdict> verdicts;
  for (size_t i = 0; i < tallies.size(); ++i) {
    Tally& tally = tallies[i];
    const auto& [given, claims] = candidates[i];
    if (given.size() == tally.output.size())
      MATLENS_CHECK(conclude(tally, methods[i], threads, progress));
    if (given.shape() != shape) {
      failForShape(*oracle, given.shape(), tally.verdict);
    } else if (claims.foreign && tally.verdict.grade == Grade::Pass) {
      tally.verdict.blindSpots = findBlindSpots(tally.rule, tally.output, progress);
    }
    MATLENS_CHECK(progress.check());
    verdicts.push_back(std::move(tally.verdict));
    if (maps == nullptr) continue;
    maps->levels.push_back(tally.levels);
    maps->rules.push_back(tally.rule);
  }
  return verdicts;
}

Inspection inspect(const Rule& rule, const Tensor& output, Index element) {
  const Progress progress;
  const Sample sample = reconsidered(rule, takeSample(rule, output, element, progress), progress);
  return {sample.output, sample.expected.value, sample.error(),
          sample.assessment.error / rule.outputUlp(sample.expected), sample.assessment};
}

}  // namespace matlens
