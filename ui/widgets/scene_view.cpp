#include "ui/widgets/scene_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <cmath>

#include "ui/scenes/draw.h"

namespace matlens {

SceneView::SceneView(const QString& objectName, const QString& accessibleName,
                     Qt::FocusPolicy focus) {
  setObjectName(objectName);
  setAccessibleName(accessibleName);
  setFocusPolicy(focus);
  setMouseTracking(true);
}

void SceneView::setScene(std::unique_ptr<Scene> scene) {
  scene_ = std::move(scene);
  updateGeometry();
  sceneChanged();
}

void SceneView::sceneChanged() {
  setAccessibleDescription(scene_ ? scene_->description() : QString());
  update();
}

bool SceneView::changedIf(bool changed) {
  if (changed) sceneChanged();
  return changed;
}

void SceneView::zoom(double factor) { changedIf(scene_ && scene_->zoom(std::nullopt, factor)); }

int SceneView::heightForWidth(int width) const {
  const QMargins margins = contentsMargins();
  if (!scene_) return 0;
  return static_cast<int>(std::ceil(scene_->heightFor(width - margins.left() - margins.right()))) +
         margins.top() + margins.bottom();
}

void SceneView::paintEvent(QPaintEvent* /*event*/) {
  if (!scene_) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  scene_->paint(painter, contentsRect());
  if (!isEnabled()) {
    QColor veil = theme().page;
    veil.setAlphaF(0.62F);
    painter.fillRect(rect(), veil);
  }
  if (hasFocus() && focusedByKey_)
    drawRounded(painter, QRectF(rect()).adjusted(2, 2, -2, -2), Qt::transparent,
                QPen(theme().accent));
}

void SceneView::mousePressEvent(QMouseEvent* event) {
  pressedAt_ = draggedTo_ = event->position();
  dragging_ = false;
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
  if (!scene_) return;
  if (event->buttons() == Qt::NoButton) {
    changedIf(scene_->hover(event->position()));
    return;
  }
  dragging_ |=
      (event->position() - pressedAt_).manhattanLength() >= QApplication::startDragDistance();
  if (dragging_)
    changedIf(
        scene_->drag(pressedAt_, event->position() - std::exchange(draggedTo_, event->position())));
}

void SceneView::mouseReleaseEvent(QMouseEvent* event) {
  changedIf(scene_ && !dragging_ && scene_->click(event->position()));
}

void SceneView::mouseDoubleClickEvent(QMouseEvent* event) {
  mousePressEvent(event);
  changedIf(scene_ && scene_->zoom(event->position(), 4));
}

void SceneView::leaveEvent(QEvent* /*event*/) { changedIf(scene_ && scene_->hover(std::nullopt)); }

void SceneView::wheelEvent(QWheelEvent* event) {
  const double factor = std::pow(1.4, event->angleDelta().y() / 120.0);  // 120 is one notch.
  event->setAccepted(changedIf(scene_ && scene_->zoom(event->position(), factor)));
}

void SceneView::keyPressEvent(QKeyEvent* event) {
  const bool plain = !event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
  event->setAccepted(changedIf(scene_ && plain && scene_->press(event->key())));
}

void SceneView::focusInEvent(QFocusEvent* event) {
  focusedByKey_ =
      event->reason() != Qt::MouseFocusReason && event->reason() != Qt::ActiveWindowFocusReason;
  QWidget::focusInEvent(event);
}

}  // namespace matlens
