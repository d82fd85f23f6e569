#include "engine/verify/wrong_shape.h"

#include <algorithm>

#include "engine/operations/cause.h"
#include "engine/operations/product/product_indices.h"

namespace matlens {
namespace {

Shape withoutOnes(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

Shape joined(Shape batch, const Shape& matrix) {
  batch.insert(batch.end(), matrix.begin(), matrix.end());
  return batch;
}

std::pair<Cause, std::string> recognise(const Oracle& oracle, const Shape& given) {
  const OutputGrid& g = oracle.grid;
  const Index width = g.heads * g.columns;
  const auto is = [&](const Shape& matrix) {
    return withoutOnes(given) == withoutOnes(joined(g.batch, matrix));
  };
  const auto endsIn = [&](const Shape& tail) {
    return given.size() >= tail.size() && std::equal(tail.rbegin(), tail.rend(), given.rbegin());
  };
  if (is({g.rows, width}))
    return {Cause::WrongShape, given.size() < g.shape.size()
                                   ? "It lacks an axis of size 1."
                                   : "It has an axis of size 1 that does not belong."};
  if (is({width, g.rows}))
    return {Cause::Transpose,
            "Its last two axes are swapped: it has the shape of the transposed product."};
  if (g.heads > 1 && (is({g.heads, g.rows, g.columns}) || is({g.rows, g.heads, g.columns}))) {
    return {Cause::HeadSplit,
            "Its heads still have an axis of their own, and have not been joined along the last."};
  }
  if (g.heads > 1 && is({g.rows, g.columns}))
    return {Cause::HeadSplit,
            "It is as wide as one head: the heads were summed, or all but one dropped."};
  std::optional<ProductIndices> product;
  if (oracle.asMatmul() != nullptr) product.emplace(*oracle.asMatmul());
  if (product && (is({product->a.columns, product->b.columns}) || is({g.rows, product->b.rows}) ||
                  is({product->a.columns, product->b.rows}))) {
    return {Cause::Transpose, "It has the shape that a transposed operand gives."};
  }
  if (endsIn({g.rows, width})) {
    const Shape batch(given.begin(), given.end() - 2);
    if (elementCount(batch) == elementCount(g.batch))
      return {Cause::WrongShape, "Its batch axes are merged or in another order."};
    if (product && (batch == product->a.batch || batch == product->b.batch)) {
      return {Cause::WrongShape,
              fmt::format(
                  "It has the batch axes of {} alone: they were not broadcast against those of {}.",
                  batch == product->a.batch ? "A" : "B", batch == product->a.batch ? "B" : "A")};
    }
    return {Cause::WrongShape,
            batch.empty() ? "It has no batch axes: it is a single item, or their sum."
                          : "Its matrices are of the right size, but its batch axes are not."};
  }
  if (elementCount(given) == elementCount(g.shape))
    return {Cause::WrongShape, "It has the right number of elements."};
  if (given.size() == g.shape.size() && std::ranges::equal(given, g.shape, std::greater_equal())) {
    return {Cause::WrongShape, "No axis is too short: it looks padded, perhaps to whole tiles."};
  }
  return {Cause::WrongShape, "It does not look like any product of these operands."};
}

}  // namespace

void failForShape(const Oracle& oracle, const Shape& given, Verdict& verdict) {
  const Shape& shape = oracle.grid.shape;
  const auto [cause, message] = recognise(oracle, given);
  Diagnosis diagnosis{std::string(nameOf(cause)), message};
  if (elementCount(given) != elementCount(shape)) {
    verdict.diagnoses.clear();
  } else if (verdict.grade == Grade::Pass && verdict.elements > 0) {
    diagnosis.message += fmt::format(" Reshaped to {}, its values are right.", formatShape(shape));
  }
  std::erase_if(verdict.diagnoses,
                [&](const Diagnosis& other) { return other.id == diagnosis.id; });
  verdict.diagnoses.insert(verdict.diagnoses.begin(), diagnosis);
  verdict.grade = Grade::Fail;
  verdict.message = fmt::format("The output has the shape {}, but Out is {}.", formatShape(given),
                                formatShape(shape));
  verdict.blindSpots.clear();
}

}  // namespace matlens
