#include "engine/plan/unknowns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include "engine/plan/alignment.h"

namespace matlens {
namespace {

/// Each takes some microseconds, and real problems need a handful.
constexpr int mostAttempts = 120;
constexpr int mostRepairs = 24;

Result<void> evaluate(SymbolicSize& size, const std::vector<NamedSize>& names) {
  Shape factors{size.factor};
  for (const auto& [name, exponent] : size.unknowns)
    factors.insert(factors.end(), exponent, std::ranges::find(names, name, &NamedSize::name)->size);
  MATLENS_CHECK(checkLimits(factors));
  size.value = elementCount(factors);
  return {};
}

/// Works the stand-ins of `problem.names` into its shapes and head counts.
Result<Problem> substituted(Problem problem) {
  for (Operand* operand : {&problem.a, &problem.b, problem.addend ? &*problem.addend : nullptr}) {
    if (operand == nullptr || operand->symbols.empty()) continue;
    for (SymbolicSize& size : operand->symbols) MATLENS_CHECK(evaluate(size, problem.names));
    operand->shape = valuesOf(operand->symbols);
    MATLENS_CHECK(checkLimits(operand->shape));
  }
  if (problem.headsSymbol) {
    MATLENS_CHECK(evaluate(*problem.headsSymbol, problem.names));
    problem.heads = problem.headsSymbol->value;
  }
  if (problem.kvHeadsSymbol) {
    MATLENS_CHECK(evaluate(*problem.kvHeadsSymbol, problem.names));
    problem.kvHeads = problem.kvHeadsSymbol->value;
  }
  return problem;
}

/// Whether a stand-in may be 0, which no count of heads may.
bool mayBeEmpty(const Problem& problem) { return !problem.headsSymbol && !problem.kvHeadsSymbol; }

/// With their exponents. An axis of Out may be an unknown of its own, `max(P, Q)`, that holds
/// names.
std::vector<std::pair<NamedSize, int>> namesIn(const SymbolicSize& size, const Problem& problem) {
  std::vector<std::pair<NamedSize, int>> found;
  for (const auto& [name, exponent] : size.unknowns) {
    for (const NamedSize& named : problem.names) {
      const bool within = name.ends_with(')') && name.find(named.name) != std::string::npos;
      if (!named.bound && (named.name == name || within)) found.emplace_back(named, exponent);
    }
  }
  return found;
}

/// Changes to one stand-in each: first those that mend the condition, then some that open the way.
std::vector<NamedSize> repairs(const Problem& problem, const Condition& broken) {
  const auto& [kind, left, right, holds] = broken;
  const bool empty = left.value == 0 || right.value == 0;
  if (kind == Condition::Kind::Equal && !mayEqual(left, right)) return {};
  // In lowest terms, left / right is excess / lack.
  const Index common = std::gcd(left.value, right.value);
  const Index lack = right.value / common;
  const Index excess = kind == Condition::Kind::Multiple ? 1 : left.value / common;
  const SymbolicSize ratio = right.value == 0  ? left
                             : left.value == 0 ? SymbolicSize() / right
                                               : left / right;

  std::vector<NamedSize> mending;
  std::vector<NamedSize> nearing;
  for (const auto& power : namesIn(ratio, problem)) {
    const NamedSize& named = power.first;
    const int exponent = power.second;
    const auto offer = [&](std::vector<NamedSize>& list, double factor) {
      const double size = static_cast<double>(named.size) * factor;
      if (size < 0x1p53 && std::abs(size - std::rint(size)) < 1e-9 &&
          (size > 0 || mayBeEmpty(problem)))
        list.push_back({named.name, std::llround(size), false});
    };
    offer(mending,
          std::pow(static_cast<double>(lack) / static_cast<double>(excess), 1.0 / exponent));
    // Growing one side only helps if the other can follow.
    if (!empty && !left.isKnown() && !right.isKnown())
      offer(nearing, static_cast<double>(exponent > 0 ? lack : excess));
    nearing.push_back({named.name, 1, false});
  }
  mending.insert(mending.end(), nearing.begin(), nearing.end());
  return mending;
}

/// Depth first, from stand-ins to repaired stand-ins.
class StandInSearch {
 public:
  std::optional<Problem> from(const Result<Problem>& start, int repairsLeft) {
    if (!start || std::ssize(tried_) == mostAttempts ||
        std::ranges::count(tried_, start->names) > 0)
      return std::nullopt;
    tried_.push_back(start->names);
    const std::vector<Condition> conditions = align(*start).conditions;
    const auto broken = std::ranges::find(conditions, false, &Condition::holds);
    if (broken == conditions.end()) return *start;
    if (repairsLeft == 0) return std::nullopt;
    // Changing a stand-in again tends to undo the repair that changed it first.
    std::vector<NamedSize> options = repairs(*start, *broken);
    std::ranges::stable_partition(options, [&](const NamedSize& option) {
      return std::ranges::count(tried_.front(), *std::ranges::find(start->names, option.name,
                                                                   &NamedSize::name)) > 0;
    });
    for (const NamedSize& repair : options) {
      Problem next = *start;
      *std::ranges::find(next.names, repair.name, &NamedSize::name) = repair;
      if (auto found = from(substituted(std::move(next)), repairsLeft - 1)) return found;
    }
    return std::nullopt;
  }

 private:
  std::vector<std::vector<NamedSize>> tried_;
};

}  // namespace

Problem withStandIns(Problem problem) {
  if (!problem.hasUnknowns()) return problem;
  // Sizes that differ keep the picture from hiding a mix-up.
  Problem varied = problem;
  Index count = 0;
  for (NamedSize& name : varied.names) {
    if (!name.bound) name.size = 2 + count++ % 8;
  }
  Problem start = substituted(std::move(varied)).value_or(std::move(problem));
  for (int depth = 3; depth <= mostRepairs; depth *= 2) {
    if (auto found = StandInSearch().from(start, depth)) return *found;
  }
  return start;
}

std::string describeCondition(const Condition& condition) {
  const bool turn = condition.left.isKnown() && condition.kind != Condition::Kind::Multiple;
  const std::string left = formatSize(turn ? condition.right : condition.left);
  const std::string right = formatSize(turn ? condition.left : condition.right);
  switch (condition.kind) {
    case Condition::Kind::Multiple:
      return fmt::format("{} is a multiple of {}", left, right);
    case Condition::Kind::Broadcast:
      return fmt::format(
          fmt::runtime(turn || condition.right.isKnown() ? "{} is {} or 1"
                                                         : "{} = {}, or either is 1"),
          left, right);
    case Condition::Kind::Stretch:
      if (!turn && right != "1") return fmt::format("{} is {} or 1", left, right);
      [[fallthrough]];
    default:
      return fmt::format("{} = {}", left, right);
  }
}

std::string describeConditions(const std::vector<Condition>& conditions) {
  std::vector<std::string> texts;
  std::ranges::transform(conditions, std::back_inserter(texts), describeCondition);
  return fmt::format("{}", fmt::join(texts, "; "));
}

std::string describeStandIns(const Problem& problem) {
  std::vector<std::string> texts;
  for (const auto& [name, size, bound] : problem.names) {
    if (!bound) texts.push_back(fmt::format("{}={}", name, size));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace matlens
