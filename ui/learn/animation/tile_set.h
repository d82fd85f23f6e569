#pragma once

#include <QStringList>

#include <functional>
#include "engine/plan/trace.h"
#include "ui/base/snapshot.h"

namespace matlens::learn {

/// The positions along an axis that are drawn: all of a short one, and the ends of a long one with
/// `omitted` between them. So the animation costs the same at any size.
using Excerpt = std::vector<Index>;
inline constexpr Index omitted = -1;

/// The part of a matrix that one head of one batch item uses. Tiles are what moves.
struct MatrixTile {
  Matrix matrix = Matrix::A;
  int item = 0, head = 0;  ///< Places in TileSet::items and TileSet::heads.
  Region region;           ///< After any transpose.
  Excerpt rows, columns;   ///< Within `region`.
  QString name;            ///< "A[0, :, 6:12]"
  int firstItem = 0;       ///< The first item that reads the same memory; `item`, unless broadcast.
  bool sharesSlice = false;  ///< The head before it reads the same slice of B.

  // For each cell, row by row. There is no value or text where it is omitted or too costly.
  std::vector<std::optional<Value>> values;
  QStringList texts;
  QStringList storedTexts;     ///< Before an adjoint conjugates them.
  std::vector<double> shades;  ///< Sizes as a share of the matrix's largest.
  QString widestText;          ///< Of the whole matrix.

  int height() const { return static_cast<int>(rows.size()); }
  int width() const { return static_cast<int>(columns.size()); }
  bool shows(int row, int column) const {
    return rows[row] != omitted && columns[column] != omitted;
  }
  const QString& text(int row, int column) const { return texts[row * width() + column]; }
};

/// A cell of a tile, by its places in the tile's excerpts.
struct Spot {
  int tile = 0, row = 0, column = 0;

  bool operator==(const Spot&) const = default;
};

/// A problem in miniature, with its real values.
class TileSet {
 public:
  using Output = std::function<Value(Index)>;

  /// Whether the shapes multiply and no matrix is empty.
  static bool canShow(const Snapshot& snapshot);
  /// `output` gives the values of Out by flat index, in place of the right ones.
  explicit TileSet(SharedSnapshot snapshot, const Output& output = {});

  const Problem& problem() const { return snapshot_->problem; }
  const Plan& plan() const { return *snapshot_->plan(); }
  const Excerpt& items() const { return items_; }
  const Excerpt& heads() const { return heads_; }
  const std::vector<MatrixTile>& tiles() const { return tiles_; }
  int tileOf(Matrix matrix, int item, int head) const;
  /// The tile of `matrix` in the same product.
  int partner(int tile, Matrix matrix) const;

  /// Whether it is stored the other way round from how it is multiplied.
  bool turns(Matrix matrix) const;
  /// "B[1, 0]", or "B" if it has no batch axes.
  QString itemName(Matrix matrix, int item) const;
  /// A cell as NumPy would index it.
  QString nameOf(const Spot& spot) const;
  /// Where a cell lies among its tensor's stored elements.
  Index elementOf(const Spot& spot) const;
  /// The first item's cell at this row and column, if it is drawn.
  std::optional<Spot> spotOf(const Cell& cell) const;
  /// "+ beta·C" for a cell of Out, in numbers. Empty without an addend.
  QString addendText(const Spot& spot) const;

 private:
  MatrixTile makeTile(Matrix matrix, int item, int head) const;
  void fill(Matrix matrix, const Output& output);
  Cell cellOf(const Spot& spot) const;

  SharedSnapshot snapshot_;
  Excerpt items_, heads_;
  std::vector<MatrixTile> tiles_;
};

QString nameOf(Matrix matrix);
/// Short enough for a cell, among values that are as large as `largest`.
QString shortText(Value value, double largest);

}  // namespace matlens::learn
