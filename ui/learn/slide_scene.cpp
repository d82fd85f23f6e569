#include "ui/learn/slide_scene.h"

#include "ui/scenes/draw.h"

namespace matlens::learn {
namespace {

constexpr double margin = 24;
constexpr double titleHeight = 32;
constexpr double footerHeight = 20;
/// Text takes this much even if it is shorter, so that the picture keeps its place.
constexpr double leastTextHeight = 46;

void paintTitle(QPainter& painter, QRectF box, const Slide& slide) {
  const QFont font = textFont(17, QFont::Medium);
  drawLine(painter, box.adjusted(box.width() * 0.45, 0, 0, 0), slide.problem, font, theme().muted,
           Qt::AlignRight);
  box.setWidth(std::max(box.width() - textWidth(font, slide.problem), box.width() * 0.45) - 16);
  drawLine(painter, box, slide.title, textFont(22, QFont::DemiBold), theme().text);
}

void paintFooter(QPainter& painter, QRectF box, const Slide& slide) {
  const double pitch = std::min(14.0, 280.0 / std::max(slide.steps, 1));
  painter.setPen(Qt::NoPen);
  for (int step = 0; step < slide.steps; ++step) {
    painter.setBrush(step == slide.step ? theme().accent : theme().line);
    painter.drawEllipse(QPointF(box.right() - (slide.steps - step - 0.5) * pitch, box.center().y()),
                        pitch / 4, pitch / 4);
  }
  drawLine(painter, box.adjusted(0, 0, -slide.steps * pitch - 10, 0), slide.footer, textFont(12),
           theme().muted);
}

std::optional<QPointF> unmapped(const QTransform& transform, std::optional<QPointF> point) {
  return point ? std::optional(transform.inverted().map(*point)) : std::nullopt;
}

}  // namespace

void SlideScene::paint(QPainter& painter, const QRectF& bounds) {
  const Slide slide = slide_();
  const double scale = std::max(
      0.85, std::min(bounds.width() / naturalSize.width(), bounds.height() / naturalSize.height()));
  transform_ = QTransform::fromTranslate(bounds.left(), bounds.top()).scale(scale, scale);
  painter.save();
  painter.setTransform(transform_, true);
  const QRectF area = QRectF({}, bounds.size() / scale).adjusted(margin, 12, -margin, -6);
  paintTitle(painter, {area.topLeft(), QSizeF(area.width(), titleHeight)}, slide);
  paintFooter(painter, area.adjusted(0, area.height() - footerHeight, 0, 0), slide);

  const QFont font = textFont(slide.text.size() > 450 ? 14 : 18);
  const double textHeight =
      slide.text.isEmpty()
          ? 0
          : std::max(wrappedHeight(font, slide.text, area.width()), leastTextHeight);
  const QRectF text(area.left(), area.bottom() - footerHeight - 4 - textHeight, area.width(),
                    textHeight);
  drawWrapped(painter, text, slide.text, font, theme().text);
  if (slide.body != nullptr)
    slide.body->paint(
        painter, {area.topLeft() + QPointF(0, titleHeight + 6), text.topRight() - QPointF(0, 12)});
  painter.restore();
}

QString SlideScene::description() const {
  const Slide slide = slide_();
  return QStringList{slide.title + ".", slide.text,
                     slide.body != nullptr ? slide.body->description() : QString(), slide.footer}
      .join(' ');
}

bool SlideScene::hover(std::optional<QPointF> point) {
  Scene* body = slide_().body;
  return body != nullptr && body->hover(unmapped(transform_, point));
}

bool SlideScene::click(QPointF point) {
  Scene* body = slide_().body;
  return body != nullptr && body->click(transform_.inverted().map(point));
}

void FittedScene::paint(QPainter& painter, const QRectF& bounds) {
  const Picture picture = picture_(width_ = bounds.width());
  if (picture.parts.empty())
    return drawLine(painter, bounds, description(), textFont(17), theme().muted, Qt::AlignHCenter);
  const QRectF own = picture.bounds();
  const double scale =
      std::min({bounds.width() / own.width(), bounds.height() / own.height(), largestScale});
  transform_ = QTransform::fromTranslate(bounds.center().x(), bounds.center().y())
                   .scale(scale, scale)
                   .translate(-own.center().x(), -own.center().y());
  painter.save();
  painter.setTransform(transform_, true);
  picture.paint(painter);
  painter.restore();
}

QString FittedScene::description() const {
  const Picture picture = picture_(width_);
  return picture.parts.empty() && instead_ ? instead_() : picture.description();
}

bool FittedScene::hover(std::optional<QPointF> point) {
  bool changed = false;
  for (const Picture::Part& part : picture_(width_).parts)
    changed |= part.scene->hover(unmapped(transform_, point));
  return changed;
}

}  // namespace matlens::learn
