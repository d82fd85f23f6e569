#pragma once

#include <QPainter>

#include "ui/learn/animation/keyframe.h"

namespace matlens::learn {

/// The sum behind a cell of Out as one line: "Out[0, 1] = 2 · 3 + 1 · 4 = 10".
class SumStrip {
 public:
  SumStrip(const TileSet& tileSet, const Spot& out);

  /// As `progress` runs to 1, each pair flies here from its matrices, and the total flies to Out.
  void paint(QPainter& painter, const QRectF& box, const std::vector<std::optional<Pose>>& poses,
             double progress) const;
  QString text() const;

 private:
  struct Piece {
    QString text;
    std::optional<Spot> cell;  ///< The one that it shows, if it is a number.
    int beat = 0;              ///< When it appears.
  };

  const TileSet& tileSet_;
  Spot out_;
  std::vector<Piece> pieces_;
  int beats_ = 0;
};

}  // namespace matlens::learn
