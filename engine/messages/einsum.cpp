#include "engine/messages/einsum.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"

namespace matlens {
namespace {

bool has(const std::string& labels, char label) { return labels.find(label) != std::string::npos; }

/// The sizes of an operand by label. The ellipsis has as many as are left over.
std::optional<std::map<char, Sizes>> byLabel(const std::string& labels, const Sizes& sizes) {
  const Index spare = std::ssize(sizes) - std::ssize(labels) + (has(labels, '.') ? 1 : 0);
  if (spare < 0 || (spare > 0 && !has(labels, '.'))) return {};
  std::map<char, Sizes> found;
  auto next = sizes.begin();
  for (const char label : labels) {
    const auto end = next + (label == '.' ? spare : 1);
    if (!found.try_emplace(label, next, end).second) return {};
    next = end;
  }
  return found;
}

/// The batch axes, and then each group of labels as one axis.
std::string shapeText(const std::map<char, Sizes>& sizes, const std::string& batch,
                      const std::array<std::string, 2>& groups) {
  const auto of = [&](const std::string& labels) {
    Sizes found;
    for (const char label : labels)
      found.insert(found.end(), sizes.at(label).begin(), sizes.at(label).end());
    return found;
  };
  Sizes axes = of(batch);
  for (const std::string& group : groups) {
    if (!of(group).empty()) {
      axes.push_back(fmt::format("{}", fmt::join(of(group), "*")));
    } else if (!batch.empty()) {
      axes.emplace_back("1");
    }
  }
  return fmt::format("{}", fmt::join(axes, ", "));
}

}  // namespace

Equation Equation::parse(std::string_view text) {
  const std::string plain = replaceAll(std::string(text), "...", ".");
  const size_t comma = plain.find(','), arrow = plain.find("->");
  return {plain.substr(0, comma), plain.substr(comma + 1, arrow - comma - 1),
          plain.substr(arrow + 2)};
}

Sizes labelledSizes(const std::string& labels, char label, const std::string& size) {
  Sizes sizes;
  for (const char each : labels) {
    // A lone x would separate two sizes.
    const std::string name = std::string(1, each) + (each == 'x' || each == 'X' ? "_" : "");
    if (each != '.') sizes.push_back(each == label ? size : name);
  }
  return sizes;
}

Result<EinsumProduct> asProduct(const Equation& equation, const Sizes& a, const Sizes& b) {
  std::string batch, rows, sums, columns, lost;
  for (const char label : equation.a) {
    const bool shared = has(equation.b, label);
    (has(equation.out, label) ? (shared ? batch : rows) : (shared ? sums : lost)) += label;
  }
  for (const char label : equation.b) {
    if (!has(equation.a, label)) (has(equation.out, label) ? columns : lost) += label;
  }
  const auto sizesA = byLabel(equation.a, a), sizesB = byLabel(equation.b, b);
  if (!sizesA || !sizesB || !lost.empty() || sums.empty() || has(sums, '.')) {
    return fail(ErrorCode::BadArgument,
                "The einsum in the message is not a matrix product of these operands.");
  }

  EinsumProduct product;
  const auto arrange = [&](const std::string& labels, const std::map<char, Sizes>& sizes,
                           std::array<std::string, 2> groups, bool& transpose) {
    transpose = labels != batch + groups[0] + groups[1] && labels == batch + groups[1] + groups[0];
    if (transpose) std::swap(groups[0], groups[1]);
    product.rearranged |=
        labels != batch + groups[0] + groups[1] || groups[0].size() > 1 || groups[1].size() > 1;
    return shapeText(sizes, batch, groups);
  };
  product.text.a = arrange(equation.a, *sizesA, {rows, sums}, product.text.transposeA);
  product.text.b = arrange(equation.b, *sizesB, {sums, columns}, product.text.transposeB);
  return product;
}

}  // namespace matlens
