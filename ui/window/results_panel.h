#pragma once

#include <QTableView>
#include <QTimer>

#include "ui/widgets/banner.h"
#include "ui/widgets/widgets.h"
#include "ui/window/results_model.h"

class QMenu;

namespace matlens {

class BackgroundRun;
class Document;
class WorkFile;

/// The results table, and while a run goes on its progress and Cancel.
class ResultsPanel : public QFrame {
  Q_OBJECT

 public:
  /// How much room the current tab leaves it. As a line, it shows only when it has something to
  /// say.
  enum class Room { None, Line, Table };

  ResultsPanel(Document& document, WorkFile& work, BackgroundRun& run, QMenu* exportMenu);

  void setRoom(Room room);
  void showError(const QString& text);
  /// A brief notice goes away by itself.
  void showNotice(const QString& text, bool brief = false);
  /// Keeps the present results, to compare later ones with.
  void pin();

 signals:
  void runActivated(int run);

 private:
  void showResults();
  void showVerdict(const std::vector<Run>& runs);
  void showRunning(bool running);
  void setUpTable();
  void activate(int row);
  void unpin();
  void fit();

  Document& document_;
  WorkFile& work_;
  Room room_ = Room::Table;
  ResultsModel model_;
  QLabel* status_ = shrinkable(named("status", makeLabel({}, "caption")));
  QProgressBar* progress_ = makeProgressBar(220);
  QPushButton* cancel_;
  QPushButton* pin_;
  QPushButton* unpin_;
  QPushButton* unfold_ = named("unfold", new QPushButton(tr("Table")));
  Banner* banner_ = new Banner("message");
  QTableView* table_ = named({}, new QTableView, tr("Results"));
  QTimer noticeEnd_;
};

}  // namespace matlens
