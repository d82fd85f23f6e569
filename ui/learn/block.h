#pragma once

#include "ui/learn/tableau.h"

namespace matlens::learn {

/// Tiles and labels that are laid out together.
struct Block {
  std::vector<std::pair<int, Pose>> tiles;
  std::vector<Label> labels;
  QRectF box;

  /// Adds another, moved by `offset`.
  void add(const Block& other, QPointF offset);
};

Block labelBlock(const QString& text, Label::Kind kind);
Block dotsBlock(Label::Kind kind, QSizeF size);

/// `perRow` to a row, each centred in its row and column.
Block gridOf(const std::vector<Block>& blocks, int perRow, QSizeF gap);
Block rowOf(const std::vector<Block>& blocks, double gap);
Block columnOf(const std::vector<Block>& blocks, double gap);

}  // namespace matlens::learn
