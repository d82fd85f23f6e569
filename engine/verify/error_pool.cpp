#include "engine/verify/error_pool.h"

namespace matlens {
namespace {

void keepWorst(const ErrorLevel* __restrict levels, Index count, ErrorLevel* __restrict worst) {
  for (Index i = 0; i < count; ++i) worst[i] = std::max(worst[i], levels[i]);
}

ErrorLevel worstOf(const ErrorLevel* levels, Index count) {
  ErrorLevel worst = 0;
  for (Index i = 0; i < count; ++i) worst = std::max(worst, levels[i]);
  return worst;
}

}  // namespace

std::vector<ErrorLevel> poolErrors(const ErrorLevel* levels, Index rowStride,
                                   std::span<const Index> rowEdges,
                                   std::span<const Index> columnEdges) {
  const Index left = columnEdges.front();
  const Index width = columnEdges.back() - left;
  // Several narrow rows are read as one, to fill the vector registers.
  const Index together =
      width == rowStride ? std::max<Index>(256 / std::max<Index>(width, 1), 1) : 1;
  std::vector<ErrorLevel> pooled;
  std::vector<ErrorLevel> line;
  for (size_t i = 0; i + 1 < rowEdges.size(); ++i) {
    const ErrorLevel* worst = levels + rowEdges[i] * rowStride + left;
    if (rowEdges[i + 1] - rowEdges[i] > 1) {
      line.assign(width * together, 0);
      for (Index row = rowEdges[i]; row < rowEdges[i + 1]; row += together) {
        keepWorst(levels + row * rowStride + left,
                  width * std::min(together, rowEdges[i + 1] - row), line.data());
      }
      for (Index part = 1; part < together; ++part)
        keepWorst(line.data() + part * width, width, line.data());
      worst = line.data();
    }
    for (size_t j = 0; j + 1 < columnEdges.size(); ++j) {
      pooled.push_back(worstOf(worst + columnEdges[j] - left, columnEdges[j + 1] - columnEdges[j]));
    }
  }
  return pooled;
}

std::vector<Index> evenEdges(Index first, Index count, Index most, Index unit) {
  const Index blocks = std::clamp<Index>(std::min(count, most), 1, maxElements);
  std::vector<Index> edges;
  for (Index i = 0; i <= blocks; ++i) {
    edges.push_back((first + count / blocks * i + count % blocks * i / blocks) * unit);
  }
  return edges;
}

}  // namespace matlens
