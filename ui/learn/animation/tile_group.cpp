#include "ui/learn/animation/tile_group.h"

#include <numeric>

#include "ui/scenes/draw.h"

namespace matlens::learn {

void TileGroup::add(const TileGroup& other, QPointF offset) {
  for (auto [tile, pose] : other.tiles) {
    pose.origin += offset;
    tiles.emplace_back(tile, pose);
  }
  for (const Label& label : other.labels)
    labels.push_back({label.box.translated(offset), label.text, label.kind});
  box |= other.box.translated(offset);
}

TileGroup labelGroup(const QString& text, Label::Kind kind) {
  Label label{{}, text, kind};
  const QFont font = label.font();
  const double widest = kind == Label::Title ? 330 : 170;
  label.box.setSize({std::min(textWidth(font, text) + 1, widest), font.pixelSize() + 6.0});
  return {{}, {label}, label.box};
}

TileGroup dotsGroup(Label::Kind kind, QSizeF size) {
  return {{}, {{{{}, size}, {}, kind}}, {{}, size}};
}

TileGroup gridOf(const std::vector<TileGroup>& groups, int perRow, QSizeF gap) {
  // Where each column and row ends, with the gap after it.
  std::vector<double> right(perRow + 1);
  std::vector<double> bottom(ceilDiv(std::ssize(groups), perRow) + 1);
  for (size_t i = 0; i < groups.size(); ++i) {
    const QSizeF size = groups[i].box.size() + gap;
    right[i % perRow + 1] = std::max(right[i % perRow + 1], size.width());
    bottom[i / perRow + 1] = std::max(bottom[i / perRow + 1], size.height());
  }
  std::partial_sum(right.begin(), right.end(), right.begin());
  std::partial_sum(bottom.begin(), bottom.end(), bottom.begin());
  TileGroup grid;
  for (size_t i = 0; i < groups.size(); ++i) {
    const size_t row = i / perRow;
    const size_t column = i % perRow;
    const QRectF place(QPointF(right[column], bottom[row]),
                       QPointF(right[column + 1], bottom[row + 1]));
    grid.add(groups[i], place.center() - groups[i].box.center());
  }
  return grid;
}

TileGroup rowOf(const std::vector<TileGroup>& groups, double gap) {
  return gridOf(groups, static_cast<int>(groups.size()), {gap, 0});
}

TileGroup columnOf(const std::vector<TileGroup>& groups, double gap) {
  return gridOf(groups, 1, {0, gap});
}

}  // namespace matlens::learn
