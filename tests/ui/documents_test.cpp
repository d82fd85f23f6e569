#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QScrollBar>
#include <QTabBar>
#include <QTableView>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTimer>

#include "engine/io/open.h"
#include "engine/platform/atomic_file.h"
#include "engine/report/table.h"
#include "tests/support/jobs.h"
#include "tests/ui/window_fixture.h"
#include "ui/document/last_problem.h"
#include "ui/export/exporter.h"
#include "ui/learn/learn_view.h"
#include "ui/widgets/tabs.h"
#include "ui/window/manual_window.h"

using namespace matlens;
using namespace matlens::test;

class DocumentsTest : public QObject {
  Q_OBJECT

  static std::string contents(const QString& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readAll().toStdString() : "";
  }
  static std::string cell(const WindowFixture& f, int row, int column = 0) {
    return f.find("results")
        .findChild<QTableView*>()
        ->model()
        ->index(row, column)
        .data()
        .toString()
        .toStdString();
  }

  /// Answers the next dialog.
  template <class Dialog>
  static void answer(const std::function<void(Dialog&)>& with) {
    QTimer::singleShot(1, [with] {
      auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
      dialog != nullptr ? with(*dialog) : answer(with);
    });
  }
  static void pressWithFile(WindowFixture& f, Qt::Key key, const QString& path) {
    answer<QFileDialog>([path](QDialog& dialog) {
      dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
      dialog.accept();
    });
    f.press(key, Qt::ControlModifier);
    f.window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&f.window));
  }

 private slots:
  void initTestCase() {
    prepareApplication();
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  }

  void savesAndOpensWithPinnedRuns() {
    WindowFixture f({.a = "2,3", .b = "3,4"}, builtInBackends().first(1));
    const QAbstractItemModelTester tester(f.find("results").findChild<QTableView*>()->model());
    QVERIFY(f.run());
    f.click("pin");
    f.type("b", "3,5");
    VERIFY_CONTAINS(cell(f, 0), "Pinned: [2, 3] × [3, 4]");
    QVERIFY(f.run());
    VERIFY_CONTAINS(cell(f, 1), "now takes");
    const std::string pinnedTime = cell(f, 2, ResultsTable::Median);

    pressWithFile(f, Qt::Key_S, f.folder.filePath("work"));
    const QString path = f.folder.filePath("work.matlens");
    QCOMPARE(f.window.windowTitle(), "work.matlens – Matlens");
    QCOMPARE(recentFiles(), QStringList{path});
    f.click("unpin");
    QCOMPARE(f.window.windowTitle(), "work.matlens* – Matlens");
    answer<QMessageBox>([](QMessageBox& box) { box.button(QMessageBox::Cancel)->click(); });
    QVERIFY(!f.window.close());

    WindowFixture other;
    pressWithFile(other, Qt::Key_O, path);
    VERIFY_CONTAINS(other.says("headline"), "[2, 3] × [3, 5]");
    QCOMPARE(cell(other, 0, ResultsTable::Grade), "pass");
    QCOMPARE(cell(other, 2, ResultsTable::Median), pinnedTime);
    QTableView& table = *other.find("results").findChild<QTableView*>();
    table.setFocus();
    table.selectRow(2);
    other.press(Qt::Key_Return);
    VERIFY_CONTAINS(other.says("headline"), "[2, 3] × [3, 4]");
    QCOMPARE(cell(other, 0, ResultsTable::Median), pinnedTime);
  }

  void losesNoPins() {
    WindowFixture f({.a = "2,3", .b = "3,4"}, builtInBackends().first(1));
    must(f.window.exporter().write(f.folder.filePath("bare.matlens")));
    QVERIFY(f.run());
    f.press(Qt::Key_P, Qt::ControlModifier);
    must(f.window.open(f.folder.filePath("bare.matlens")));
    QCOMPARE(f.window.work().pinned().size(), 1U);
    {
      const LastProblemKeeper keeper(f.window.document(), f.window.work());
    }
    Document document(lastProblem());
    WorkFile work(document);
    const LastProblemKeeper next(document, work);
    QCOMPARE(work.pinned().size(), 1U);
  }

  void aDamagedOrNewerFileChangesNothing() {
    WindowFixture f({.a = "2,3", .b = "3,4"}, builtInBackends().first(1));
    const SharedResults results = f.run();
    f.click("pin");
    const std::string whole = serialize(f.window.work().contents());
    const QString path = f.folder.filePath("bad.matlens");
    for (const auto& [text, reason] :
         {std::pair<std::string, std::string>(whole.substr(0, whole.size() - 200), "damaged"),
          {R"({"matlens": 2, "problem": {"a": "9", "b": "9"}})", "newer"},
          {R"({"matlens": 1, "problem": {"a": "9", "b": "9"}, "pinned": [3]})", "damaged"}}) {
      must(writeFile(path.toStdString(), text));
      VERIFY_CONTAINS(refusal(f.window.open(path)).message, reason);
      QVERIFY(f.window.document().results() == results && f.window.work().pinned().size() == 1 &&
              f.window.work().path().isEmpty());
    }
  }

  void findsTensorsBesideADocument() {
    WindowFixture f;
    must(saveTensor(f.folder.filePath("a.npy").toStdString(),
                    makeJob({.a = "5,5", .b = "5"}).operands.a));
    must(writeFile(f.folder.filePath("sent.matlens").toStdString(),
                   serialize({{.a = "/elsewhere/a.npy", .b = "5"}})));
    must(f.window.open(f.folder.filePath("sent.matlens")));
    QVERIFY(f.window.document().canRun());
  }

  void aCancelledExportKeepsTheOldFile() {
    WindowFixture f;
    must(f.window.learn().openLesson("product"));
    for (const QString name : {"old.gif", "old.pdf", "old.html"}) {
      must(writeFile(f.folder.filePath(name).toStdString(), "old"));
      QCOMPARE(refusal(f.window.exporter().write(f.folder.filePath(name),
                                                 [](double done) { return done < 0.02; }))
                   .code,
               ErrorCode::Cancelled);
      QCOMPARE(contents(f.folder.filePath(name)), "old");
    }
  }

  void exportsSlidesWithoutTouchingTheWindow() {
    WindowFixture f;
    must(f.window.learn().openLesson("vectors"));
    const int edits = f.window.document().history().count();
    must(f.window.exporter().write(f.folder.filePath("vectors.pdf")));
    VERIFY_CONTAINS(contents(f.folder.filePath("vectors.pdf")), "/Count 5");
    QCOMPARE(f.window.document().history().count(), edits);
  }

  void copiesTheViewAndTheReport() {
    WindowFixture f;
    f.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
    QVERIFY(QApplication::clipboard()->image().width() > 2000);
    QVERIFY(QApplication::clipboard()->mimeData()->data("image/svg+xml").contains("<svg"));
    must(f.window.exporter().copyReport());
    QVERIFY(QApplication::clipboard()->text().startsWith("# [2, 3, 24] × [24, 4]"));
  }

  void showsNoTimeForARunThatHasNone() {
    const Report report{
        .flop = 10,
        .runs = {{.backend = "file", .title = "=A1", .device = "=A1", .verdict = Verdict()}}};
    QCOMPARE(ResultsTable::row(report, report.runs[0])[ResultsTable::Median], "–");
    VERIFY_CONTAINS(toCsv(report), "\"file\",\"'=A1\",\"[]\",\"[]\",\"[]\",f32,1,,,,0,,,,,pass,");
  }

  void everyTabFitsTheSmallestWindow() {
    WindowFixture f;
    f.window.resize(f.window.minimumSize());
    Tabs& tabs = f.window.tabs();
    QCOMPARE(f.window.findChildren<TabView*>().size(), 1);
    for (int tab = 0; tab < tabs.count(); ++tab) {
      QCOMPARE(tabs.currentIndex(), tab);
      QCOMPARE(must(tabs.find(tabs.tabText(tab).toUpper())), tab);
      QVERIFY2(tabs.current().minimumSizeHint().width() <= tabs.width(),
               qPrintable(tabs.name(tab)));
      f.press(Qt::Key_PageDown, Qt::ControlModifier);
    }
    VERIFY_CONTAINS(refusal(tabs.find("shape")).message, "shapes, values");
  }

  void opensTheManualAndFollowsLinks() {
    const WindowFixture f;
    f.press(Qt::Key_F1);
    auto& manual = f.find<ManualWindow>();
    const auto& browser = *manual.findChild<QTextBrowser*>();
    VERIFY_CONTAINS(browser.toPlainText().toStdString(), "Matlens");
    manual.follow(QUrl("docs/teaching.md"));
    manual.follow(QUrl("export.md#documents"));
    QCOMPARE(browser.source(), QUrl("qrc:/docs/export.md"));
    QCOMPARE(browser.textCursor().block().text(), "Documents");
    QVERIFY(browser.verticalScrollBar()->value() > 0);
    manual.follow(QUrl("../examples/kernels/gemm.c"));
    VERIFY_CONTAINS(browser.toPlainText().toStdString(), "#include \"matlens_kernel.h\"");
  }
};

QTEST_MAIN(DocumentsTest)
#include "documents_test.moc"
