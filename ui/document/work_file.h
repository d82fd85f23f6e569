#pragma once

#include "ui/document/document.h"

namespace matlens {

/// The document as a .matlens file: where it is kept, whether it has changed, and the runs that
/// are pinned to it.
class WorkFile : public QObject {
  Q_OBJECT

 public:
  explicit WorkFile(Document& document);

  /// Empty until it is saved or opened.
  const QString& path() const { return path_; }
  bool isModified() const { return modified_; }
  SavedWork contents() const;

  /// Returns a note for the user, if there is something to say. A failure changes nothing.
  Result<QString> open(const QString& path);
  Result<void> save(const QString& path);

  const std::vector<Report>& pinned() const { return pinned_; }
  bool isPinned(const Report& report) const;
  /// Whether a file holds them all.
  bool pinsAreSaved() const { return pinsSaved_; }
  void pin(const Report& report);
  void unpin(size_t index);
  /// Makes a pinned run's problem and results the present ones. Returns a note, as `open` does.
  QString recall(size_t index);

 signals:
  void pinsChanged();
  /// Its path, or whether it is modified.
  void stateChanged();

 private:
  void setState(const QString& path, bool modified);

  Document& document_;
  QString path_;
  bool modified_ = false;
  std::vector<Report> pinned_;
  bool pinsSaved_ = true;
};

}  // namespace matlens
