#pragma once

#include <QObject>
#include <QUndoStack>

#include "engine/report/saved_work.h"
#include "ui/base/snapshot.h"

namespace matlens {

/// The problem being edited, its history, and the results that belong to it.
class Document : public QObject {
  Q_OBJECT

 public:
  explicit Document(const ProblemText& text);

  const ProblemText& text() const { return text_; }
  /// Of the last text that parsed. Null only if none ever did.
  const SharedSnapshot& snapshot() const { return snapshot_; }
  /// Why the present text does not parse, if it does not.
  const std::optional<Error>& inputError() const { return inputError_; }
  /// Of that snapshot. Null if its shapes do not multiply.
  const Plan* plan() const { return snapshot_ ? snapshot_->plan() : nullptr; }
  /// Whether the present text gives this problem.
  bool holds(const Problem& problem) const { return !inputError_ && snapshot_->problem == problem; }
  bool canRun() const { return !inputError_ && plan() != nullptr; }
  /// Null unless the latest results are for the present problem; they return if it does.
  SharedResults results() const { return holds(resultsProblem_) ? results_ : nullptr; }
  QUndoStack& history() { return history_; }

  /// One step of the history. Successive edits with the same `field` are one step together.
  void edit(const ProblemText& text, const QString& description, const QString& field = {});
  /// Reads the operands' files again, in case they changed.
  void refresh();
  /// Takes results for the present problem. Null frees those it has.
  void setResults(SharedResults results);
  /// Returns a note for the user if the operands' files are not on this machine.
  QString open(const SavedWork& work);

 signals:
  void problemChanged();
  void resultsChanged();
  /// Something that the user should know about the last edit.
  void noticed(const QString& text);

 private:
  class Edit;
  void assign(const ProblemText& text);

  ProblemText text_;
  SharedSnapshot snapshot_;
  std::optional<Error> inputError_;
  SharedResults results_;
  Problem resultsProblem_;
  QUndoStack history_;
};

}  // namespace matlens
