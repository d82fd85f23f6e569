#pragma once

#include "ui/scenes/arrangement.h"
#include "ui/scenes/draw.h"
#include "ui/scenes/grid.h"

namespace matlens {

/// Draws one matrix of the Shapes view: numbers where they fit, a heat map where they do not, and
/// labelled blocks where cells are too small to see. The cost follows the pixels, not the matrix.
class MatrixPainter {
 public:
  struct Labels {
    QString title;
    QString detail;
    bool stacked = false;  ///< There are more batch items behind this one.
  };

  static Slot slot(const Grid& grid, const HeadBands& bands, const Labels& labels);
  /// Whether cells are large enough for their values to be worth fetching.
  static bool showsCells(const Grid& grid);

  MatrixPainter(QPainter& painter, const Grid& grid, const HeadBands& bands)
      : painter_(painter), grid_(grid), bands_(bands) {}

  /// `values` are those of the visible cells, or empty. `lit` regions are highlighted.
  void paint(const Labels& labels, double titleWidth, std::span<const Value> values,
             std::span<const Region> lit) const;

 private:
  Index headAt(Index row, Index column) const;
  QColor colourOf(Index head, double strength) const;
  QRectF bandRect(Index band) const;
  std::pair<Index, Index> visibleBands() const;
  double bandPixels() const;
  void paintBands() const;
  void paintBandLabels() const;
  void paintHeat(std::span<const Value> values) const;
  void paintGridLines() const;
  void paintNumbers(const CellWriter& writer) const;
  void paintSize() const;

  QPainter& painter_;
  const Grid& grid_;
  HeadBands bands_;
};

}  // namespace matlens
