#include "ui/scenes/picture.h"

namespace matlens {

double Picture::stack(Scene* scene, QPointF topLeft, double width) {
  if (scene == nullptr) return topLeft.y();
  parts.push_back({scene, {topLeft, QSizeF(width, scene->heightFor(width))}});
  return parts.back().bounds.bottom() + 20;
}

QRectF Picture::bounds() const {
  QRectF all;
  for (const Part& part : parts) all |= part.bounds;
  return all;
}

void Picture::paint(QPainter& painter) const {
  for (const auto& [scene, box] : parts) {
    painter.save();
    scene->paint(painter, box);
    painter.restore();
  }
}

QString Picture::description() const {
  QStringList texts;
  for (const Part& part : parts) texts.append(part.scene->description());
  return texts.join(' ');
}

Picture pictureOf(Scene* scene, double width) {
  Picture picture;
  picture.stack(scene, {}, width);
  return picture;
}

Picture besideNotes(Scene* chart, Scene* notes, double notesWidth, QSizeF size) {
  const double left = size.width() - notesWidth;
  return {
      {{chart, {0, 0, left - 20, size.height()}}, {notes, {left, 0, notesWidth, size.height()}}}};
}

}  // namespace matlens
