#pragma once

#include <QWidget>

#include "ui/export/picture.h"

class QBoxLayout;

namespace matlens {

class Document;
class SceneView;

/// One tab of the window. A hidden tab puts its work off until it is shown.
class View : public QWidget {
  Q_OBJECT

 public:
  explicit View(Document& document) : document_(document) {}

  /// Its scenes laid out from the origin, `width` wide. Empty if it has nothing to show.
  virtual Picture picture(double width) = 0;
  /// The scene that zooms, if there is one.
  virtual SceneView* canvas() { return nullptr; }
  void zoom(double factor);
  /// Offers it a file that was opened or dropped. Returns whether the file is of its kind.
  virtual bool takeFile(const QString& /*path*/) { return false; }

 protected:
  Document& document() const { return document_; }
  /// Calls `rebuild` now or when the view is next shown.
  void invalidate();
  virtual void rebuild() = 0;
  void showEvent(QShowEvent* event) override;
  void addZoomButtons(QBoxLayout& bar);

 private:
  Document& document_;
  bool stale_ = true;
};

inline constexpr double zoomStep = 2;

}  // namespace matlens
