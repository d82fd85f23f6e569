#pragma once

#include <QListWidget>

#include "engine/backends/backend.h"
#include "ui/widgets/widgets.h"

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
  QPushButton* more_ = named("more", new QPushButton);
  QPushButton* runButton_;
  QListWidget* examples_ = named("examples", new QListWidget, tr("Examples"));
};

}  // namespace matlens
