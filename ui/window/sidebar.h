#pragma once

#include <QFrame>

#include "engine/backends/backend.h"

class QListWidget;
class QPushButton;

namespace matlens {

class Document;
class ProblemForm;
class RunForm;

/// The problem, the Run button and the examples.
class Sidebar : public QFrame {
  Q_OBJECT

 public:
  Sidebar(Document& document, std::span<const Backend> backends, const RunOptions& options);

  ProblemForm& problemForm() const { return *problem_; }
  RunForm& runForm() const { return *run_; }

 signals:
  void runRequested();

 private:
  void refresh();

  Document& document_;
  ProblemForm* problem_;
  RunForm* run_;
  QPushButton* more_;
  QPushButton* runButton_;
  QListWidget* examples_;
};

}  // namespace matlens
