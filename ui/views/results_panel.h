#pragma once

#include <QFrame>

#include "ui/views/results_model.h"

class QLabel;
class QMenu;
class QProgressBar;
class QPushButton;
class QTableView;

namespace matlens {

class BackgroundRun;
class Banner;
class Document;

/// The results table, and while a run goes on its progress and Cancel.
class ResultsPanel : public QFrame {
  Q_OBJECT

 public:
  ResultsPanel(Document& document, BackgroundRun& run, QMenu* exportMenu);

  void showError(const QString& text);
  void showNotice(const QString& text);

 signals:
  void runActivated(int run);

 private:
  void showResults();
  void showRunning(bool running);

  Document& document_;
  ResultsModel model_;
  QLabel* status_;
  QProgressBar* progress_;
  QPushButton* cancel_;
  Banner* banner_;
  QTableView* table_;
};

}  // namespace matlens
