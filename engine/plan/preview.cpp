#include "engine/plan/preview.h"

#include <algorithm>

namespace matlens {
namespace {

// Each is about 2 ms of work. A file read across its rows costs a system call for each value.
constexpr double mostGenerated = 70'000;
constexpr double mostRead = 8'200;
constexpr double mostProducts = 600'000;

/// Keeps an infinite real value from turning into NaN through its imaginary zero.
Value times(Value a, Value b) {
  return a.imag() == 0 && b.imag() == 0 ? a.real() * b.real() : a * b;
}

}  // namespace

Preview::Preview(const Problem& problem, Plan plan)
    : plan_(std::move(plan)),
      dtype_(problem.types().out),
      epilogue_(operationOf(problem).epilogue),
      a_(problem, Role::A),
      b_(problem, Role::B),
      readsFiles_(problem.a.file || problem.b.file) {
  if (problem.readsAddend()) addend_.emplace(problem, Role::Addend);
}

std::vector<Value> Preview::values(Matrix matrix, Index item, const Region& region) const {
  if (region.isEmpty() || plan_.items() == 0) return {};
  return matrix == Matrix::Out ? outputValues(item, region) : operandValues(matrix, item, region);
}

std::vector<Value> Preview::operandValues(Matrix matrix, Index item, const Region& region) const {
  const bool isA = matrix == Matrix::A;
  const MatrixLayout& layout = layoutOf(plan_, matrix);
  const Offsets start = itemOffsets(plan_, item);
  const bool conjugate = isA ? plan_.product.conjugateA : plan_.product.conjugateB;
  std::vector<Value> values;
  for (Index i = region.row; i < region.row + region.rows; ++i) {
    for (Index j = region.column; j < region.column + region.columns; ++j) {
      const Index offset = i * layout.rowStride + j * layout.columnStride;
      const Value value = isA ? a_.at(start.a + offset) : b_.at(start.b + offset);
      values.push_back(conjugate ? std::conj(value) : value);
    }
  }
  return values;
}

std::optional<Value> Preview::addendAt(Index item, Index row, Index column) const {
  if (!addend_) return std::nullopt;
  const Product& product = plan_.product;
  return addend_->at(
      (itemOffsets(plan_, item) + product.rows[0].stride * row + product.columns[0].stride * column)
          .addend);
}

std::vector<Value> Preview::outputValues(Index item, const Region& region) const {
  const Index depth = plan_.depth;
  const Index heads = ceilDiv(region.columns - 1, plan_.headColumns) + 1;
  const auto terms = static_cast<double>(depth);
  if (static_cast<double>(region.rows * std::min(heads, plan_.heads) + region.columns) * terms >
          (readsFiles_ ? mostRead : mostGenerated) ||
      static_cast<double>(region.rows * region.columns) * terms > mostProducts) {
    return {};
  }
  std::vector<Value> values(region.rows * region.columns);
  std::vector<Value> a;
  Region held;
  for (Index j = 0; j < region.columns; ++j) {
    Trace sum = trace(plan_, {Matrix::Out, region.row, region.column + j});
    sum.a.rows = region.rows;
    if (std::exchange(held, sum.a) != sum.a) a = operandValues(Matrix::A, item, sum.a);
    const std::vector<Value> b = operandValues(Matrix::B, item, sum.b);
    for (Index i = 0; i < region.rows; ++i) {
      Value total;
      for (Index k = 0; k < depth; ++k) total += times(a[i * depth + k], b[k]);
      const auto addend = [&] { return *addendAt(item, region.row + i, region.column + j); };
      if (isComplex(dtype_)) {
        epilogue_.apply<Value>(total, addend);
      } else {
        epilogue_.apply<double>(total, addend);
      }
      values[i * region.columns + j] = roundTo(dtype_, total);
    }
  }
  return values;
}

SpelledSum Preview::spell(Index item, const Cell& cell, Index mostTerms) const {
  Trace sum = trace(plan_, cell);
  sum.a.columns = sum.b.rows = std::min(plan_.depth, mostTerms);
  SpelledSum spelled{.addend = addendAt(item, cell.row, cell.column)};
  std::ranges::transform(
      operandValues(Matrix::A, item, sum.a), operandValues(Matrix::B, item, sum.b),
      std::back_inserter(spelled.firstTerms), [](Value a, Value b) { return std::pair(a, b); });
  if (const auto total = outputValues(item, sum.out); !total.empty()) spelled.total = total[0];
  return spelled;
}

}  // namespace matlens
