#include "engine/verify/wrong_shape.h"

#include <algorithm>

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

Diagnosis recognise(const Geometry& g, const Shape& given) {
  const Index width = g.heads * g.columns;
  const auto is = [&](const Shape& matrix) {
    return withoutOnes(given) == withoutOnes(joined(g.batch, matrix));
  };
  const auto endsIn = [&](const Shape& tail) {
    return given.size() >= tail.size() && std::equal(tail.rbegin(), tail.rend(), given.rbegin());
  };
  if (is({g.rows, width}))
    return {"shape", given.size() < g.shape.size()
                         ? "It lacks an axis of size 1."
                         : "It has an axis of size 1 that does not belong."};
  if (is({width, g.rows}))
    return {"transpose",
            "Its last two axes are swapped: it has the shape of the transposed product."};
  if (g.heads > 1 && (is({g.heads, g.rows, g.columns}) || is({g.rows, g.heads, g.columns}))) {
    return {"head-split",
            "Its heads still have an axis of their own, and have not been joined along the last."};
  }
  if (g.heads > 1 && is({g.rows, g.columns}))
    return {"head-split",
            "It is as wide as one head: the heads were summed, or all but one dropped."};
  if (is({g.a.columns, g.b.columns}) || is({g.rows, g.b.rows}) || is({g.a.columns, g.b.rows})) {
    return {"transpose", "It has the shape that a transposed operand gives."};
  }
  if (endsIn({g.rows, width})) {
    const Shape batch(given.begin(), given.end() - 2);
    if (elementCount(batch) == elementCount(g.batch))
      return {"shape", "Its batch axes are merged or in another order."};
    if (batch == g.a.batch || batch == g.b.batch) {
      return {"shape",
              fmt::format(
                  "It has the batch axes of {} alone: they were not broadcast against those of {}.",
                  batch == g.a.batch ? "A" : "B", batch == g.a.batch ? "B" : "A")};
    }
    return {"shape", batch.empty()
                         ? "It has no batch axes: it is a single item, or their sum."
                         : "Its matrices are of the right size, but its batch axes are not."};
  }
  if (elementCount(given) == elementCount(g.shape))
    return {"shape", "It has the right number of elements."};
  if (given.size() == g.shape.size() && std::ranges::equal(given, g.shape, std::greater_equal())) {
    return {"shape", "No axis is too short: it looks padded, perhaps to whole tiles."};
  }
  return {"shape", "It does not look like any product of these operands."};
}

}  // namespace

void failForShape(const Problem& problem, const Shape& given, Verdict& verdict) {
  const Geometry geometry(asNumpy(problem));
  Diagnosis diagnosis = recognise(geometry, given);
  if (elementCount(given) != elementCount(geometry.shape)) {
    verdict.diagnoses.clear();
  } else if (verdict.grade == Grade::Pass && verdict.elements > 0) {
    diagnosis.message +=
        fmt::format(" Reshaped to {}, its values are right.", formatShape(geometry.shape));
  }
  std::erase_if(verdict.diagnoses,
                [&](const Diagnosis& other) { return other.id == diagnosis.id; });
  verdict.diagnoses.insert(verdict.diagnoses.begin(), diagnosis);
  verdict.grade = Grade::Fail;
  verdict.message = fmt::format("The output has the shape {}, but Out is {}.", formatShape(given),
                                formatShape(geometry.shape));
  verdict.blindSpots.clear();
}

}  // namespace matlens
