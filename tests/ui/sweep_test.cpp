#include <QButtonGroup>
#include <QClipboard>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QPlainTextEdit>

#include "engine/platform/atomic_file.h"
#include "engine/platform/module.h"
#include "tests/support/jobs.h"
#include "tests/ui/window_fixture.h"
#include "ui/base/strings.h"
#include "ui/scenes/case_map_scene.h"
#include "ui/verify/sweep_view.h"
#include "ui/widgets/banner.h"

using namespace matlens;
using namespace matlens::test;

class SweepTest : public QObject {
  Q_OBJECT

  static void drop(WindowFixture& f, const QString& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({700, 20}, Qt::CopyAction, &data, {}, {});
    QDropEvent dropped({700, 20}, Qt::CopyAction, &data, {}, {});
    QApplication::sendEvent(&f.window, &enter);
    QApplication::sendEvent(&f.window, &dropped);
  }
  static QString example(const QString& name) { return qt(moduleFolder()) + "/examples/" + name; }
  static std::string label(const WindowFixture& f, const QString& name) {
    return f.find<QLabel>(name).text().toStdString();
  }
  static bool waitForSweep(const WindowFixture& f) {
    return QTest::qWaitFor([&] { return !f.find<SweepView>().isBusy(); }, 120'000);
  }
  static SharedResults waitForRun(WindowFixture& f) {
    return QTest::qWaitFor([&] { return !f.window.backgroundRun().isRunning(); }, 120'000)
               ? f.window.document().results()
               : nullptr;
  }

 private slots:
  void initTestCase() { prepareApplication(); }

  void goesFromADroppedLibraryToItsSmallestFailure() {
    WindowFixture f;
    drop(f, example("gemm_faulty.so"));
    QVERIFY(f.find<SweepView>().isVisible());
    QVERIFY(!f.find<SweepView>().isBusy());
    f.click("large");
    f.type("sweep-cases", "60");
    f.press(Qt::Key_Return);
    QVERIFY(waitForSweep(f));
    VERIFY_CONTAINS(label(f, "sweepSummary"), "of 60 cases failed");
    QCOMPARE(label(f, "sweepCase"), "Smallest: [1, 9] × [9, 1], f32");
    QVERIFY(f.find<QPlainTextEdit>("sweepFindings").toPlainText().startsWith("k-tail"));
    QCOMPARE(std::ranges::count(f.find<SweepView>().csv(), '\r'), 61);
    QCOMPARE(f.find<SweepView>().picture(900).parts.size(), 3U);

    f.click("cases", f.scene<CaseMapScene>("cases").boxOf(0).center());
    QCOMPARE(label(f, "sweepCase"), "[1, 1] × [1, 1], f32");
    f.press(Qt::Key_F);
    QVERIFY(label(f, "sweepCase") != "[1, 1] × [1, 1], f32");
    f.window.findChild<SweepView*>()->findChild<QButtonGroup*>()->buttons().front()->click();
    f.click("copyCase");
    QVERIFY(QApplication::clipboard()->text().startsWith("matlens-cli run 1,9 9,1 "));

    f.click("openCase");
    const SharedResults results = waitForRun(f);
    QVERIFY(results);
    QCOMPARE(results->report.shapeA, (Shape{1, 9}));
    QCOMPARE(results->report.runs[0].title, "gemm_faulty.so");
    QCOMPARE(results->report.runs[0].verdict->grade, Grade::Fail);
    QCOMPARE(results->report.runs[1].verdict->grade, Grade::Pass);
  }

  void aSavedFileStartsNoKernel() {
    WindowFixture f({.a = "4,8", .b = "8,3"});
    drop(f, example("gemm.so"));
    QCOMPARE(f.run()->report.runs.size(), 3U);  // Dropping it is not yet a yes.
    f.window.showView("sweep");
    f.click("runBeside");
    QCOMPARE(waitForRun(f)->report.runs.size(), 4U);
    const QString path = f.folder.filePath("work.matlens");
    must(f.window.exporter().write(path));

    WindowFixture other;
    must(other.window.open(path));
    QCOMPARE(other.window.document().results()->report.runs[0].title, "gemm.so");
    QCOMPARE(other.run()->report.runs.size(), 3U);
  }

  void escapeEndsAKernelThatNeverAnswers() {
    WindowFixture f;
    const QString python = f.folder.filePath("python"), kernel = f.folder.filePath("k.py");
    must(writeFile(python.toStdString(),
                   "#!/bin/sh\necho $$ >\"$0.new\"; mv \"$0.new\" \"$0.id\"\nexec sleep 100\n"));
    must(writeFile(kernel.toStdString(), ""));
    QFile::setPermissions(python, QFile::ReadOwner | QFile::ExeOwner);
    drop(f, kernel);
    f.type("sweep-python", python);
    f.click("startSweep");
    QFile id(python + ".id");
    QTRY_VERIFY_WITH_TIMEOUT(id.exists(), 60'000);
    QVERIFY(id.open(QFile::ReadOnly));
    const QString process = "/proc/" + QString(id.readAll()).trimmed();
    QVERIFY(QFile::exists(process));
    f.press(Qt::Key_Escape);
    QCOMPARE(label(f, "sweepSummary"), "Cancelled.");
    QTRY_VERIFY_WITH_TIMEOUT(!QFile::exists(process), 60'000);
  }

  void marksTheFieldAtFault() {
    WindowFixture f;
    f.window.showView("sweep");
    f.click("startSweep");
    QVERIFY(f.find("sweep-kernel").property("invalid").toBool());
    drop(f, example("gemm.so"));
    f.type("sweep-multiple", "4, 4");
    f.press(Qt::Key_Return);
    QVERIFY(f.find("sweep-multiple").property("invalid").toBool());
    VERIFY_CONTAINS(f.find<Banner>("sweepMessage").text().toStdString(), "three for M, N and K");
  }
};

QTEST_MAIN(SweepTest)
#include "sweep_test.moc"
