#include "engine/verify/reference.h"

#include <algorithm>
#include <cmath>

#include "engine/verify/wide_sums.h"

namespace matlens {
namespace {

void conjugate(double* parts, Index count) {
  for (Index i = 0; i < count; ++i) parts[2 * i + 1] = -parts[2 * i + 1];
}

}  // namespace

struct Reference::Scratch {
  Terms terms;
  WideSums sums;
  std::vector<Expected> row;
};

Reference::Reference(const Problem& problem, Operands operands)
    : problem_(asNumpy(problem)),
      operands_(std::move(operands)),
      geometry_(problem_),
      parts_(traits(problem.dtype).parts) {}

Index Reference::tileCount() const {
  const Geometry& g = geometry_;
  return elementCount(g.batch) * ceilDiv(g.rows, tileSize) * g.heads * ceilDiv(g.columns, tileSize);
}

Index Reference::tilesPerTask() const {
  const Index elements = std::clamp<Index>(geometry_.rows, 1, tileSize) *
                         std::clamp<Index>(geometry_.columns, 1, tileSize);
  return 1 + (Index{1} << 21) / elements / (geometry_.depth + 64);
}

/// Widens terms [first, first + count) of a tile into row-major real matrices.
void Reference::gather(const Tile& tile, Index first, Index count, Terms& terms) const {
  const Geometry& g = geometry_;
  Site inA = tile;
  inA.item = g.itemOf(g.a, tile.item);
  terms.a.resize(tile.rows * count * parts_);
  for (Index i = 0; i < tile.rows; ++i, ++inA.row) {
    operands_.a.read(g.indexInA(inA, first), g.a.columnStep(), count, &terms.a[i * count * parts_]);
  }
  if (parts_ == 2 && problem_.a.conjugate) conjugate(terms.a.data(), tile.rows * count);

  const Site inB{g.itemOf(g.b, tile.item), tile.head / (g.heads / g.kvHeads), 0, tile.column};
  const Index width = tile.columns * parts_;
  terms.b.resize(count * parts_ * width);
  for (Index k = 0; k < count; ++k) {
    double* row = &terms.b[k * parts_ * width];
    operands_.b.read(g.indexInB(inB, first + k), g.b.columnStep(), tile.columns, row);
    if (parts_ == 1) continue;
    if (problem_.b.conjugate) conjugate(row, tile.columns);
    // The imaginary part of a meets i·b.
    for (Index j = 0; j < width; j += 2) {
      row[width + j] = -row[j + 1];
      row[width + j + 1] = row[j];
    }
  }
}

void Reference::scale(Index element, Expected& expected) const {
  // Long double keeps the result wider than the f64 that it judges.
  using Wide = std::complex<long double>;
  const auto times = [&](Value factor, Wide value) {
    return parts_ == 2 ? Wide(factor) * value : Wide(factor.real() * value.real());
  };
  Wide value = times(problem_.alpha, Wide(expected.value) + Wide(expected.remainder));
  if (problem_.readsAddend()) {
    const Index index = broadcastIndex(element, geometry_.shape, problem_.addend->shape);
    const Wide addend = times(problem_.beta, Wide(operands_.addend.at(index)));
    expected.addend = Value(addend);
    value += addend;
  }
  expected.value = Value(value);
  expected.remainder = Value(value - Wide(expected.value));
}

void Reference::compute(const Tile& tile, Detail detail, const Progress& progress, Scratch& scratch,
                        const RowVisitor& visit) const {
  auto& [terms, sums, row] = scratch;
  sums.rows = tile.rows;
  sums.columns = tile.columns * parts_;
  sums.doubleDouble = isDoublePrecision(problem_.dtype);
  sums.withMagnitudes = detail == Detail::WithMagnitudes;
  sums.clear();
  const Index chunk = tileSize / parts_ / parts_;
  for (Index first = 0; first < geometry_.depth; first += chunk) {
    if (progress.cancelled()) return;
    const Index count = std::min(chunk, geometry_.depth - first);
    gather(tile, first, count, terms);
    sums.addProduct(terms.a.data(), terms.b.data(), count * parts_);
  }

  const bool scaled = problem_.alpha != 1.0 || problem_.readsAddend();
  row.resize(tile.columns);
  for (Index i = 0; i < tile.rows; ++i) {
    const Index first = geometry_.elementAt({tile.item, tile.head, tile.row + i, tile.column});
    for (Index j = 0; j < tile.columns; ++j) {
      Expected& expected = row[j] = {};
      std::array<double, 2> value{}, remainder{};
      for (Index part = 0; part < parts_; ++part) {
        const Index at = i * sums.columns + j * parts_ + part;
        const double high = sums.high[at];
        const double low = std::isfinite(sums.low[at]) ? sums.low[at] : 0;
        value[part] = high + low;
        remainder[part] = std::isfinite(high) ? low - (value[part] - high) : 0;
        expected.magnitude += sums.magnitude[at];
        expected.peak += sums.peak[at];
        expected.oneSided =
            std::max(expected.oneSided, sums.magnitude[at] / 2 + std::abs(high) / 2);
      }
      expected.value = {value[0], value[1]};
      expected.remainder = {remainder[0], remainder[1]};
      if (scaled) scale(first + j, expected);
    }
    visit(first, row);
  }
}

void Reference::computeTiles(Index begin, Index end, Detail detail, const Progress& progress,
                             const RowVisitor& visit) const {
  const Index across = ceilDiv(geometry_.columns, tileSize);
  const Index down = ceilDiv(geometry_.rows, tileSize);
  Scratch scratch;
  for (Index number = begin; number < end; ++number) {
    const Index column = number % across * tileSize;
    const Index row = number / across % down * tileSize;
    const Index matrix = number / across / down;
    compute({{matrix / geometry_.heads, matrix % geometry_.heads, row, column},
             std::min(tileSize, geometry_.rows - row),
             std::min(tileSize, geometry_.columns - column)},
            detail, progress, scratch, visit);
  }
}

Expected Reference::at(Index element) const {
  Expected expected;
  Scratch scratch;
  compute({geometry_.siteOf(element)}, Detail::WithMagnitudes, Progress(), scratch,
          [&](Index /*first*/, std::span<const Expected> row) { expected = row[0]; });
  return expected;
}

void Reference::readTerms(Index element, Index part, bool reversed, const Progress& progress,
                          const std::function<void(const Terms&)>& visit) const {
  constexpr Index chunk = 1024;
  const Tile tile{geometry_.siteOf(element)};
  Terms terms;
  for (Index done = 0; done < geometry_.depth && !progress.cancelled(); done += chunk) {
    const Index count = std::min(chunk, geometry_.depth - done);
    gather(tile, reversed ? geometry_.depth - done - count : done, count, terms);
    for (Index k = 0; k < count * parts_; ++k) terms.b[k] = terms.b[k * parts_ + part];
    terms.b.resize(terms.a.size());
    if (reversed) {
      std::ranges::reverse(terms.a);
      std::ranges::reverse(terms.b);
    }
    visit(terms);
  }
}

void storeValues(std::span<const Expected> row, const Tensor& tensor, Index first) {
  std::array<Value, Reference::tileSize> values;
  std::ranges::transform(row, values.begin(), &Expected::value);
  tensor.write(first, std::span(values).first(row.size()));
}

}  // namespace matlens
