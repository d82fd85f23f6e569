#pragma once

#include <QLineEdit>

#include "ui/learn/playback.h"

namespace matlens {
class Document;
class SceneView;
}  // namespace matlens

namespace matlens::learn {

/// Whether an operand is small enough to be written out as a list.
bool isEditable(const Problem& problem, Matrix matrix);

/// A field over one cell of the animation. A new value rewrites the operand's text, so it can be
/// undone, saved and run. Tab moves on to the next cell.
class CellEditor : public QLineEdit {
  Q_OBJECT

 public:
  /// The stage must show a SlideScene.
  CellEditor(Document& document, Playback& playback, SceneView& stage);

  void open(const Spot& spot);
  /// Opens the first cell in view.
  void openFirst();

 protected:
  bool event(QEvent* event) override;

 private:
  std::vector<Spot> spots() const;
  /// Returns whether the text is a value.
  bool commit();
  void advance(int direction);
  void dismiss();

  Document& document_;
  Playback& playback_;
  SceneView& stage_;
  std::optional<Spot> spot_;
};

}  // namespace matlens::learn
