#include "ui/main_window.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>

#include "engine/plan/explain.h"
#include "engine/platform/atomic_file.h"
#include "engine/report/table.h"
#include "ui/document/intake.h"
#include "ui/export/picture_file.h"
#include "ui/scenes/text_scene.h"
#include "ui/strings.h"
#include "ui/views/calls_view.h"
#include "ui/views/code_view.h"
#include "ui/views/frameworks_view.h"
#include "ui/views/gradients_view.h"
#include "ui/views/learn_view.h"
#include "ui/views/memory_view.h"
#include "ui/views/models_view.h"
#include "ui/views/precision_view.h"
#include "ui/views/problem_form.h"
#include "ui/views/results_panel.h"
#include "ui/views/run_form.h"
#include "ui/views/scene_view.h"
#include "ui/views/shapes_view.h"
#include "ui/views/sidebar.h"
#include "ui/views/sweep_view.h"
#include "ui/views/tabs.h"
#include "ui/views/timing_view.h"
#include "ui/views/values_view.h"
#include "ui/views/widgets.h"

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
      run_(document_, options.backends),
      theme_(options.theme),
      exportMenu_(new QMenu(tr("&Export"), this)),
      sidebar_(new Sidebar(document_, options.backends, options.run)),
      headline_(new SceneView("headline", tr("Problem"))),
      tabs_(new Tabs),
      results_(new ResultsPanel(document_, run_, exportMenu_)) {
  applyTheme(theme_, *this);
  setWindowTitle("Matlens");
  setWindowIcon(QIcon(":/icons/matlens.svg"));
  setAcceptDrops(true);
  setMinimumSize(1080, 620);
  resize(1440, 900);

  addViews();
  headline_->setContentsMargins(20, 10, 20, 2);
  headline_->setFixedHeight(62);
  auto* main = makeLayout<QVBoxLayout>(nullptr, {}, 0);
  main->addWidget(headline_);
  main->addWidget(tabs_, 1);
  main->addWidget(results_);
  setCentralWidget(new QWidget);
  auto* layout = makeLayout<QHBoxLayout>(centralWidget(), {}, 0);
  layout->addWidget(sidebar_);
  layout->addLayout(main, 1);

  addFileMenu();
  addEditMenu();
  addViewMenu();
  addRunAndHelpMenus();
  connect(&document_, &Document::problemChanged, this, &MainWindow::showHeadline);
  connect(sidebar_, &Sidebar::runRequested, this, &MainWindow::run);
  connect(results_, &ResultsPanel::runActivated, this, [this](int run) {
    showView("values");
    dynamic_cast<ValuesView&>(tabs_->current()).showRun(run);
  });
  showHeadline();
  sidebar_->problemForm().focusFirstField();
}

// The views refer to the document, so they go first.
MainWindow::~MainWindow() { delete takeCentralWidget(); }

void MainWindow::addViews() {
  RunForm& form = sidebar_->runForm();
  tabs_->add("shapes", tr("Shapes"), tr("How the axes line up, and which cells meet"),
             [this] { return new ShapesView(document_); });
  tabs_->add("values", tr("Errors"), tr("Where a result differs from the reference"),
             [this] { return new ValuesView(document_); });
  tabs_->add("timing", tr("Timing"), tr("How fast it ran, and why"),
             [this, &form] { return new TimingView(document_, form); });
  tabs_->add("frameworks", tr("Frameworks"), tr("What each framework makes of these shapes"),
             [this] { return new FrameworksView(document_); });
  tabs_->add("gradients", tr("Gradients"), tr("The two products of the backward pass"),
             [this, &form] { return new GradientsView(document_, form); });
  tabs_->add("memory", tr("Memory"), tr("Where the elements lie in memory"),
             [this] { return new MemoryView(document_); });
  tabs_->add("code", tr("Code"), tr("This product as code"),
             [this] { return new CodeView(document_); });
  tabs_->add("cublas", tr("cuBLAS"), tr("The cuBLAS calls that compute it"),
             [this, &form] { return new CallsView(document_, form); });
  tabs_->add("models", tr("Models"), tr("The products inside a model"),
             [this] { return new ModelsView(document_); });
  tabs_->add("sweep", tr("Sweep"), tr("Test a kernel on many shapes"),
             [this, &form] { return new SweepView(document_, form); });
  tabs_->add("precision", tr("Precision"), tr("What narrower arithmetic would cost"),
             [this, &form] { return new PrecisionView(document_, form); });
  tabs_->add("learn", tr("Learn"), tr("The animation, lessons and exercises"),
             [this] { return new LearnView(document_); });
}

void MainWindow::showView(const QString& name) {
  tabs_->setCurrentIndex(tabs_->find(name).value());
}

void MainWindow::run() { run_.start(sidebar_->runForm().options()); }

void MainWindow::showHeadline() {
  headline_->setEnabled(!document_.inputError());
  if (!document_.snapshot()) return;
  const auto& [problem, inference, fixes] = *document_.snapshot();
  headline_->emplace<HeadlineScene>(
      qt(headline(problem, inference.plan)),
      inference.plan ? qt(summary(problem, *inference.plan)) : tr("These shapes do not multiply."));
}

void MainWindow::addFileMenu() {
  QMenu* file = menuBar()->addMenu(tr("&File"));
  file->addAction(tr("&Open…"), QKeySequence::Open, this, [this] {
    const QString path =
        QFileDialog::getOpenFileName(this, tr("Open"), {}, tr("Matlens files (*.matlens *.json)"));
    if (!path.isEmpty()) report(open(path));
  });
  file->addAction(tr("&Save as…"), QKeySequence::Save, this,
                  [this] { askToExport(tr("Save"), tr("Matlens files"), "matlens"); });
  file->addMenu(exportMenu_);
  const auto addExport = [&](const QString& title, const QString& suffix) {
    return exportMenu_->addAction(title + "…", this,
                                  [=, this] { askToExport(title, suffix.toUpper(), suffix); });
  };
  addExport(tr("This view as PNG"), "png")->setShortcut(tr("Ctrl+E"));
  addExport(tr("This view as SVG"), "svg");
  for (QAction* action :
       {addExport(tr("Results as CSV"), "csv"), addExport(tr("Results as JSON"), "json")}) {
    action->setEnabled(false);
    connect(&document_, &Document::resultsChanged, action,
            [this, action] { action->setEnabled(document_.results() != nullptr); });
  }
  file->addSeparator();
  file->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addEditMenu() {
  QMenu* edit = menuBar()->addMenu(tr("&Edit"));
  QAction* undo = document_.history().createUndoAction(this);
  QAction* redo = document_.history().createRedoAction(this);
  undo->setShortcuts(QKeySequence::Undo);
  redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
  edit->addActions({undo, redo});
  edit->addSeparator();
  edit->addAction(tr("Edit the &shapes"), tr("Ctrl+L"), &sidebar_->problemForm(),
                  &ProblemForm::focusFirstField);
  edit->addAction(tr("&Paste an error message or cells"), tr("Ctrl+Shift+V"), this,
                  [this] { report(takeText(document_, QApplication::clipboard()->text())); });
  edit->addAction(tr("Copy as a &command"), tr("Ctrl+Shift+C"), this, [this] {
    QApplication::clipboard()->setText(
        qt("matlens-cli run " + toArguments(withAbsolutePaths(document_.text()))));
  });
}

void MainWindow::addViewMenu() {
  QMenu* view = menuBar()->addMenu(tr("&View"));
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    view->addAction(tabs_->tabText(tab), tab < 9 ? tr("Ctrl+%1").arg(tab + 1) : QString(), this,
                    [this, tab] {
                      tabs_->setCurrentIndex(tab);
                      if (SceneView* canvas = tabs_->current().canvas())
                        canvas->setFocus(Qt::ShortcutFocusReason);
                    });
  }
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
  auto* themes = new QActionGroup(this);
  for (const auto& [choice, title] :
       {std::pair(ThemeChoice::System, tr("System theme")),
        std::pair(ThemeChoice::Light, tr("Light")), std::pair(ThemeChoice::Dark, tr("Dark"))}) {
    QAction* action = view->addAction(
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
  run->addAction(tr("&Cancel"), Qt::Key_Escape, this, [this] {
    run_.cancel();
    tabs_->current().cancel();
  });
  menuBar()
      ->addMenu(tr("He&lp"))
      ->addAction(tr("&Keys and mouse"), QKeySequence::HelpContents, this, [this] {
        QMessageBox::about(
            this, tr("Matlens"),
            tr("<p>Type two shapes, and the picture follows. <b>Enter</b> runs and verifies the "
               "product.</p>"
               "<p>Point at a cell to see what it takes part in, and click to keep it. The wheel "
               "zooms, and "
               "dragging pans.</p><p>In a picture, the <b>arrow keys</b> move, <b>A</b>, <b>B</b> "
               "and <b>O</b> "
               "change matrix, and <b>Page Up</b> and <b>Page Down</b> change batch item.</p>"));
      });
}

void MainWindow::report(const Result<void>& result) {
  if (!result) results_->showError(qt(result.error().message));
}

void MainWindow::askToExport(const QString& title, const QString& filter, const QString& suffix) {
  QFileDialog dialog(this, title, "matlens." + suffix, QString("%1 (*.%2)").arg(filter, suffix));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(suffix);
  if (dialog.exec() == QDialog::Accepted) report(exportTo(dialog.selectedFiles().front()));
}

Result<void> MainWindow::open(const QString& path) {
  MATLENS_TRY(const SavedWork work, loadWork(path.toStdString()));
  run_.cancel();
  if (const QString note = document_.open(work); !note.isEmpty()) results_->showNotice(note);
  return {};
}

Result<void> MainWindow::exportPicture(const QString& path) {
  constexpr double width = 1200;
  Picture picture = tabs_->current().picture(width);
  if (picture.parts.empty() || document_.inputError()) {
    return fail(ErrorCode::BadArgument, "{}",
                tr("This view has no picture to export.").toStdString());
  }
  picture.parts.insert(picture.parts.begin(), {headline_->scene(), {0, -72, width, 50}});
  const Page page = pageOf(picture);
  const Result<void> saved = saveBytes(
      path, path.endsWith(".png", Qt::CaseInsensitive) ? toPng(toImage(page)) : toSvg(page));
  tabs_->current().repaint();  // The scenes take their places in the window again.
  return saved;
}

Result<void> MainWindow::exportTo(const QString& path) {
  const QString suffix = QFileInfo(path).suffix().toLower();
  if (suffix == "png" || suffix == "svg") return exportPicture(path);
  const SharedResults results = document_.results();
  if (suffix == "matlens" || (suffix == "json" && results)) {
    return writeFile(path.toStdString(),
                     serialize({withAbsolutePaths(document_.text()),
                                results ? std::optional(results->report) : std::nullopt}));
  }
  if (suffix == "csv" && results) return writeFile(path.toStdString(), toCsv(results->report));
  return fail(ErrorCode::BadArgument, "{}",
              tr("Cannot write %1. Choose .png, .svg or .matlens, or after a run .csv or .json.")
                  .arg(path)
                  .toStdString());
}

bool MainWindow::event(QEvent* event) {
  if (event->type() == QEvent::WindowActivate) document_.refresh();
  if (event->type() == QEvent::ApplicationPaletteChange) applyTheme(theme_, *this);
  return QMainWindow::event(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  event->setAccepted(event->mimeData()->hasUrls());
}

void MainWindow::dropEvent(QDropEvent* event) {
  const QList<QUrl> urls = event->mimeData()->urls();
  if (urls.isEmpty()) return;
  const QString first = urls[0].toLocalFile();
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    if (tabs_->view(tab).takeFile(first)) return tabs_->setCurrentIndex(tab);
  }
  if (isSavedWork(first.toStdString())) return report(open(first));
  QStringList paths;
  for (const QUrl& url : urls) paths.append(url.toLocalFile());
  takeTensorFiles(document_, paths);
}

}  // namespace matlens
