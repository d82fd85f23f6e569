#pragma once

#include "ui/base/snapshot.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// The problem's shapes in large type, and a line about it.
class HeadlineScene : public Scene {
 public:
  explicit HeadlineScene(const Snapshot& snapshot);

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double /*width*/) const override { return 50; }
  QString description() const override { return headline_ + ". " + summary_; }

 private:
  QString headline_, summary_;
};

/// A heading and lines of text.
class NotesScene : public Scene {
 public:
  NotesScene(QString heading, QStringList lines)
      : heading_(std::move(heading)), lines_(std::move(lines)) {}

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override { return heading_ + ". " + lines_.join(". "); }

 private:
  QString heading_;
  QStringList lines_;
};

}  // namespace matlens
