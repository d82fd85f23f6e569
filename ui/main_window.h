#pragma once

#include <QMainWindow>

#include "ui/document/background_run.h"
#include "ui/theme.h"

namespace matlens {

class ResultsPanel;
class SceneView;
class Sidebar;
class Tabs;
class View;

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
  BackgroundRun& backgroundRun() { return run_; }

  Tabs& tabs() { return *tabs_; }

  void run();
  /// By its name, such as "shapes".
  void showView(const QString& name);
  Result<void> open(const QString& path);
  /// By extension: the current view (.png, .svg), the results (.csv, .json) or all (.matlens).
  Result<void> exportTo(const QString& path);

 protected:
  bool event(QEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void addViews();
  void addFileMenu();
  void addEditMenu();
  void addViewMenu();
  void addRunAndHelpMenus();
  void askToExport(const QString& title, const QString& filter, const QString& suffix);
  Result<void> exportPicture(const QString& path);
  void report(const Result<void>& result);
  void showHeadline();

  Document document_;
  BackgroundRun run_;
  ThemeChoice theme_;
  QMenu* exportMenu_;
  Sidebar* sidebar_;
  SceneView* headline_;
  Tabs* tabs_;
  ResultsPanel* results_;
};

}  // namespace matlens
