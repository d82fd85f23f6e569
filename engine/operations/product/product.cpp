#include "engine/operations/product/product.h"

#include <algorithm>
#include <utility>

namespace matlens {
namespace {

/// Orders loops as Out lies in memory, drops those of one step and joins those that run on.
Axes merged(Axes axes) {
  std::erase_if(axes, [](const Axis& axis) { return axis.size == 1; });
  std::ranges::stable_sort(axes, std::greater(), [](const Axis& axis) { return axis.stride.out; });
  Axes joined;
  for (const Axis& inner : axes) {
    if (!joined.empty() && joined.back().stride == inner.stride * inner.size) {
      joined.back() = {joined.back().size * inner.size, inner.stride};
    } else {
      joined.push_back(inner);
    }
  }
  return joined;
}

void keepOnly(size_t kept, Axes& axes, Axes& batch) {
  std::swap(axes[kept], axes.back());
  batch.insert(batch.end(), axes.begin(), axes.end() - 1);
  axes = {axes.back()};
}

}  // namespace

bool Product::isWellFormed() const {
  const auto isStill = [](const Axes& axes, Index Offsets::* tensor) {
    return !axes.empty() && std::ranges::all_of(axes, [&](const Axis& axis) {
      return axis.size <= 1 || axis.stride.*tensor == 0;
    });
  };
  return isStill(rows, &Offsets::b) && isStill(columns, &Offsets::a) &&
         isStill(sums, &Offsets::out);
}

Product fold(const Product& product) {
  Product folded = product;
  folded.batch.clear();
  for (const Axis& axis : product.batch) {
    (axis.stride.b == 0   ? folded.rows
     : axis.stride.a == 0 ? folded.columns
                          : folded.batch)
        .push_back(axis);
  }
  folded.batch = merged(folded.batch);
  for (Axes* axes : {&folded.rows, &folded.columns, &folded.sums}) {
    *axes = merged(*axes);
    if (axes->empty()) axes->emplace_back();
  }
  return folded;
}

Product asPlainMatrices(Product product, size_t row, size_t column) {
  keepOnly(row, product.rows, product.batch);
  keepOnly(column, product.columns, product.batch);
  product.batch = merged(product.batch);
  return product;
}

Product swapOperands(Product product) {
  std::swap(product.rows, product.columns);
  std::swap(product.conjugateA, product.conjugateB);
  for (Axes* axes : {&product.batch, &product.rows, &product.columns, &product.sums}) {
    for (Axis& axis : *axes) std::swap(axis.stride.a, axis.stride.b);
  }
  return product;
}

}  // namespace matlens
