#include "engine/plan/sizes.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/core/text.h"

namespace matlens {

bool isWhole(const SymbolicSize& size) {
  return size.divisor == 1 &&
         std::ranges::all_of(size.unknowns, [](const auto& power) { return power.exponent > 0; });
}

SymbolicSize productOf(const SymbolicShape& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), SymbolicSize(), std::multiplies());
}

SymbolicSize headsOf(const Problem& problem) {
  return problem.headsSymbol.value_or(SymbolicSize::known(problem.heads));
}

SymbolicSize kvHeadsOf(const Problem& problem) {
  if (!problem.kvHeads) return headsOf(problem);
  return problem.kvHeadsSymbol.value_or(SymbolicSize::known(*problem.kvHeads));
}

SymbolicShape batchOf(const Operand& operand) {
  SymbolicShape sizes = operand.sizes();
  sizes.resize(std::max<Index>(operand.rank() - 2, 0));
  return sizes;
}

std::string formatCount(const SymbolicSize& count) {
  return count.isKnown() ? formatCount(count.value) : formatSize(count);
}

std::string countOf(const SymbolicSize& count, std::string_view noun) {
  return count.isKnown() ? countOf(count.value, noun)
                         : fmt::format("{} {}s", formatSize(count), noun);
}

std::string timesText(const SymbolicSize& left, const SymbolicSize& right) {
  const auto term = [](const SymbolicSize& size) {
    return isWhole(size) ? formatSize(size) : "(" + formatSize(size) + ")";
  };
  return term(left) + "×" + term(right);
}

std::string labelledSize(const SymbolicSize& size, std::string_view name) {
  const std::string text = formatSize(size);
  const bool repeats = !size.isKnown() && (name == text || name.find('*') != std::string::npos);
  return name.empty() || repeats ? text : fmt::format("{}={}", name, text);
}

std::string labelledShape(const SymbolicShape& sizes, const std::vector<std::string>& names) {
  std::vector<std::string> texts;
  for (const SymbolicSize& size : sizes)
    texts.push_back(labelledSize(size, names.empty() ? "" : names[texts.size()]));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

}  // namespace matlens
