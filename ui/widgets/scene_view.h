#pragma once

#include <QWidget>
#include <memory>

#include "ui/scenes/scene.h"

namespace matlens {

/// Shows a scene and passes it the mouse, the wheel and the keys.
class SceneView : public QWidget {
  Q_OBJECT

 public:
  /// One whose scene takes keys needs `Qt::StrongFocus`.
  SceneView(const QString& objectName, const QString& accessibleName,
            Qt::FocusPolicy focus = Qt::NoFocus);

  /// Returns the new scene.
  template <class T, class... Args>
  T* emplace(Args&&... args) {
    setScene(std::make_unique<T>(std::forward<Args>(args)...));
    return static_cast<T*>(scene_.get());
  }
  void setScene(std::unique_ptr<Scene> scene);
  Scene* scene() const { return scene_.get(); }

  /// Call after changing the scene from outside.
  void sceneChanged();
  /// Around the selection. A factor of 0 shows everything.
  void zoom(double factor);

  bool hasHeightForWidth() const override { return true; }
  int heightForWidth(int width) const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;

 private:
  bool changedIf(bool changed);

  std::unique_ptr<Scene> scene_;
  QPointF pressedAt_, draggedTo_;
  bool dragging_ = false;
  bool focusedByKey_ = false;
};

}  // namespace matlens
