#include "engine/verify/verify.h"

#include <cmath>

#include "engine/core/text.h"
#include "engine/platform/memory.h"
#include "engine/verify/narrow.h"

namespace matlens {
namespace {

/// A second look costs about ten naive sums. Once a task has confirmed this many wrong elements the
/// grade is settled, and it counts the rest by the quick allowance.
constexpr Index mostConfirmations = 4;

void merge(const Verdict& part, Verdict& whole) {
  whole.elements += part.elements;
  whole.beyond += part.beyond;
  whole.overflowed += part.overflowed;
  for (const auto measure :
       {&Verdict::absolute, &Verdict::relative, &Verdict::ulps, &Verdict::share}) {
    if ((part.*measure).element >= 0)
      (whole.*measure).include((part.*measure).value, (part.*measure).element);
  }
  for (size_t level = 0; level < whole.histogram.size(); ++level) {
    whole.histogram[level] += part.histogram[level];
  }
}

void judgeRow(const Rule& rule, const Tensor& output, Index first, std::span<const Expected> row,
              const Progress& progress, Verdict& verdict, ErrorLevel* levels) {
  const bool complex = isComplex(output.dtype());
  std::array<double, 2 * Reference::tileSize> parts;  // NOLINT(*-member-init): read fills it.
  output.read(first, 1, std::ssize(row), parts.data());
  for (Index j = 0; j < std::ssize(row); ++j) {
    const Index element = first + j;
    const Expected& expected = row[j];
    const Value value = complex ? Value(parts[2 * j], parts[2 * j + 1]) : Value(parts[j]);
    Assessment assessment = rule.assess(expected, value);
    if (assessment.share > 1 && verdict.beyond < mostConfirmations) {
      assessment = rule.reconsider(element, expected, value, progress);
    }
    const ErrorLevel level = levelOf(assessment.share);
    ++verdict.histogram[level];
    if (levels != nullptr) levels[element] = level;
    verdict.beyond += level > limitLevel ? 1 : 0;
    verdict.overflowed += assessment.overflow ? 1 : 0;
    if (assessment.error == 0) continue;
    const double size = sizeOf(expected.value);
    verdict.share.include(assessment.share, element);
    verdict.absolute.include(assessment.error, element);
    verdict.ulps.include(assessment.error / rule.outputUlp(expected), element);
    if (size > 0) verdict.relative.include(assessment.error / size, element);
  }
  verdict.elements += std::ssize(row);
}

std::string describe(const Verdict& verdict, const Candidate& candidate, DType type) {
  const std::string_view name = traits(type).longName;
  if (verdict.elements == 0) return "Out is empty, so there is nothing to check.";
  if (verdict.beyond > 0) {
    return fmt::format("{} of {} {} beyond {} rounding; the worst is Out{}.",
                       formatCount(verdict.beyond), countOf(verdict.elements, "element"),
                       verdict.beyond == 1 ? "is" : "are", name,
                       formatShape(unravel(verdict.share.element, candidate.output.shape())));
  }
  if (verdict.grade == Grade::Imprecise) {
    return fmt::format("The errors are small, but they are not those of {} rounding.", name);
  }
  const bool exact = verdict.share.element < 0 && verdict.overflowed == 0;
  std::string text = exact
                         ? "Every element equals the reference."
                         : fmt::format("Rounding in {} explains every element{}.", name,
                                       candidate.arithmetic.truncates
                                           ? ", allowing for tensor cores that truncate as they sum"
                                           : "");
  if (verdict.overflowed > 0) {
    text += fmt::format(" In {} the sum overflows, at least in some orders.",
                        countOf(verdict.overflowed, "element"));
  }
  return text;
}

Result<void> allocate(ErrorMaps& maps, DType type, const Shape& shape, size_t candidates) {
  MATLENS_TRY(maps.reference, Tensor::allocate(traits(type).accumulator, shape));
  maps.levels.resize(candidates);
  for (auto& levels : maps.levels) {
    MATLENS_TRY(levels, allocateBytes(elementCount(shape)));
  }
  return {};
}

}  // namespace

double ErrorMaps::bytes(DType type, Index elements, Index candidates) {
  return static_cast<double>(elements) *
         static_cast<double>(traits(traits(type).accumulator).bytes + candidates);
}

Result<std::vector<Verdict>> verify(const Reference& reference,
                                    std::span<const Candidate> candidates, int threads,
                                    Progress& progress, ErrorMaps* maps) {
  progress.begin("Verifying");
  const DType type = reference.problem().dtype;
  if (maps != nullptr) MATLENS_CHECK(allocate(*maps, type, reference.shape(), candidates.size()));
  const bool integerData = hasIntegerData(reference);
  std::vector<Rule> rules;
  for (const Candidate& candidate : candidates) {
    rules.emplace_back(reference, integerData, candidate.output.dtype(), candidate.arithmetic);
  }

  std::vector<Verdict> verdicts(candidates.size());
  std::mutex mutex;
  const auto judgeTiles = [&](Index begin, Index end) {
    std::vector<Verdict> parts(candidates.size());
    reference.computeTiles(
        begin, end, Reference::Detail::WithMagnitudes, progress,
        [&](Index first, std::span<const Expected> row) {
          for (size_t c = 0; c < candidates.size(); ++c) {
            auto* levels =
                maps != nullptr ? reinterpret_cast<ErrorLevel*>(maps->levels[c].get()) : nullptr;
            judgeRow(rules[c], candidates[c].output, first, row, progress, parts[c], levels);
          }
          if (maps != nullptr) storeValues(row, maps->reference, first);
        });
    const std::scoped_lock lock(mutex);
    for (size_t c = 0; c < candidates.size(); ++c) merge(parts[c], verdicts[c]);
  };
  MATLENS_CHECK(
      forEachRange(reference.tileCount(), reference.tilesPerTask(), threads, progress, judgeTiles));

  for (size_t c = 0; c < candidates.size(); ++c) {
    Verdict& verdict = verdicts[c];
    if (auto narrow =
            findNarrowArithmetic(reference, rules[c], candidates[c].output, verdict, progress)) {
      verdict.grade = Grade::Imprecise;
      verdict.diagnoses.push_back(std::move(*narrow));
    } else if (verdict.beyond > 0) {
      verdict.grade = Grade::Fail;
    }
    verdict.message = describe(verdict, candidates[c], type);
  }
  MATLENS_CHECK(progress.check());
  return verdicts;
}

Inspector::Inspector(Reference reference)
    : reference_(std::move(reference)), integerData_(hasIntegerData(reference_)) {}

Inspection Inspector::inspect(const Candidate& candidate, Index element) const {
  const Rule rule(reference_, integerData_, candidate.output.dtype(), candidate.arithmetic);
  const Expected expected = reference_.at(element);
  const Value output = candidate.output.at(element);
  Assessment assessment = rule.assess(expected, output);
  if (assessment.share > 1) assessment = rule.reconsider(element, expected, output, Progress());
  return {output, expected.value, expected.errorOf(output),
          assessment.error / rule.outputUlp(expected), assessment};
}

}  // namespace matlens
