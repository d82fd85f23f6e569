#include "engine/verify/hypotheses.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "engine/core/text.h"

namespace matlens {
namespace {

/// What a hypothesis says an element is, if it can say.
using Predictor = std::function<std::optional<Expected>(const Sample&)>;

class Tester {
 public:
  Tester(const Rule& rule, const Survey& survey, const Progress& progress)
      : rule_(rule),
        problem_(rule.reference().problem()),
        product_(problem_, rule.reference().operands()),
        survey_(survey),
        progress_(progress),
        distinct_(distinct(survey.wrong)) {
    std::erase_if(distinct_, [](const Sample& sample) { return !sample.isFinite(); });
    const auto count = static_cast<double>(distinct_.size());
    Value mean;
    double square = 0;
    for (const Sample& sample : distinct_) {
      mean += sample.error / count;
      square += std::norm(sample.error) / count;
      // Small whole numbers match by chance far more often than their allowance suggests.
      bits_ += std::clamp(std::log2(std::abs(sample.error) / sample.allowance), 0.0,
                          rule.premises().integerData ? 4.0 : 16.0);
    }
    if (count >= 8)
      leeway_ =
          std::max(std::abs(mean) / 32, std::sqrt(std::max(square - std::norm(mean), 0.0)) / 3);
  }

  std::vector<Explanation> run() {
    for (const Fault& fault : faultsOf(problem_)) tryFault(fault);
    if (distinct_.empty()) return found_;
    findTerms();
    findPartners();
    findFactor();
    findOffset();
    return found_;
  }

 private:
  /// How far an output is from a prediction, beyond rounding. At most 0 where they match.
  double excess(const Expected& predicted, Value output) const {
    if (std::isfinite(std::abs(predicted.value)) && std::isfinite(std::abs(output))) {
      return std::abs(output - predicted.value) - 2 * rule_.allowance(predicted);
    }
    return rule_.assess(predicted, output).share <= 1 ? 0 : HUGE_VAL;
  }

  Fit fitOf(const Predictor& predict) const {
    bool exact = true, improves = false;
    size_t known = 0;
    for (const Sample& sample : survey_.wrong) {
      const auto predicted = progress_.cancelled() ? std::nullopt : predict(sample);
      if (!predicted) continue;
      const double beyond = excess(*predicted, sample.output);
      if (beyond > leeway_) return Fit::None;
      exact &= beyond <= 0;
      // Errors that are barely beyond rounding fit anything.
      const bool clear =
          rule_.premises().integerData || !(std::abs(sample.error) < 3 * sample.allowance);
      improves |=
          clear && !(std::abs(sample.output - predicted->value) > std::abs(sample.error) / 2);
      ++known;
    }
    if (!improves || 4 * known < survey_.wrong.size()) return Fit::None;
    for (const Sample& sample : survey_.right) {
      const auto predicted = progress_.cancelled() ? std::nullopt : predict(sample);
      if (predicted && excess(*predicted, sample.output) > (exact ? 0 : leeway_)) {
        return exact && bits_ >= 24 && distinct_.size() >= 3 ? Fit::Partial : Fit::None;
      }
    }
    return exact ? Fit::Exact : Fit::Rough;
  }

  bool add(Fit fit, const std::string& id, const std::string& message) {
    const std::array<std::string, 3> riders{
        "", " It fits only roughly, as with a lower precision too.",
        fmt::format(" That holds only within {}.",
                    describeBox(survey_.box, product_.geometry().shape))};
    if (fit != Fit::None) found_.push_back({fit, {id, message + riders[static_cast<size_t>(fit)]}});
    return fit != Fit::None;
  }

  bool isSettled(std::string_view id) const {
    return std::ranges::any_of(found_, [&](const Explanation& one) {
      return one.fit == Fit::Exact && one.diagnosis.id == id;
    });
  }

  bool tryFault(const Fault& fault) {
    return !isSettled(fault.id) &&
           add(fitOf([&](const Sample& sample) { return product_.at(fault, sample.element); }),
               fault.id, fault.message);
  }

  /// The place at which every sum stopped, or at which it started afresh.
  void findTerms() {
    const Index depth = product_.geometry().depth;
    if (depth < 2 || depth > (1 << 24)) return;
    std::array<std::vector<float>, 2> misfit{std::vector<float>(depth + 1),
                                             std::vector<float>(depth + 1)};
    for (const Sample& sample : std::span(distinct_).first(std::min<size_t>(distinct_.size(), 8))) {
      if (progress_.cancelled()) return;
      Value sum;
      Index k = 0;
      product_.forEachTerm({}, sample.element, [&](Value a, Value b) {
        sum += problem_.alpha * a * b;
        misfit[0][++k] += static_cast<float>(
            std::norm((sum + sample.expected.addend - sample.output) / sample.allowance));
        misfit[1][k] += static_cast<float>(std::norm((sample.error + sum) / sample.allowance));
      });
    }
    for (const bool dropsFirst : {false, true}) {
      const std::vector<float>& misfits = misfit[dropsFirst ? 1 : 0];
      const float least = *std::min_element(&misfits[1], &misfits[depth]);
      // Among cuts that fit alike, a multiple of a block size is the likeliest.
      std::uint64_t cut = 1;
      for (std::uint64_t k = 1; k < static_cast<std::uint64_t>(depth); ++k) {
        const auto fits = [&](std::uint64_t at) { return misfits[at] <= least + 1; };
        if (fits(k) && (!fits(cut) || std::countr_zero(k) >= std::countr_zero(cut))) cut = k;
      }
      const auto at = static_cast<Index>(cut);
      tryFault(dropsFirst ? summingOnly(at, depth, depth) : summingOnly(0, at, depth));
    }
  }

  /// For each wrong item or head, the one of `count` partners that it took instead of `right`.
  /// `pair` puts such a choice into a fault.
  std::optional<std::pair<Index, Index>> findPairing(
      Index Site::* user, Index count, const Remap& right,
      const std::function<Fault(const Remap&)>& pair) const {
    const Index reach = std::clamp<Index>((1 << 20) / product_.geometry().depth, 2, 128);
    std::map<Index, Index> taken;
    for (const Sample& sample : survey_.wrong) {
      const Index index = product_.geometry().siteOf(sample.element).*user;
      if (taken.contains(index)) continue;
      // The first few, and the neighbours of the right one.
      const Index near = std::max(right(index) - reach, reach);
      std::pair closest(HUGE_VAL, Index{0});
      for (Index partner = 0; partner < std::min(count, right(index) + reach);
           partner = partner + 1 == reach ? near : partner + 1) {
        const Expected predicted =
            product_.at(pair([&](Index) { return partner; }), sample.element).value();
        double distance = excess(predicted, sample.output) <= 0 ? 0 : HUGE_VAL;
        // Several may match one element by chance, so the others of that item have a say.
        for (const Sample& other : survey_.wrong) {
          if (distance != 0 || product_.geometry().siteOf(other.element).*user != index) continue;
          distance = std::max(
              excess(product_.at(pair([&](Index) { return partner; }), other.element).value(),
                     other.output),
              0.0);
        }
        closest = std::min(closest, std::pair(distance, partner));
      }
      if (closest.first > 0 || progress_.cancelled()) return std::nullopt;
      taken[index] = closest.second;
    }
    const double freedom =
        static_cast<double>(taken.size()) * std::log2(std::min(count, 3 * reach));
    return bits_ >= freedom + 10 ? std::optional<std::pair<Index, Index>>(*taken.begin())
                                 : std::nullopt;
  }

  void findPartners() {
    const Geometry& g = product_.geometry();
    if (g.depth == 0 || isSettled("batch-pairing") || isSettled("kv-heads")) return;
    const Remap ofA = [&](Index item) { return g.itemOf(g.a, item); };
    const Remap ofB = [&](Index item) { return g.itemOf(g.b, item); };
    if (const auto found = findPairing(&Site::item, elementCount(g.b.batch), ofB,
                                       [](const Remap& map) { return Fault{.itemB = map}; })) {
      add(Fit::Exact, "batch-pairing",
          fmt::format("Item {} used B's item {}, not its item {}.", found->first, found->second,
                      ofB(found->first)));
    }
    if (const auto found = findPairing(&Site::item, elementCount(g.a.batch), ofA,
                                       [](const Remap& map) { return Fault{.itemA = map}; })) {
      add(Fit::Exact, "batch-pairing",
          fmt::format("Item {} used A's item {}, not its item {}.", found->first, found->second,
                      ofA(found->first)));
    }
    const auto both = [&](const Remap& map) {
      return Fault{.itemA = [=](Index item) { return ofA(map(item)); },
                   .itemB = [=](Index item) { return ofB(map(item)); }};
    };
    if (const auto found = findPairing(&Site::item, elementCount(g.batch), std::identity(), both)) {
      add(Fit::Exact, "batch-pairing",
          fmt::format("Item {} holds the product of item {}.", found->first, found->second));
    }
    const Remap slice = [&](Index head) { return head / (g.heads / g.kvHeads); };
    if (const auto found = findPairing(&Site::head, g.kvHeads, slice,
                                       [](const Remap& map) { return Fault{.slice = map}; })) {
      add(Fit::Exact, "kv-heads",
          fmt::format("Head {} used key/value head {}, not {}.", found->first, found->second,
                      slice(found->first)));
    }
  }

  /// The least-squares multiple of `basis` that the errors are.
  Value fitErrorsTo(const std::function<Value(const Sample&)>& basis) const {
    Value along;
    double length = 0;
    for (const Sample& sample : distinct_) {
      const Value direction = basis(sample) / sample.allowance;
      along += std::conj(direction) * (sample.error / sample.allowance);
      length += std::norm(direction);
    }
    return along / length;
  }

  void findFactor() {
    for (const bool withAddend : {false, true}) {
      const auto scaled = [&](const Sample& sample) {
        return sample.expected.value - (withAddend ? 0 : sample.expected.addend);
      };
      const Value factor = 1.0 + fitErrorsTo(scaled);
      const double power = std::log2(std::abs(factor));
      // One element is always some multiple of the right one.
      const bool telling = survey_.count > 1 ||
                           (survey_.right.empty() && std::abs(power - std::round(power)) < 1e-3);
      if (!std::isfinite(power) || !telling ||
          (factor != 0.0 &&
           std::ranges::all_of(distinct_, [](const Sample& one) { return one.output == 0.0; })))
        continue;
      const Fault fault{
          .id = "scale",
          .message =
              fmt::format("The output is {} times the right product.", formatValue(factor, 5)),
          .alpha = problem_.alpha * factor,
          .beta = withAddend && problem_.readsAddend() ? std::optional(problem_.beta * factor)
                                                       : std::nullopt};
      if (!tryFault(fault)) continue;
      if (std::abs(factor - 2.0) < 1e-2)
        add(found_.back().fit, "stale-output",
            "That also happens when a second run adds to the first one's output.");
      return;
    }
  }

  void findOffset() {
    if (distinct_.size() < 3) return;
    const Value offset = fitErrorsTo([](const Sample&) { return 1.0; });
    const Fit fit = fitOf([&](const Sample& sample) {
      Expected shifted = sample.expected;
      shifted.value += offset;
      shifted.addend += offset;
      return shifted;
    });
    add(fit, "stale-output",
        fmt::format(
            "The output is the right product plus {}, as when it is added to what Out held before.",
            formatValue(offset, 5)));
  }

  const Rule& rule_;
  const Problem& problem_;
  FaultyProduct product_;
  const Survey& survey_;
  const Progress& progress_;
  Samples distinct_;   ///< The finite wrong samples that differ.
  double leeway_ = 0;  ///< What a rough fit may leave of an error.
  double bits_ = 0;    ///< How unlikely it is that all of them match by chance.
  std::vector<Explanation> found_;
};

}  // namespace

std::vector<Explanation> testHypotheses(const Rule& rule, const Survey& survey,
                                        const Progress& progress) {
  std::vector<Explanation> found = Tester(rule, survey, progress).run();
  std::ranges::stable_sort(found, {}, &Explanation::fit);
  return found;
}

}  // namespace matlens
