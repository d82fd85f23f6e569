#include "engine/plan/memory_layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"

namespace matlens {
namespace {

constexpr std::array<Index Offsets::*, 3> members{&Offsets::a, &Offsets::b, &Offsets::out};

Region regionOf(const Plan& plan, Matrix matrix, const Region& traced, Part part) {
  const MatrixLayout& layout = layoutOf(plan, matrix);
  if (part == Part::Sum) return traced;
  if (part == Part::Row) return {traced.row, 0, 1, layout.columns};
  if (part == Part::Column) return {0, traced.column, layout.rows, 1};
  if (part == Part::Item) return {0, 0, layout.rows, layout.columns};
  const HeadBands bands = headBands(plan, matrix);
  if (bands.byRows) return {traced.row / bands.size * bands.size, 0, bands.size, layout.columns};
  return {0, traced.column / bands.size * bands.size, layout.rows, bands.size};
}

Footprint footprintOf(const MatrixLayout& layout, Index start, const Region& region) {
  const Index first = start + region.row * layout.rowStride + region.column * layout.columnStride;
  std::pair outer{layout.rowStride, region.rows}, inner{layout.columnStride, region.columns};
  if (outer.second > 1 && (inner.second == 1 || outer.first < inner.first)) std::swap(outer, inner);
  if (inner.second > 1 && inner.first != 1) return {first, inner.second, 1, inner.first};
  if (outer.second == 1 || outer.first == inner.second) {
    return {first, 1, region.rows * region.columns, region.rows * region.columns};
  }
  return {first, outer.second, inner.second, outer.first};
}

std::string describeStrides(const Plan& plan, Matrix matrix) {
  const Index Offsets::* member = members[static_cast<size_t>(matrix)];
  const MatrixLayout& layout = layoutOf(plan, matrix);
  std::vector<std::string> steps;
  const auto add = [&](std::string_view name, Index size, Index stride) {
    if (size > 1)
      steps.push_back(stride == 0 ? fmt::format("{} +0 (shared)", name)
                                  : fmt::format("{} +{}", name, formatCount(stride)));
  };
  const Axes& batch = plan.product.batch;
  for (size_t axis = 0; axis < batch.size(); ++axis) {
    const bool grouped = plan.kvHeads != plan.heads && axis == plan.batch.size();
    add(axis >= plan.batch.size() ? (grouped ? "group" : "head")
        : plan.batch.size() > 1   ? fmt::format("batch {}", axis)
                                  : "item",
        batch[axis].size, batch[axis].stride.*member);
  }
  add("row", layout.rows, layout.rowStride);
  add("column", layout.columns, layout.columnStride);
  return steps.empty() ? "It has one element." : fmt::format("Next {}.", fmt::join(steps, " · "));
}

std::string describeFootprint(const Footprint& footprint, Index elementBytes) {
  const std::string where =
      footprint.size() == 1 ? fmt::format("One element, at {}", formatCount(footprint.first))
      : footprint.runs == 1
          ? fmt::format("{} in a row from {}", countOf(footprint.length, "element"),
                        formatCount(footprint.first))
          : fmt::format("{}, {} apart, from {}",
                        footprint.length == 1
                            ? countOf(footprint.runs, "element")
                            : fmt::format("{} of {}", countOf(footprint.runs, "run"),
                                          formatCount(footprint.length)),
                        formatCount(footprint.stride), formatCount(footprint.first));
  const Index lines = footprint.cacheLines(elementBytes);
  return fmt::format("{}: {}, {:.0f}% used.", where, countOf(lines, "cache line"),
                     100.0 * static_cast<double>(footprint.size() * elementBytes) / cacheLineBytes /
                         static_cast<double>(lines));
}

}  // namespace

Index Footprint::cacheLines(Index elementBytes) const {
  const Index perLine = cacheLineBytes / elementBytes;
  const auto firstLine = [&](Index run) { return (first + run * stride) / perLine; };
  const auto lastLine = [&](Index run) { return (first + run * stride + length - 1) / perLine; };
  // The lines that a run adds to those before it repeat every `perLine` runs.
  Index lines = lastLine(0) - firstLine(0) + 1;
  for (Index run = 1; run < std::min(runs, perLine + 1); ++run) {
    lines += ceilDiv(runs - run, perLine) *
             (lastLine(run) - std::max(firstLine(run) - 1, lastLine(run - 1)));
  }
  return lines;
}

bool hasMemory(const Plan& plan) { return !plan.product.isEmpty() && plan.depth > 0; }

std::array<TensorLayout, 3> memoryLayout(const Problem& problem, const Plan& plan, Index item,
                                         const Cell& cell, Part part) {
  const TensorTypes types = problem.types();
  std::array<TensorLayout, 3> tensors{{{Matrix::A, "A", problem.a.shape, traits(types.a).bytes},
                                       {Matrix::B, "B", problem.b.shape, traits(types.b).bytes},
                                       {Matrix::Out, "Out", plan.shape, traits(types.out).bytes}}};
  const Trace traced = trace(plan, cell);
  for (TensorLayout& tensor : tensors) {
    const Matrix matrix = tensor.matrix;
    tensor.strides = rowMajorStrides(tensor.shape);
    const Index start = itemOffsets(plan, item).*members[static_cast<size_t>(matrix)];
    tensor.region = regionOf(plan, matrix, traced.in(matrix), part);
    tensor.footprint = footprintOf(layoutOf(plan, matrix), start, tensor.region);
    tensor.subscript = subscript(problem, plan, matrix, item, tensor.region);
    tensor.stridesText = describeStrides(plan, matrix);
    tensor.footprintText = describeFootprint(tensor.footprint, tensor.elementBytes);
  }
  return tensors;
}

Cell cellAt(const Plan& plan, Matrix matrix, Index offset) {
  const MatrixLayout& layout = layoutOf(plan, matrix);
  const auto along = [&](Index size, Index stride) {
    return size > 1 ? offset / stride % size : 0;
  };
  return {matrix, along(layout.rows, layout.rowStride), along(layout.columns, layout.columnStride)};
}

}  // namespace matlens
