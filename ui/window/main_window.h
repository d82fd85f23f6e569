#pragma once

#include <QMainWindow>

#include "ui/base/theme.h"
#include "ui/document/background_run.h"
#include "ui/document/work_file.h"
#include "ui/export/exporter.h"

namespace matlens {

class FileMenu;
class LearnView;
class ResultsPanel;
class SceneView;
class Sidebar;
class Tabs;

/// Sets the style, font and names that the window expects. Call it once, before making one.
void prepareApplication();

struct WindowOptions {
  ProblemText text;
  RunOptions run;
  ThemeChoice theme = ThemeChoice::System;
  std::span<const Backend> backends = builtInBackends();
};

class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const WindowOptions& options);
  ~MainWindow() override;

  Document& document() { return document_; }
  WorkFile& work() { return work_; }
  BackgroundRun& backgroundRun() { return run_; }
  Tabs& tabs() { return *tabs_; }
  Exporter& exporter() { return *exporter_; }

  void run();
  /// By its name, such as "shapes".
  void showView(const QString& name);
  /// Shows the Learn tab, and returns it.
  LearnView& learn();
  /// Presenter mode: the Learn tab's slide alone, on the whole screen.
  void setPresenting(bool presenting);
  /// Saved work, a file that a tab takes, or a tensor.
  Result<void> open(const QString& path);
  /// Tells the user of a failure, or else says `done` if that is given.
  void report(const Result<void>& result, const QString& done = {});

 protected:
  bool event(QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void fillTabs(Tabs& tabs, Document& document);
  void addEditMenu();
  void addViewMenu();
  void addRunAndHelpMenus();
  void paste(const QString& text);
  void takeTensors(const QStringList& paths);
  void showWhatArrived();
  void editShapes();
  void escape();
  void showHeadline();
  void showTitle();
  void showPanels();

  Document document_;
  WorkFile work_;
  BackgroundRun run_;
  ThemeChoice theme_;
  QMenu* exportMenu_;
  Sidebar* sidebar_;
  SceneView* headline_;
  Tabs* tabs_;
  ResultsPanel* results_;
  std::unique_ptr<Exporter> exporter_;
  FileMenu* fileMenu_;
  bool presenting_ = false;
};

}  // namespace matlens
