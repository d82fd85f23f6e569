#include "ui/scenes/text_scene.h"

#include "engine/plan/explain.h"
#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr double lineGap = 4;

}  // namespace

HeadlineScene::HeadlineScene(const Snapshot& snapshot)
    : headline_(snapshot.headline()),
      summary_(snapshot.plan() != nullptr ? qt(summary(snapshot.problem, *snapshot.plan()))
                                          : tr("These shapes do not multiply.")) {}

void HeadlineScene::paint(QPainter& painter, const QRectF& bounds) {
  const double wanted = textWidth(textFont(23, QFont::DemiBold), headline_);
  const int pixels =
      wanted > bounds.width() ? std::max(14, static_cast<int>(22 * bounds.width() / wanted)) : 23;
  drawLine(painter, {bounds.left(), bounds.top(), bounds.width(), 30}, headline_,
           textFont(pixels, QFont::DemiBold), theme().text);
  drawLine(painter, {bounds.left(), bounds.top() + 31, bounds.width(), 18}, summary_, textFont(13),
           theme().muted);
}

double NotesScene::heightFor(double width) const {
  double height = headingHeight;
  for (const QString& line : lines_) height += wrappedHeight(textFont(12), line, width) + lineGap;
  return height;
}

void NotesScene::paint(QPainter& painter, const QRectF& bounds) {
  QRectF area = drawHeading(painter, bounds, heading_);
  for (const QString& line : lines_) {
    area.setTop(area.top() + drawWrapped(painter, area, line, textFont(12), theme().muted) +
                lineGap);
  }
}

}  // namespace matlens
