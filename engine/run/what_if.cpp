#include "engine/run/what_if.h"

#include <bit>
#include <cmath>

#include "engine/problem/operands.h"
#include "engine/verify/samples.h"

namespace matlens {
namespace {

constexpr Index curveDepth = 1 << 16;
constexpr Index mostTerms = 1 << 20;

struct Way {
  std::string name;
  Rounding inputs, sums;
};

std::vector<Way> waysFor(DType type) {
  const Rounding own = Rounding::to(type);
  const Rounding single = Rounding::to(DType::F32);
  const Rounding sums = Rounding::to(traits(type).accumulator);
  std::vector<Way> ways{{fmt::format("{} sums, as asked", sums.name), own, sums}};
  for (const Rounding& inputs : {single, toTf32, Rounding::to(DType::BF16)}) {
    if (traits(type).bytes > 2 && inputs.precision.digits < own.precision.digits) {
      ways.push_back({fmt::format("{} inputs", inputs.name), inputs, single});
    }
  }
  for (const Rounding& narrow : {Rounding::to(DType::F16), Rounding::to(DType::BF16)}) {
    ways.push_back({fmt::format("{} sums", narrow.name), own, narrow});
  }
  return ways;
}

/// One curve for each way, with a point at each power of two and at the end.
Result<std::vector<std::vector<ErrorAtDepth>>> simulate(const Problem& problem,
                                                        std::span<const Way> ways,
                                                        Progress& progress) {
  const FaultyProduct product = lazyProduct(problem);
  const Index depth = std::min(product.indices().depth, mostTerms);
  const Rounding stored = Rounding::to(problem.dtype);
  const size_t points = depth == 0 ? 0 : std::bit_width(static_cast<std::uint64_t>(depth - 1)) + 1;
  std::vector<long double> values(points);
  std::vector errors(ways.size(), values);
  const std::vector<Index> elements =
      spreadOver(0, elementCount(product.indices().shape), 48, 4 * depth);
  for (size_t i = 0; i < elements.size(); ++i) {
    MATLENS_CHECK(progress.check());
    progress.setFraction(static_cast<double>(i) / static_cast<double>(elements.size()));
    std::complex<long double> exact;
    std::vector<Value> sums(ways.size());
    std::uint64_t done = 0;
    product.forEachTerm({.terms = {{0, depth}}}, elements[i], [&](Value a, Value b) {
      // A NaN or an infinity among the data says nothing about precision.
      if (std::isfinite(sizeOf(a) + sizeOf(b))) {
        exact += std::complex<long double>(a) * std::complex<long double>(b);
        for (size_t w = 0; w < ways.size(); ++w)
          sums[w] = ways[w].sums.apply(sums[w] + ways[w].inputs.apply(a) * ways[w].inputs.apply(b));
      }
      ++done;
      if (!std::has_single_bit(done) && done != static_cast<std::uint64_t>(depth)) return;
      const size_t point = std::bit_width(done - 1);
      values[point] += std::norm(exact);
      for (size_t w = 0; w < ways.size(); ++w)
        errors[w][point] += std::norm(std::complex<long double>(stored.apply(sums[w])) - exact);
    });
  }
  std::vector<std::vector<ErrorAtDepth>> curves(ways.size());
  for (size_t w = 0; w < ways.size() && !elements.empty(); ++w) {
    for (size_t point = 0; point < points; ++point) {
      const auto relative = static_cast<double>(
          errors[w][point] == 0 ? 0 : std::sqrt(errors[w][point] / values[point]));
      curves[w].push_back(
          {std::min(Index{1} << point, depth), std::isnan(relative) ? HUGE_VAL : relative});
    }
  }
  return curves;
}

}  // namespace

Result<std::vector<WhatIf>> simulateWhatIfs(const Problem& problem, Progress& progress) {
  progress.begin("Simulating");
  const std::vector<Way> ways = waysFor(problem.dtype);
  MATLENS_TRY(const auto own, simulate(problem, ways, progress));
  auto curves = own;
  if (!problem.a.file && !problem.b.file &&
      ProductIndices(operationOf(problem)).depth < curveDepth) {
    const Problem longer{.a = {.shape = {32, 1, curveDepth}},
                         .b = {.shape = {32, curveDepth, 1}},
                         .dtype = problem.dtype,
                         .fill = problem.fill,
                         .seed = problem.seed};
    MATLENS_TRY(curves, simulate(longer, ways, progress));
  }
  std::vector<WhatIf> whatIfs;
  for (size_t w = 0; w < ways.size(); ++w)
    whatIfs.push_back(
        {ways[w].name, own[w].empty() ? ErrorAtDepth() : own[w].back(), std::move(curves[w])});
  return whatIfs;
}

}  // namespace matlens
