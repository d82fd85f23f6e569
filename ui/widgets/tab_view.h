#pragma once

#include "ui/document/background_job.h"
#include "ui/document/document.h"
#include "ui/scenes/picture.h"
#include "ui/widgets/scene_view.h"
#include "ui/widgets/widgets.h"

namespace matlens {

/// One tab of the window. It is made when first needed, and while hidden it puts its work off.
class TabView : public QWidget {
  Q_OBJECT

 public:
  explicit TabView(Document& document) : document_(document) {}

  /// Its scenes laid out from the origin, `width` wide. Empty if it has nothing to show.
  /// Lessons and reports ask for it while the view is hidden, after `catchUp`.
  virtual Picture picture(double /*width*/) { return {}; }
  /// Its own table as CSV, if it has one.
  virtual std::string csv() const { return {}; }
  /// The scene that zooms, if there is one.
  virtual SceneView* canvas() { return nullptr; }
  void zoom(double factor);
  /// Offers it a file that was opened or dropped. Returns whether the file is of its kind.
  virtual bool takeFile(const QString& /*path*/) { return false; }

  /// Does now what it has put off.
  void catchUp();
  /// For lessons and `--view NAME:TOPIC`: turns to one of its topics, or to the first if `topic` is
  /// empty, and starts any work that would wait for a button. Returns whether it has that topic.
  virtual bool demonstrate(const QString& topic) { return topic.isEmpty(); }
  /// Whether a watched job is running.
  bool isBusy() const { return std::ranges::any_of(jobs_, &BackgroundJob::isRunning); }
  void cancel();

 signals:
  /// A watched job has started or ended.
  void busyChanged();

 protected:
  Document& document() const { return document_; }
  /// Calls `rebuild` now or when the view is next shown.
  void invalidate();
  virtual void rebuild() = 0;
  void showEvent(QShowEvent* /*event*/) override { catchUp(); }
  QLayout* makeZoomButtons();
  /// Escape then cancels the job, and screenshots, exports and lessons wait for it.
  void watch(BackgroundJob& job);

 private:
  Document& document_;
  bool stale_ = true;
  std::vector<BackgroundJob*> jobs_;
};

inline constexpr double zoomStep = 2;

}  // namespace matlens
