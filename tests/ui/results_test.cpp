#include <QAbstractItemModelTester>
#include <QLabel>
#include <QSemaphore>
#include <QSvgRenderer>
#include <QTableView>

#include "engine/io/npy.h"
#include "engine/platform/atomic_file.h"
#include "engine/report/table.h"
#include "tests/support/jobs.h"
#include "tests/ui/window_fixture.h"
#include "ui/scenes/heat_map_scene.h"
#include "ui/widgets/banner.h"

using namespace matlens;
using namespace matlens::test;

class ResultsTest : public QObject {
  Q_OBJECT

  static QString cell(const WindowFixture& f, int row, int column) {
    return f.find<QTableView>().model()->index(row, column).data().toString();
  }
  static int rows(const WindowFixture& f) { return f.find<QTableView>().model()->rowCount(); }
  static std::string message(const WindowFixture& f) {
    return f.find("message").isVisible() ? f.find<Banner>("message").text().toStdString() : "";
  }
  static std::string contents(const QString& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readAll().toStdString() : "";
  }

  /// Pixels in the colours of a wrong element, in the difference map.
  static int redPixels(const WindowFixture& f) {
    const QRect box = f.scene<HeatMapScene>("maps").grid().box().toRect();
    const QImage image = f.find("maps").grab().toImage();
    int count = 0;
    for (int y = box.top(); y < box.bottom(); ++y) {
      for (int x = image.width() * 2 / 3; x < image.width(); ++x) {
        count += qRed(image.pixel(x, y)) > 150 && qGreen(image.pixel(x, y)) < 90 ? 1 : 0;
      }
    }
    return count;
  }

 private slots:
  void initTestCase() { prepareApplication(); }

  void runsAndShowsEveryBackEnd() {
    std::vector<Backend> backends(builtInBackends().begin(), builtInBackends().end());
    backends.back().probe = [](const RunOptions&) -> Result<std::string> {
      return fail(ErrorCode::Unavailable, "No GPU.");
    };
    WindowFixture f(firstExample(), backends);
    const QAbstractItemModelTester tester(f.find<QTableView>().model());
    f.press(Qt::Key_Return, Qt::ControlModifier);
    QTRY_COMPARE_WITH_TIMEOUT(rows(f), 4, 60'000);
    QCOMPARE(cell(f, 0, ResultsTable::Name), "CPU, tuned");
    for (int row = 0; row < 3; ++row) QCOMPARE(cell(f, row, ResultsTable::Grade), "pass");
    QCOMPARE(cell(f, 3, 1), "Not available. No GPU.");
    f.press(Qt::Key_3, Qt::ControlModifier);
    VERIFY_CONTAINS(f.says("timingChart"),
                    "Naive reference: " + cell(f, 2, ResultsTable::Median).toStdString());
  }

  void showsResultsOnlyForTheirOwnProblem() {
    WindowFixture f;
    QVERIFY(f.run());
    f.press(Qt::Key_2, Qt::ControlModifier);
    f.click("transposeB");
    QCOMPARE(rows(f), 0);
    QVERIFY(!f.find("maps").isVisible());
    f.press(Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(rows(f), 3);
    QVERIFY(f.find("maps").isVisible());
  }

  void cancelsByButtonKeyOrEdit() {
    QSemaphore entered;
    QSemaphore stopped;
    const Backend endless = spoiledBackend([&](const Job& job) {
      entered.release();
      while (!job.progress->cancelled()) QThread::msleep(1);
      stopped.release();
    });
    WindowFixture f(firstExample(), {&endless, 1});
    for (const std::function<void()>& cancel : std::initializer_list<std::function<void()>>{
             [&] { f.click("cancel"); }, [&] { f.press(Qt::Key_Escape); },
             [&] { f.type("b", "24, 5"); }}) {
      f.click("run");
      QVERIFY(entered.tryAcquire(1, 60'000));
      QTRY_COMPARE(f.find<QLabel>("status").text(), "Running Spoiled…");
      cancel();
      QVERIFY(stopped.tryAcquire(1, 60'000));
      QCOMPARE(f.find<QLabel>("status").text(), "Cancelled.");
      QCOMPARE(rows(f), 0);
    }
    f.click("run");  // Closing the window must stop this one.
    QVERIFY(entered.tryAcquire(1, 60'000));
  }

  void drawsButDoesNotRunWhatCannotFit() {
    WindowFixture f({.a = "4096,96,8192,128", .b = "4096,96,128,8192"});
    QVERIFY(!f.run());
    VERIFY_CONTAINS(message(f), "Out 106 TB for each of 3 back ends");
    VERIFY_CONTAINS(f.says("product"), "more = -27.295");
  }

  void showsOneBadElementInAMillion() {
    const Backend spoiled = spoiledBackend(
        [](const Job& job) { job.out.set(1'777'123, job.out.at(1'777'123) + 0.01); });
    WindowFixture f({.a = "2,1000,4", .b = "4,500", .heads = "2"}, {&spoiled, 1});
    QVERIFY(f.run());
    QCOMPARE(cell(f, 0, ResultsTable::Grade), "fail");
    VERIFY_CONTAINS(
        message(f),
        "1 of 2,000,000 elements is beyond float32 rounding; the worst is Out[1, 777, 123]");
    f.press(Qt::Key_2, Qt::ControlModifier);
    const Grid& grid = f.scene<HeatMapScene>("maps").grid();
    QCOMPARE(grid.visible(), Region({0, 0, 1000, 1000}));
    QVERIFY(redPixels(f) > 30);
    VERIFY_CONTAINS(f.says("perItem"), "item 1, head 0");
    VERIFY_CONTAINS(f.says("histogram"), "; 1 at");

    f.press(Qt::Key_PageUp);
    QCOMPARE(redPixels(f), 0);
    f.click("worst");
    VERIFY_CONTAINS(f.says("maps"), "Out[1, 777, 123]");
    VERIFY_CONTAINS(f.says("maps"), "difference 0.01 ");
    QVERIFY(grid.visible().contains(777, 123) && grid.visible().rows < 20);
    f.press(Qt::Key_Right);
    VERIFY_CONTAINS(f.says("maps"), "Out[1, 777, 124]");
    f.click("perItem", {100, 70});
    VERIFY_CONTAINS(f.says("perItem"), "item 1");
    VERIFY_CONTAINS(f.says("maps"), "Out[0, ");
  }

  void linksTheThreeMaps() {
    WindowFixture f({.a = "3,8", .b = "2,16", .heads = "4", .fill = "arange"});
    QVERIFY(f.run());
    f.press(Qt::Key_2, Qt::ControlModifier);
    const QPointF last = f.scene<HeatMapScene>("maps").grid().rectOf({2, 15, 1, 1}).center();
    f.hover("maps", last + QPointF(f.find("maps").width() / 3.0, 0));
    VERIFY_CONTAINS(f.says("maps"), "Out[2, 15] = 1043 · reference 1043 · difference 0");
  }

  void exportsPicturesAndResults() {
    WindowFixture f({.a = "batch=2,3,24", .b = "24,4", .heads = "4"});
    QVERIFY(!f.window.exporter().write(f.folder.filePath("early.csv")));
    QVERIFY(f.run());
    for (const QString view : {"shapes", "values", "timing"}) {
      f.window.showView(view);
      must(f.window.exporter().write(f.folder.filePath(view + ".png")));
      must(f.window.exporter().write(f.folder.filePath(view + ".SVG")));
      QCOMPARE(QImage(f.folder.filePath(view + ".png")).size(),
               QSvgRenderer(f.folder.filePath(view + ".SVG")).viewBox().size() * 2);
    }
    VERIFY_CONTAINS(contents(f.folder.filePath("shapes.SVG")), ">head 3</text>");
    must(f.window.exporter().write(f.folder.filePath("results.csv")));
    VERIFY_CONTAINS(contents(f.folder.filePath("results.csv")), "\r\n\"eigen\",");
    VERIFY_CONTAINS(
        refusal(f.window.exporter().write(f.folder.filePath("absent/results.json"))).message,
        "No such file");
  }

  void opensResultsWhoseFilesAreElsewhere() {
    WindowFixture f;
    const std::string operand = f.folder.filePath("a.npy").toStdString();
    must(saveNpy(operand, makeJob({.a = "5,5", .b = "5", .dtype = "f16"}).operands.a));
    Progress progress;
    const Report report =
        must(runProblem({.a = operand, .b = operand}, {.repeats = 1}, progress)).report;
    must(writeFile(f.folder.filePath("run.matlens").toStdString(),
                   serialize({report.text, report})));
    std::filesystem::remove(operand);

    must(f.window.open(f.folder.filePath("run.matlens")));
    QCOMPARE(cell(f, 0, ResultsTable::Grade), "pass");
    VERIFY_CONTAINS(f.says("headline"), "[5, 5] × [5, 5]");
    VERIFY_CONTAINS(f.says("headline"), "float16");
    VERIFY_CONTAINS(message(f), "files are missing");

    must(writeFile(f.folder.filePath("bad.matlens").toStdString(),
                   R"({"matlens": 1, "problem": {"a": 3}})"));
    VERIFY_CONTAINS(refusal(f.window.open(f.folder.filePath("bad.matlens"))).message, "damaged");
    QCOMPARE(rows(f), 1);
  }
};

QTEST_MAIN(ResultsTest)
#include "results_test.moc"
