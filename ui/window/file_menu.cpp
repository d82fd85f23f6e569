#include "ui/window/file_menu.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QProgressDialog>

#include "ui/document/last_problem.h"
#include "ui/window/main_window.h"

namespace matlens {

FileMenu::FileMenu(MainWindow& window, QMenu& exports)
    : QMenu(tr("&File"), &window), window_(window) {
  addAction(tr("&Open…"), QKeySequence::Open, this, [this] {
    open(
        QFileDialog::getOpenFileName(&window_, tr("Open"), folder_,
                                     tr("Saved work, lessons, models and tensors (*.matlens *.json "
                                        "*.npy *.npz *.safetensors *.csv);;All files (*)")));
  });
  QMenu* recent = addMenu(tr("Open &recent"));
  recent->setObjectName("recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecent(*recent); });
  addAction(tr("&Save"), QKeySequence::Save, this, [this] { save(false); });
  addAction(tr("Save &as…"), tr("Ctrl+Shift+S"), this, [this] { save(true); });
  addMenu(&exports);
  addExports(exports);
  addSeparator();
  addAction(tr("&Quit"), tr("Ctrl+Q"), &window, &QWidget::close);
}

void FileMenu::addExports(QMenu& menu) {
  Exporter& exporter = window_.exporter();
  addExport(menu, tr("This view as &PNG"), "view.png")->setShortcut(tr("Ctrl+E"));
  addExport(menu, tr("This view as &SVG"), "view.svg");
  addExport(menu, tr("This view as P&DF"), "view.pdf",
            [&](const QString& path, const Exporter::Tick&) { return exporter.writeView(path); });
  addExport(menu, tr("The animation as &GIF"), "animation.gif");
  QAction* slides = addExport(menu, tr("This &lesson as PDF slides"), "lesson.pdf",
                              [&](const QString& path, const Exporter::Tick& tick) {
                                return exporter.writeSlides(path, tick);
                              });
  menu.addSeparator();
  addExport(menu, tr("Report as &HTML"), "report.html");
  addExport(menu, tr("Report as &Markdown"), "report.md");
  QAction* table = addExport(menu, tr("Table as &CSV"), "table.csv");
  QAction* json = addExport(menu, tr("Results as &JSON"), "results.json");
  QMenu* tensors = menu.addMenu(tr("&Tensors"));
  addExport(*tensors, tr("All as .np&z"), "tensors.npz");
  addExport(*tensors, tr("All as .&safetensors"), "tensors.safetensors");
  for (const auto& [title, name, which] :
       {std::tuple(tr("&A as .npy"), "a.npy", Role::A), {tr("&B as .npy"), "b.npy", Role::B}}) {
    addExport(*tensors, title, name,
              [&exporter, role = which](const QString& path, const Exporter::Tick& tick) {
                return exporter.writeOperand(path, role, tick);
              });
  }
  QAction* out = addExport(*tensors, tr("&Out as .npy"), "out.npy");
  menu.addSeparator();
  menu.addAction(tr("Copy this &view"), tr("Ctrl+Shift+E"), this,
                 [&] { window_.report(exporter.copyView(), tr("Copied the picture.")); });
  menu.addAction(tr("Copy the &report as Markdown"), this,
                 [&] { window_.report(exporter.copyReport(), tr("Copied the report.")); });
  connect(&menu, &QMenu::aboutToShow, this, [=, this, &exporter] {
    slides->setEnabled(exporter.hasLesson());
    table->setEnabled(!exporter.needsRun("table.csv") || !window_.work().pinned().empty());
    json->setEnabled(!exporter.needsRun("results.json"));
    out->setEnabled(!exporter.needsRun("out.npy"));
  });
}

QAction* FileMenu::addExport(QMenu& menu, const QString& title, const QString& name, Writer write) {
  if (!write)
    write = [this](const QString& path, const Exporter::Tick& tick) {
      return window_.exporter().write(path, tick);
    };
  return menu.addAction(title + "…", this, [=, this] {
    const QString path = askWhereToSave(QString(title).remove('&'), name);
    if (path.isEmpty()) return;
    constexpr int steps = 1000;
    QProgressDialog progress(tr("Writing…"), tr("Cancel"), 0, steps, &window_);
    progress.setWindowModality(Qt::WindowModal);
    const Result<void> written = write(path, [&](double done) {
      progress.show();  // At once, so that no click reaches the window in the meantime.
      progress.setValue(qRound(done * (steps - 1)));
      QCoreApplication::processEvents();
      return !progress.wasCanceled();
    });
    window_.report(written, tr("Wrote %1.").arg(path));
  });
}

QString FileMenu::askWhereToSave(const QString& title, const QString& name) {
  const QString suffix = QFileInfo(name).suffix();
  QFileDialog dialog(&window_, title, QDir(folder_).filePath(name),
                     QString("%1 (*.%2)").arg(suffix.toUpper(), suffix));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(suffix);
  if (dialog.exec() != QDialog::Accepted) return {};
  folder_ = dialog.directory().path();
  return dialog.selectedFiles().front();
}

void FileMenu::listRecent(QMenu& menu) {
  menu.clear();
  int number = 0;
  for (const QString& path : recentFiles()) {
    menu.addAction(QString("&%1  %2").arg(++number).arg(QString(path).replace('&', "&&")), this,
                   [this, path] { open(path); });
  }
  menu.addSeparator();
  menu.addAction(tr("&Clear the list"), this, &clearRecentFiles)->setEnabled(number > 0);
}

void FileMenu::open(const QString& path) {
  if (path.isEmpty()) return;
  folder_ = QFileInfo(path).path();
  const Result<void> opened = window_.open(path);
  if (opened) addRecentFile(path);
  window_.report(opened);
}

bool FileMenu::save(bool askForName) {
  QString path = window_.work().path();
  if (askForName || path.isEmpty())
    path = askWhereToSave(tr("Save"), path.isEmpty() ? "problem.matlens" : path);
  if (path.isEmpty()) return false;
  const Result<void> saved = window_.work().save(path);
  if (saved) addRecentFile(path);
  window_.report(saved);
  return saved.has_value();
}

bool FileMenu::mayDiscard() {
  const WorkFile& work = window_.work();
  if (work.path().isEmpty() || !work.isModified()) return true;
  QMessageBox box(QMessageBox::Question, tr("Matlens"),
                  tr("Save the changes to %1?").arg(QFileInfo(work.path()).fileName()),
                  QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
  box.setTextFormat(Qt::PlainText);
  const int answer = box.exec();
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false));
}

}  // namespace matlens
