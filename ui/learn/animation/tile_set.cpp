#include "ui/learn/animation/tile_set.h"

#include <cmath>
#include <numeric>

#include "engine/core/text.h"
#include "engine/plan/preview.h"
#include "ui/base/strings.h"

namespace matlens::learn {
namespace {

/// The terms that all drawn cells of Out may take together: a few milliseconds.
constexpr double mostTerms = 70'000;

/// All positions if there are at most `most`, and else the first `leading` and the last.
Excerpt excerpt(Index size, Index most, Index leading) {
  Excerpt positions(size <= most ? size : leading);
  std::iota(positions.begin(), positions.end(), 0);
  if (size > most) positions.insert(positions.end(), {omitted, size - 1});
  return positions;
}

}  // namespace

QString nameOf(Matrix matrix) {
  return matrix == Matrix::A ? "A" : matrix == Matrix::B ? "B" : "Out";
}

QString shortText(Value value, double largest) {
  const auto rounded = [&](double part) {
    return largest >= 0.1 && std::abs(part) < 1 ? std::round(part * 100) / 100 + 0.0 : part;
  };
  const bool whole = value == Value(std::round(value.real()), std::round(value.imag()));
  const int digits = whole && sizeOf(value) < 1e5 ? 5 : value.imag() != 0 ? 2 : 3;
  return qt(formatValue({rounded(value.real()), rounded(value.imag())}, digits)).replace('-', "−");
}

bool TileSet::canShow(const Snapshot& snapshot) {
  const Plan* plan = snapshot.plan();
  return plan != nullptr && plan->depth > 0 && elementCount(plan->shape) > 0;
}

TileSet::TileSet(SharedSnapshot snapshot, const Output& output)
    : snapshot_(std::move(snapshot)),
      items_(excerpt(plan().items(), plan().heads > 1 ? 3 : 6, 2)),
      heads_(excerpt(plan().heads, 4, 2)) {
  for (const Matrix matrix : {Matrix::A, Matrix::B, Matrix::Out}) {
    for (int item = 0; item < std::ssize(items_); ++item) {
      for (int head = 0; head < std::ssize(heads_); ++head)
        tiles_.push_back(makeTile(matrix, item, head));
    }
    fill(matrix, matrix == Matrix::Out ? output : Output());
  }
}

int TileSet::tileOf(Matrix matrix, int item, int head) const {
  return static_cast<int>((static_cast<int>(matrix) * items_.size() + item) * heads_.size() + head);
}

int TileSet::partner(int tile, Matrix matrix) const {
  return tileOf(matrix, tiles_[tile].item, tiles_[tile].head);
}

MatrixTile TileSet::makeTile(Matrix matrix, int item, int head) const {
  MatrixTile tile{.matrix = matrix, .item = item, .head = head, .firstItem = item};
  if (items_[item] == omitted || heads_[head] == omitted) return tile;
  const Plan& p = plan();
  tile.region = trace(p, {Matrix::Out, 0, heads_[head] * p.headColumns}).in(matrix);
  if (matrix != Matrix::B) tile.region.rows = p.out.rows;
  if (matrix != Matrix::A) tile.region.columns = p.headColumns;
  const Index most = items_.size() * heads_.size() > 1 ? 6 : 9;
  tile.rows = excerpt(tile.region.rows, most, 3);
  tile.columns = excerpt(tile.region.columns, most, 3);
  tile.name = p.heads > 1 ? qt(subscript(problem(), p, matrix, items_[item], tile.region))
                          : itemName(matrix, item);

  const auto own = [&](Index of) {
    return of == omitted ? omitted : ownItem(problem(), p, matrix, of);
  };
  tile.firstItem =
      static_cast<int>(std::ranges::find(items_, own(items_[item]), own) - items_.begin());
  tile.sharesSlice = matrix == Matrix::B && head > 0 && tiles_.back().region == tile.region;
  return tile;
}

void TileSet::fill(Matrix matrix, const Output& output) {
  const std::span<MatrixTile> tiles = std::span(tiles_).subspan(tileOf(matrix, 0, 0));
  const double terms = matrix == Matrix::Out ? static_cast<double>(plan().depth) : 0;
  const double cells = static_cast<double>(tiles.size()) * tiles[0].height() * tiles[0].width();
  const Preview preview(problem(), plan());
  double largest = 0;
  for (MatrixTile& tile : tiles) {
    for (int index = 0; index < tile.height() * tile.width(); ++index) {
      const Spot spot{tileOf(matrix, tile.item, tile.head), index / tile.width(),
                      index % tile.width()};
      std::optional<Value>& value = tile.values.emplace_back();
      // The first sum is the one that is spelled out, so it is worked out even if no other is.
      if (!tile.shows(spot.row, spot.column) ||
          (&value == tiles[0].values.data() ? 1 : cells) * terms > mostTerms)
        continue;
      const Cell cell = cellOf(spot);
      if (output) {
        value = output(elementOf(spot));
      } else {
        for (const Value found :
             preview.values(matrix, items_[tile.item], {cell.row, cell.column, 1, 1}))
          value = found;
      }
      if (value && std::isfinite(sizeOf(*value))) largest = std::max(largest, sizeOf(*value));
    }
  }
  const bool conjugated = matrix == Matrix::A ? plan().product.conjugateA
                                              : matrix == Matrix::B && plan().product.conjugateB;

  QString widest;
  for (MatrixTile& tile : tiles) {
    for (const std::optional<Value>& value : tile.values) {
      tile.texts.append(value ? shortText(*value, largest) : QString());
      tile.storedTexts.append(value && conjugated ? shortText(std::conj(*value), largest)
                                                  : tile.texts.back());
      tile.shades.push_back(value && largest > 0 ? std::min(1.0, sizeOf(*value) / largest) : 0);
      if (tile.texts.back().size() > widest.size()) widest = tile.texts.back();
    }
  }
  for (MatrixTile& tile : tiles) tile.widestText = widest;
}

bool TileSet::turns(Matrix matrix) const {
  if (matrix == Matrix::Out) return false;
  const Operand& operand = matrix == Matrix::A ? problem().a : problem().b;
  if (operand.rank() > 1) return operand.transpose;
  return layoutOf(plan(), matrix).rows > 1;  // A vector is written across.
}

QString TileSet::itemName(Matrix matrix, int item) const {
  const Shape batch = ownBatch(problem(), plan(), matrix);
  if (batch.empty()) return learn::nameOf(matrix);
  return learn::nameOf(matrix) +
         qt(formatShape(unravel(ownItem(problem(), plan(), matrix, items_[item]), batch)));
}

Cell TileSet::cellOf(const Spot& spot) const {
  const MatrixTile& tile = tiles_[spot.tile];
  return {tile.matrix, tile.region.row + tile.rows[spot.row],
          tile.region.column + tile.columns[spot.column]};
}

QString TileSet::nameOf(const Spot& spot) const {
  const Cell cell = cellOf(spot);
  return qt(subscript(problem(), plan(), cell.matrix, items_[tiles_[spot.tile].item],
                      {cell.row, cell.column, 1, 1}));
}

Index TileSet::elementOf(const Spot& spot) const {
  const Cell cell = cellOf(spot);
  const Offsets start = itemOffsets(plan(), items_[tiles_[spot.tile].item]);
  const MatrixLayout& layout = layoutOf(plan(), cell.matrix);
  return (cell.matrix == Matrix::A   ? start.a
          : cell.matrix == Matrix::B ? start.b
                                     : start.out) +
         cell.row * layout.rowStride + cell.column * layout.columnStride;
}

std::optional<Spot> TileSet::spotOf(const Cell& cell) const {
  for (int head = 0; head < std::ssize(heads_); ++head) {
    const int index = tileOf(cell.matrix, 0, head);
    const MatrixTile& tile = tiles_[index];
    if (!tile.region.contains(cell.row, cell.column)) continue;
    const Spot spot{
        index,
        static_cast<int>(std::ranges::find(tile.rows, cell.row - tile.region.row) -
                         tile.rows.begin()),
        static_cast<int>(std::ranges::find(tile.columns, cell.column - tile.region.column) -
                         tile.columns.begin())};
    if (spot.row < tile.height() && spot.column < tile.width()) return spot;
  }
  return std::nullopt;
}

QString TileSet::addendText(const Spot& spot) const {
  if (!problem().readsAddend()) return {};
  const Value addend = Preview(problem(), plan())
                           .spell(items_[tiles_[spot.tile].item], cellOf(spot), 0)
                           .addend.value();
  const QString factor = problem().beta == 1.0 ? "" : shortText(problem().beta, 0) + " × ";
  return QString("+ %1%2 (C)").arg(factor, shortText(addend, sizeOf(addend)));
}

}  // namespace matlens::learn
