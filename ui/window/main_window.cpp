#include "ui/window/main_window.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QTabBar>

#include "ui/learn/learn_view.h"
#include "ui/scenes/text_scene.h"
#include "ui/verify/values_view.h"
#include "ui/widgets/run_form.h"
#include "ui/widgets/scene_view.h"
#include "ui/widgets/widgets.h"
#include "ui/window/file_menu.h"
#include "ui/window/intake.h"
#include "ui/window/manual_window.h"
#include "ui/window/problem_form.h"
#include "ui/window/results_panel.h"
#include "ui/window/sidebar.h"
#include "ui/window/tab_list.h"

namespace matlens {

void prepareApplication() {
  QApplication::setOrganizationName("Matlens");
  QApplication::setApplicationName("Matlens");
  QApplication::setStyle("Fusion");
  QFont font = QApplication::font();
  font.setFamilies({"Inter", font.family()});
  font.setPixelSize(13);
  QApplication::setFont(font);
}

MainWindow::MainWindow(const WindowOptions& options)
    : document_(options.text),
      work_(document_),
      run_(document_, options.backends),
      theme_(options.theme),
      exportMenu_(new QMenu(tr("&Export"), this)),
      sidebar_(new Sidebar(document_, options.backends, options.run)),
      headline_(new SceneView("headline", tr("Problem"))),
      tabs_(new Tabs),
      results_(new ResultsPanel(document_, work_, run_, exportMenu_)),
      exporter_(std::make_unique<Exporter>(document_, work_, *tabs_,
                                           std::bind_front(&MainWindow::fillTabs, this))),
      fileMenu_(new FileMenu(*this, *exportMenu_)) {
  fillTabs(*tabs_, document_);
  applyTheme(theme_, *this);
  setWindowIcon(QIcon(":/icons/matlens.svg"));
  setAcceptDrops(true);
  setMinimumSize(1080, 620);
  resize(1440, 900);

  headline_->setContentsMargins(20, 10, 20, 2);
  headline_->setFixedHeight(62);
  setCentralWidget(new QWidget);
  QLayout* main = makeColumn(nullptr, {}, 0, {headline_, {tabs_, 1}, results_});
  makeRow(centralWidget(), {}, 0, {sidebar_, {main, 1}});

  menuBar()->addMenu(fileMenu_);
  addEditMenu();
  addViewMenu();
  addRunAndHelpMenus();
  connect(&document_, &Document::problemChanged, this, &MainWindow::showHeadline);
  connect(&work_, &WorkFile::stateChanged, this, &MainWindow::showTitle);
  connect(tabs_, &Tabs::currentChanged, this, &MainWindow::showPanels);
  connect(sidebar_, &Sidebar::runRequested, this, &MainWindow::run);
  connect(&sidebar_->runForm(), &RunForm::runRequested, this, [this](const QString& view) {
    showView(view);
    run();
  });
  connect(results_, &ResultsPanel::runActivated, this, [this](int run) {
    showView("values");
    dynamic_cast<ValuesView&>(tabs_->current()).showRun(run);
  });
  showHeadline();
  showTitle();
  sidebar_->problemForm().focusFirstField();
}

// The views refer to the document and the sidebar, so they go first.
MainWindow::~MainWindow() {
  disconnect(tabs_, nullptr, this, nullptr);
  delete tabs_;
  delete takeCentralWidget();
}

void MainWindow::fillTabs(Tabs& tabs, Document& document) {
  addTabs(tabs, document, sidebar_->runForm(), [this] { setPresenting(true); });
}

void MainWindow::showView(const QString& name) {
  tabs_->setCurrentIndex(tabs_->find(name).value());
}

LearnView& MainWindow::learn() {
  showView("learn");
  return dynamic_cast<LearnView&>(tabs_->current());
}

void MainWindow::run() { run_.start(sidebar_->runForm().options(), sidebar_->runForm().kernel()); }

void MainWindow::showHeadline() {
  headline_->setEnabled(!document_.inputError());
  if (document_.snapshot()) headline_->emplace<HeadlineScene>(*document_.snapshot());
}

void MainWindow::showTitle() {
  setWindowTitle(work_.path().isEmpty()
                     ? "Matlens"
                     : QString("%1%2 – Matlens")
                           .arg(QFileInfo(work_.path()).fileName(), work_.isModified() ? "*" : ""));
}

void MainWindow::showPanels() {
  const QString tab = tabs_->name(tabs_->currentIndex());
  if (presenting_ && tab != "learn") return setPresenting(false);
  using enum ResultsPanel::Room;
  results_->setRoom(presenting_                                                         ? None
                    : QStringList{"shapes", "values", "timing", "cublas"}.contains(tab) ? Table
                                                                                        : Line);
}

void MainWindow::setPresenting(bool presenting) {
  if (std::exchange(presenting_, presenting) == presenting) return;
  if (presenting) showView("learn");
  for (QWidget* widget :
       std::initializer_list<QWidget*>{menuBar(), sidebar_, headline_, tabs_->tabBar()})
    widget->setVisible(!presenting);
  setStyleProperty(*tabs_, "bare", presenting);
  dynamic_cast<LearnView&>(tabs_->view("learn")).setPresenting(presenting);
  showPanels();
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
}

void MainWindow::editShapes() {
  // A presenter opens and closes the sidebar with the same keys.
  if (presenting_) sidebar_->setVisible(!sidebar_->isVisible());
  sidebar_->isVisible() ? sidebar_->problemForm().focusFirstField()
                        : tabs_->current().setFocus(Qt::MouseFocusReason);
}

void MainWindow::escape() {
  TabView& worker = workerOf(tabs_->current());
  if (run_.isRunning() || worker.isBusy()) {
    run_.cancel();
    worker.cancel();
  } else if (presenting_) {
    sidebar_->isVisible() ? editShapes() : setPresenting(false);
  }
}

void MainWindow::addEditMenu() {
  QMenu* edit = menuBar()->addMenu(tr("&Edit"));
  QAction* undo = document_.history().createUndoAction(this);
  QAction* redo = document_.history().createRedoAction(this);
  undo->setShortcuts(QKeySequence::Undo);
  redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
  edit->addActions({undo, redo});
  edit->addSeparator();
  QAction* shapes =
      edit->addAction(tr("Edit the &shapes"), tr("Ctrl+L"), this, &MainWindow::editShapes);
  edit->addAction(tr("&Paste an error message or cells"), tr("Ctrl+Shift+V"), this,
                  [this] { paste(QApplication::clipboard()->text()); });
  edit->addAction(tr("Copy as a &command"), tr("Ctrl+Shift+C"), this, [this] {
    QApplication::clipboard()->setText(
        qt("matlens-cli run " + toArguments(withAbsolutePaths(document_.text()))));
  });
  // The window's own actions work while the menu bar is hidden.
  addActions({undo, redo, shapes});
}

void MainWindow::addViewMenu() {
  QMenu* view = menuBar()->addMenu(tr("&View"));
  const auto goTo = [this](int tab) {
    tabs_->setCurrentIndex((tab + tabs_->count()) % tabs_->count());
    if (SceneView* canvas = tabs_->current().canvas()) canvas->setFocus(Qt::ShortcutFocusReason);
  };
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    const QString keys = tab < 9 ? tr("Ctrl+%1").arg(tab + 1) : tr("Alt+%1").arg(tab - 8);
    view->addAction(tabs_->tabText(tab), keys, this, [=] { goTo(tab); });
  }
  view->addAction(tr("&Next tab"), this, [=, this] { goTo(tabs_->currentIndex() + 1); })
      ->setShortcuts({tr("Ctrl+Tab"), tr("Ctrl+PgDown")});
  view->addAction(tr("P&revious tab"), this, [=, this] { goTo(tabs_->currentIndex() - 1); })
      ->setShortcuts({tr("Ctrl+Shift+Tab"), tr("Ctrl+PgUp")});
  view->addSeparator();
  view->addAction(tr("Zoom &in"), this, [this] { tabs_->current().zoom(zoomStep); })
      ->setShortcuts({tr("Ctrl++"), tr("Ctrl+=")});
  view->addAction(tr("Zoom &out"), tr("Ctrl+-"), this,
                  [this] { tabs_->current().zoom(1 / zoomStep); });
  view->addAction(tr("&Fit"), tr("Ctrl+0"), this, [this] { tabs_->current().zoom(0); });
  view->addAction(tr("&Go to the worst element"), tr("Ctrl+G"), this, [this] {
    showView("values");
    dynamic_cast<ValuesView&>(tabs_->current()).goToWorst();
  });
  view->addSeparator();
  addAction(
      view->addAction(tr("&Present"), Qt::Key_F11, this, [this] { setPresenting(!presenting_); }));
  QMenu* themeMenu = view->addMenu(tr("&Theme"));
  auto* themes = new QActionGroup(this);
  for (const auto& [choice, title] :
       {std::pair(ThemeChoice::System, tr("&System")), std::pair(ThemeChoice::Light, tr("&Light")),
        std::pair(ThemeChoice::Dark, tr("&Dark"))}) {
    QAction* action = themeMenu->addAction(
        title, this, [this, chosen = choice] { applyTheme(theme_ = chosen, *this); });
    action->setCheckable(true);
    action->setChecked(choice == theme_);
    themes->addAction(action);
  }
}

void MainWindow::addRunAndHelpMenus() {
  QMenu* run = menuBar()->addMenu(tr("&Run"));
  run->addAction(tr("&Run and verify"), this, &MainWindow::run)
      ->setShortcuts({tr("Ctrl+Return"), tr("Ctrl+Enter"), tr("F5")});
  addAction(run->addAction(tr("&Cancel"), Qt::Key_Escape, this, &MainWindow::escape));
  run->addAction(tr("&Pin these results"), tr("Ctrl+P"), results_, &ResultsPanel::pin);

  QMenu* help = menuBar()->addMenu(tr("He&lp"));
  help->addAction(tr("&Manual"), Qt::Key_F1, this, [this] {
    auto* manual = findChild<ManualWindow*>();
    if (manual == nullptr) manual = new ManualWindow(this);
    manual->show();
    manual->activateWindow();
  });
  help->addAction(tr("&Lessons"), this, [this] { learn().demonstrate("lessons"); });
}

void MainWindow::report(const Result<void>& result, const QString& done) {
  if (result) {
    if (!done.isEmpty()) results_->showNotice(done, true);
  } else if (result.error().code != ErrorCode::Cancelled) {
    results_->showError(qt(result.error().message));
  }
}

void MainWindow::paste(const QString& text) {
  const Result<void> taken = takeText(document_, text);
  if (taken) showWhatArrived();
  report(taken);
}

void MainWindow::takeTensors(const QStringList& paths) {
  takeTensorFiles(document_, paths);
  showWhatArrived();
}

void MainWindow::showWhatArrived() {
  showView(document_.text().check.empty() ? "shapes" : "values");
}

Result<void> MainWindow::open(const QString& path) {
  if (!QFileInfo(path).isFile())
    return refuse(tr("Cannot open %1. There is no such file.").arg(path), ErrorCode::BadFile);
  const bool mayBeWork = isSavedWork(path.toStdString());
  if (!(mayBeWork && loadWork(path.toStdString())) && offerToTabs(*tabs_, path)) return {};
  if (!mayBeWork) {
    takeTensors({path});
    return {};
  }
  MATLENS_CHECK(loadWork(path.toStdString()));
  if (!fileMenu_->mayDiscard()) return fail(ErrorCode::Cancelled, "Cancelled.");
  run_.cancel();
  MATLENS_TRY(const QString note, work_.open(path));
  if (!note.isEmpty()) results_->showNotice(note);
  return {};
}

bool MainWindow::event(QEvent* event) {
  if (event->type() == QEvent::WindowActivate) document_.refresh();
  if (event->type() == QEvent::ApplicationPaletteChange) applyTheme(theme_, *this);
  return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event) { event->setAccepted(fileMenu_->mayDiscard()); }

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  event->setAccepted(event->mimeData()->hasUrls() || event->mimeData()->hasText());
}

void MainWindow::dropEvent(QDropEvent* event) {
  QStringList paths;
  for (const QUrl& url : event->mimeData()->urls()) {
    if (url.isLocalFile()) paths.append(url.toLocalFile());
  }
  if (paths.isEmpty()) return paste(event->mimeData()->text());
  paths.size() == 1 ? report(open(paths[0])) : takeTensors(paths);
}

}  // namespace matlens
