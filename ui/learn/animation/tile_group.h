#pragma once

#include "ui/learn/animation/keyframe.h"

namespace matlens::learn {

/// Tiles and labels that are laid out together.
struct TileGroup {
  std::vector<std::pair<int, Pose>> tiles;
  std::vector<Label> labels;
  QRectF box;

  /// Adds another, moved by `offset`.
  void add(const TileGroup& other, QPointF offset);
};

TileGroup labelGroup(const QString& text, Label::Kind kind);
TileGroup dotsGroup(Label::Kind kind, QSizeF size);

/// `perRow` to a row, each centred in its row and column.
TileGroup gridOf(const std::vector<TileGroup>& groups, int perRow, QSizeF gap);
TileGroup rowOf(const std::vector<TileGroup>& groups, double gap);
TileGroup columnOf(const std::vector<TileGroup>& groups, double gap);

}  // namespace matlens::learn
