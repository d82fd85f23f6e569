#include "engine/verify/reference.h"

#include <algorithm>
#include <cmath>

#include "engine/verify/wide_sums.h"

namespace matlens {
namespace {

Index batchRank(const Operand& operand) { return std::max<Index>(operand.rank() - 2, 0); }

/// An operand's last two axes after its transpose. A vector is a row of A or a column of B.
struct MatrixView {
  MatrixView(const Operand& operand, Role role)
      : transposed(operand.transpose && operand.rank() > 1) {
    const Index last = operand.shape.back();
    rows = operand.rank() > 1 ? operand.shape[operand.rank() - 2] : role == Role::A ? 1 : last;
    columns = operand.rank() > 1 || role == Role::A ? last : 1;
    if (transposed) std::swap(rows, columns);
  }

  Index index(Index item, Index row, Index column) const {
    return item * rows * columns + (transposed ? column * rows + row : row * columns + column);
  }
  Index step() const { return transposed ? rows : 1; }

  Index rows, columns;
  bool transposed;
};

/// The flat index in `own` that broadcasts to flat index `index` of `whole`.
Index broadcastIndex(Index index, std::span<const Index> whole, std::span<const Index> own) {
  Index result = 0;
  Index weight = 1;
  for (size_t back = 1; back <= own.size(); ++back) {
    const Index ownSize = own[own.size() - back];
    const Index wholeSize = whole[whole.size() - back];
    if (ownSize != 1) result += index % wholeSize * weight;
    index /= wholeSize;
    weight *= ownSize;
  }
  return result;
}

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
    : problem_(problem),
      operands_(std::move(operands)),
      batch_(std::max(batchRank(problem.a), batchRank(problem.b)), 1),
      parts_(traits(problem.dtype).parts),
      heads_(problem.heads),
      group_(problem.heads / problem.kvHeads.value_or(problem.heads)) {
  for (const Operand* operand : {&problem.a, &problem.b}) {
    const Index rank = batchRank(*operand);
    for (Index axis = 0; axis < rank; ++axis) {
      const Index size = operand->shape[axis];
      if (size != 1) batch_[std::ssize(batch_) - rank + axis] = size;
    }
  }
  const MatrixView a(problem.a, Role::A);
  const MatrixView b(problem.b, Role::B);
  const Index slices = heads_ / group_;
  rows_ = a.rows;
  depth_ = a.columns / heads_;
  cutsRows_ = problem.split ? problem.split == Split::Rows : b.rows == slices * depth_;
  columns_ = cutsRows_ ? b.columns : b.columns / slices;
  shape_ = batch_;
  if (problem.a.rank() > 1) shape_.push_back(rows_);
  if (problem.b.rank() > 1) shape_.push_back(heads_ * columns_);
}

Index Reference::tileCount() const {
  return elementCount(batch_) * ceilDiv(rows_, tileSize) * heads_ * ceilDiv(columns_, tileSize);
}

Index Reference::tilesPerTask() const {
  const Index elements =
      std::clamp<Index>(rows_, 1, tileSize) * std::clamp<Index>(columns_, 1, tileSize);
  return 1 + (Index{1} << 19) / elements / (depth_ + 16);
}

Reference::Tile Reference::tileOf(Index element) const {
  const Index row = element / columns_ / heads_;
  return {row / rows_, element / columns_ % heads_, row % rows_, element % columns_, 1, 1};
}

/// Widens terms [first, first + count) of a tile into row-major real matrices.
void Reference::gather(const Tile& tile, Index first, Index count, Terms& terms) const {
  const auto itemOf = [&](const Operand& operand) {
    return broadcastIndex(tile.item, batch_, std::span(operand.shape).first(batchRank(operand)));
  };
  const MatrixView a(problem_.a, Role::A);
  const Index itemA = itemOf(problem_.a);
  terms.a.resize(tile.rows * count * parts_);
  for (Index i = 0; i < tile.rows; ++i) {
    operands_.a.read(a.index(itemA, tile.row + i, tile.head * depth_ + first), a.step(), count,
                     &terms.a[i * count * parts_]);
  }
  if (parts_ == 2 && problem_.a.conjugate) conjugate(terms.a.data(), tile.rows * count);

  const MatrixView b(problem_.b, Role::B);
  const Index itemB = itemOf(problem_.b);
  const Index slice = tile.head / group_;
  const Index top = first + (cutsRows_ ? slice * depth_ : 0);
  const Index left = tile.column + (cutsRows_ ? 0 : slice * columns_);
  const Index width = tile.columns * parts_;
  terms.b.resize(count * parts_ * width);
  for (Index k = 0; k < count; ++k) {
    double* row = &terms.b[k * parts_ * width];
    operands_.b.read(b.index(itemB, top + k, left), b.step(), tile.columns, row);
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
    const Index index = broadcastIndex(element, shape_, operands_.addend.shape());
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
  for (Index first = 0; first < depth_; first += chunk) {
    if (progress.cancelled()) return;
    const Index count = std::min(chunk, depth_ - first);
    gather(tile, first, count, terms);
    sums.addProduct(terms.a.data(), terms.b.data(), count * parts_);
  }

  const bool scaled = problem_.alpha != 1.0 || problem_.readsAddend();
  row.resize(tile.columns);
  for (Index i = 0; i < tile.rows; ++i) {
    const Index first =
        ((tile.item * rows_ + tile.row + i) * heads_ + tile.head) * columns_ + tile.column;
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
  const Index across = ceilDiv(columns_, tileSize);
  const Index down = ceilDiv(rows_, tileSize);
  Scratch scratch;
  for (Index number = begin; number < end; ++number) {
    const Index column = number % across * tileSize;
    const Index row = number / across % down * tileSize;
    const Index matrix = number / across / down;
    compute({matrix / heads_, matrix % heads_, row, column, std::min(tileSize, rows_ - row),
             std::min(tileSize, columns_ - column)},
            detail, progress, scratch, visit);
  }
}

Expected Reference::at(Index element) const {
  Expected expected;
  Scratch scratch;
  compute(tileOf(element), Detail::WithMagnitudes, Progress(), scratch,
          [&](Index /*first*/, std::span<const Expected> row) { expected = row[0]; });
  return expected;
}

void Reference::readTerms(Index element, Index part, bool reversed, const Progress& progress,
                          const std::function<void(const Terms&)>& visit) const {
  constexpr Index chunk = 1024;
  const Tile tile = tileOf(element);
  Terms terms;
  for (Index done = 0; done < depth_ && !progress.cancelled(); done += chunk) {
    const Index count = std::min(chunk, depth_ - done);
    gather(tile, reversed ? depth_ - done - count : done, count, terms);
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
