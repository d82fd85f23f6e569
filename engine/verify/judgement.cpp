#include "engine/verify/judgement.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/verify/explanations/explanation.h"
#include "engine/verify/explanations/narrow_sums.h"
#include "engine/verify/method_fit.h"
#include "engine/verify/second_look.h"

namespace matlens {
namespace {

constexpr size_t mostDiagnoses = 4;
/// Variants of a method that differ in rare ties show only in a pass over all elements.
constexpr int mostRecounts = 4;

/// The faults that have a free number.
constexpr std::array fitted{Cause::Scale, Cause::Offset, Cause::KTail, Cause::Terms};

/// A tally with all that explains it.
struct Account {
  Tally tally;
  Findings findings;
  Box region;
  size_t suspects = 0;

  bool isClean() const { return tally.verdict.beyond == 0 && findings.empty(); }
};

class Judge {
 public:
  Judge(const Methods& methods, int threads, Progress& progress)
      : methods_(methods), threads_(threads), progress_(progress) {}

  Result<Account> judge(Tally tally) const {
    const std::vector<Method> legal = methods_.legal();
    MATLENS_TRY(tally, refit(std::move(tally), legal));
    Account account = explained(std::move(tally), true);
    if (account.tally.verdict.beyond == 0 && !account.findings.empty()) {
      MATLENS_TRY(account, tryLiberties(std::move(account), legal));
    }
    if (account.isClean()) return account;
    const std::optional<DType> sums = methods_.declaredSums();
    if (sums) {
      MATLENS_TRY(account, allowNarrowSums(std::move(account), *sums));
    }
    return account.tally.rule.hasNarrowSums() ? account : confirmPrecision(std::move(account));
  }

 private:
  Account explained(Tally tally, bool withPrecisions) const {
    const Evidence evidence(tally, methods_, progress_);
    Findings findings = explain(evidence, withPrecisions);
    Box region = evidence.region ? evidence.region->box : Box();
    const size_t suspects = evidence.suspects.size();
    return {std::move(tally), std::move(findings), std::move(region), suspects};
  }

  /// Moves to whichever of the methods leaves fewer elements wrong.
  Result<Tally> refit(Tally tally, std::span<const Method> methods) const {
    if (tally.verdict.beyond == 0 || methods.size() < 2) return tally;
    const Evidence evidence(tally, methods_, progress_);
    const Rule& rule = tally.rule;
    Samples samples = forFitting(rule, evidence.wrong, evidence.right);
    std::optional<Tally> best;
    std::optional<Method> last;
    for (int pass = 0; pass < mostRecounts && (best ? *best : tally).verdict.beyond > 0; ++pass) {
      const auto fit = bestFit(rule, samples, fitMethods(rule, methods, samples, progress_));
      if (!fit || fit->method == std::exchange(last, fit->method)) break;
      MATLENS_TRY(Tally other, recount(tally, fit->method, threads_, progress_));
      // What this one got wrong, the next must get right.
      for (const Sample& sample : distinct(other.strained.samples(), 8)) {
        if (sample.isWrong())
          samples.insert(samples.begin(),
                         reconsidered(rule, retakeSample(rule, sample, progress_), progress_));
      }
      if (other.verdict.beyond < (best ? *best : tally).verdict.beyond) best = std::move(other);
    }
    return best ? std::move(*best) : std::move(tally);
  }

  /// A pattern within the allowance may be a liberty, such as a rounded alpha, that was too small
  /// to show so far.
  Result<Account> tryLiberties(Account account, std::span<const Method> legal) const {
    const Rule& rule = account.tally.rule;
    const Evidence evidence(account.tally, methods_, progress_);
    const Samples samples = forFitting(rule, evidence.suspects, evidence.telling);
    const Residuals errors = evidence.residuals(samples);
    std::vector<MethodFit> fits = fitMethods(rule, legal, samples, progress_, true);
    const auto energyOf = [&](const MethodFit& fit) { return errors.of(fit.samples).energy(); };
    // One that adds noise of its own would only drown the pattern.
    const double noise = 2 * misfitOf(rule, samples) + errors.energy() / 16;
    std::erase_if(fits, [&](const MethodFit& fit) {
      return fit.misfit > noise || std::abs(energyOf(fit) / errors.energy() - 1) < 1e-3;
    });
    std::ranges::stable_sort(fits, {}, energyOf);
    for (size_t i = 0; i < std::min<size_t>(fits.size(), mostRecounts); ++i) {
      MATLENS_TRY(Tally tally, recount(account.tally, fits[i].method, threads_, progress_));
      if (Account other = explained(std::move(tally), true); other.isClean()) return other;
    }
    return account;
  }

  /// The allowance of 16-bit sums is so wide that much else fits it. So it applies only where no
  /// fault explains the output, and the errors are of the size that such sums give.
  Result<Account> allowNarrowSums(Account account, DType sums) const {
    // Of explanations that fit alike, the declared one is the likeliest.
    Findings& findings = account.findings;
    const auto own = std::ranges::find(findings, Cause::NarrowAccumulator, &Finding::cause);
    if (own != findings.end() && own->fit == findings[0].fit)
      std::rotate(findings.begin(), own, own + 1);
    const Finding* first = findings.empty() ? nullptr : findings.data();
    const bool replays = first != nullptr && first->fit <= Fit::Exact;
    // With few distinct values, every error is some factor, some terms or some other rounding.
    const bool fitsAnything =
        replays && account.suspects < (first->grade() == Grade::Fail ? 8 : 16) &&
        (first->grade() == Grade::Imprecise || std::ranges::count(fitted, first->cause) > 0);
    if (replays && first->cause != Cause::NarrowAccumulator && !fitsAnything) return account;

    Method method = Methods::summingIn(sums, account.tally.rule.method());
    method.notes.insert(method.notes.begin(),
                        fmt::format("the declared {} sums", traits(sums).longName));
    MATLENS_TRY(Tally tally, recount(account.tally, method, threads_, progress_));
    Account narrow = explained(std::move(tally), false);
    if (!narrow.isClean()) {
      // Few elements stand out of so wide an allowance, so the first look saw such a fault better.
      if (first != nullptr && first->grade() == Grade::Fail && first->fit <= Fit::Rough &&
          (narrow.findings.empty() || narrow.findings[0].fit > Fit::Sharp))
        narrow.findings = findings;
      return narrow;
    }
    const Samples spread = spreadSamples(account.tally.rule, account.tally.output, progress_);
    const bool replayed = replays && first->cause == Cause::NarrowAccumulator;
    return replayed || noWorseThanNarrowSums(narrow.tally.rule, spread, progress_) ? narrow
                                                                                   : account;
  }

  /// A lower precision was fitted to samples. It stands if it explains every element, and it may
  /// uncover a fault that its errors hid.
  Result<Account> confirmPrecision(Account account) const {
    Findings& findings = account.findings;
    while (!findings.empty() && findings[0].method) {
      Finding precision = findings[0];
      MATLENS_TRY(Tally tally, recount(account.tally, *precision.method, threads_, progress_));
      if (!tally.rule.hasNarrowSums() && tally.verdict.beyond > 0) {
        std::vector<Method> variants = methods_.lowerPrecisions();
        std::erase_if(variants, [&](const Method& one) {
          return one.cause != precision.cause || one.cuts != precision.method->cuts;
        });
        MATLENS_TRY(Tally other, refit(account.tally, variants));
        if (other.verdict.beyond < tally.verdict.beyond && other.rule.method().cause) {
          tally = std::move(other);
          precision.message = describeMatch(tally.rule.method());
        }
      }
      // What was found within the allowance has beaten chance, and so is not given up.
      if (account.tally.verdict.beyond > 0 &&
          4 * tally.verdict.beyond > account.tally.verdict.beyond) {
        findings.erase(findings.begin());
        continue;
      }
      Account lower = explained(std::move(tally), false);
      if (lower.isClean()) {
        findings[0] = precision;
        break;
      }
      // What explains everything alone is simpler than a precision and a rest.
      if (findings.size() > 1 && findings[1].fit <= Fit::Exact) {
        findings.erase(findings.begin());
        continue;
      }
      precision.message += " That explains most of the errors, but not all.";
      if (precision.fit <= Fit::Exact) {
        if (!lower.findings.empty()) precision.fit = lower.findings[0].fit;
        lower.findings.push_back(precision);
      }
      lower.tally.verdict.grade = Grade::Fail;
      return lower;
    }
    return account;
  }

  const Methods& methods_;
  int threads_;
  Progress& progress_;
};

/// Once something reproduces the output, what does less is not worth reading.
std::vector<Diagnosis> diagnosesOf(const Findings& findings) {
  std::vector<Diagnosis> diagnoses;
  for (const Finding& finding : findings) {
    const bool worthReading =
        finding.fit == findings[0].fit ||
        (findings[0].fit > Fit::Exact && finding.grade() == findings[0].grade());
    if (worthReading && diagnoses.size() < mostDiagnoses &&
        std::ranges::count(diagnoses, nameOf(finding.cause), &Diagnosis::id) == 0)
      diagnoses.push_back(finding.diagnosis());
  }
  return diagnoses;
}

std::string describe(const Tally& tally, bool explained) {
  const Verdict& verdict = tally.verdict;
  const Shape& shape = tally.output.shape();
  const std::string_view name = traits(tally.rule.oracle().dtype).longName;
  const std::vector<std::string>& notes = tally.rule.method().notes;
  if (verdict.elements == 0) return "Out is empty, so there is nothing to check.";
  if (verdict.beyond > 0) {
    return fmt::format(
        "{} of {} {} beyond {} rounding{}; the worst is Out{}.{}", formatCount(verdict.beyond),
        countOf(verdict.elements, "element"), verdict.beyond == 1 ? "is" : "are", name,
        tally.rule.method().cause || tally.rule.hasNarrowSums() ? ", even at a lower precision"
                                                                : "",
        formatShape(unravel(verdict.share.element, shape)),
        explained ? ""
                  : fmt::format(" No known fault explains the errors, which lie in {}.",
                                describeBox(verdict.region, shape)));
  }
  if (verdict.grade != Grade::Pass)
    return fmt::format("The errors are small, but they are not those of {} rounding.", name);

  const bool exact = verdict.absolute.element < 0 && verdict.overflowed == 0 &&
                     tally.rule.method().variation == Variation();
  std::string text = exact ? "Every element equals the reference."
                           : fmt::format("Rounding in {} explains every element{}{}.", name,
                                         notes.empty() ? "" : ", allowing for ", listOf(notes));
  if (verdict.overflowed > 0) {
    text += fmt::format(" In {} the sum overflows, at least in some orders.",
                        countOf(verdict.overflowed, "element"));
  }
  return text;
}

}  // namespace

Rule likeliestRule(std::shared_ptr<const Oracle> oracle, double quantum, const Methods& methods,
                   const Tensor& output, const Progress& progress) {
  const std::vector<Method> legal = methods.legal();
  Rule first(std::move(oracle), legal[0], quantum);
  // A flush alone rarely changes anything, so it waits for the first pass.
  if (legal.size() == 1 || (legal.size() == 2 && legal[1].flushesSums)) return first;
  const Samples samples = forFitting(first, spreadSamples(first, output, progress), {});
  if (misfitOf(first, samples) == 0 && std::ranges::none_of(samples, &Sample::isWrong))
    return first;
  const auto best = bestFit(first, samples, fitMethods(first, legal, samples, progress, true));
  return best ? first.with(best->method) : first;
}

Result<void> conclude(Tally& tally, const Methods& methods, int threads, Progress& progress) {
  MATLENS_TRY(Account account, Judge(methods, threads, progress).judge(std::move(tally)));
  const bool clean = account.isClean();
  tally = std::move(account.tally);
  Verdict& verdict = tally.verdict;
  const Findings& findings = account.findings;
  if (!clean && verdict.grade == Grade::Pass)
    verdict.grade = findings.empty() ? Grade::Fail : findings[0].grade();
  verdict.region = account.region;
  verdict.diagnoses = diagnosesOf(findings);
  verdict.message = describe(tally, !findings.empty() && findings[0].grade() == verdict.grade);
  return progress.check();
}

}  // namespace matlens
