#include <QComboBox>
#include <QLabel>

#include "engine/plan/parse_problem.h"
#include "engine/run/limits.h"
#include "engine/run/scaling.h"
#include "tests/support/jobs.h"
#include "tests/ui/window_fixture.h"
#include "ui/speed/timing_view.h"

using namespace matlens;
using namespace matlens::test;

class TimingTest : public QObject {
  Q_OBJECT

  static Result<Scaling> sweep(const ProblemText& text, Varied varied, const Backend& backend) {
    Progress progress;
    return measureScaling(must(parseProblem(text)), varied, {.backends = {backend.name}}, progress,
                          {&backend, 1});
  }

  /// The shapes that a sweep gives its back end, which computes them on `cpu`.
  static std::string shapesSwept(const ProblemText& text, Varied varied) {
    std::string shapes;
    Backend spy = backendNamed("cpu");
    spy.prepare = [&](const Job& job) {
      shapes += formatShape(job.operation.a.shape) + formatShape(job.operation.b.shape) + "\n";
      return backendNamed("cpu").prepare(job);
    };
    must(sweep(text, varied, spy));
    return shapes;
  }

 private slots:
  void variesOneSizeAndKeepsTheLayout() {
    const ProblemText scores{
        .a = "3,5,24", .b = "7,12", .heads = "4", .kvHeads = "2", .transposeB = true};
    VERIFY_CONTAINS(shapesSwept(scores, Varied::Batch), "[16, 5, 24][1, 7, 12]");
    VERIFY_CONTAINS(shapesSwept(scores, Varied::Terms), "[3, 5, 64][1, 7, 32]");
    const ProblemText values{.a = "3,8", .b = "2,16", .heads = "4"};
    VERIFY_CONTAINS(shapesSwept(values, Varied::Columns), "[1, 3, 8][1, 2, 64]");
    VERIFY_CONTAINS(shapesSwept({.a = "5", .b = "5"}, Varied::Rows), "[1, 16, 5][1, 5, 1]");
  }

  void refusesToChartAWrongResultOrNothing() {
    const Backend wrong = spoiledBackend([](const Job& job) { job.out.set(0, 1e9); });
    VERIFY_CONTAINS(refusal(sweep({.a = "4,4", .b = "4,4"}, Varied::Rows, wrong)).message,
                    "did not pass");
    VERIFY_CONTAINS(refusal(sweep({.a = "4,0", .b = "0,4"}, Varied::Rows, wrong)).message,
                    "not empty");
  }

  void findsTheLowerRoof() {
    const Limits limits{.flopPerSecond = 100, .problemBandwidth = 10};
    QCOMPARE(limits.roof(2), 20.0);
    QCOMPARE(limits.roof(50), 100.0);
  }

  void placesARunUnderTheRoofline() {
    WindowFixture f({.a = "64,2,2", .b = "64,2,2"});
    f.window.showView("timing");
    f.click("timingRoofline");
    VERIFY_CONTAINS(f.find<QLabel>("timingMessage").text().toStdString(), "Run the problem");
    QVERIFY(f.run());
    f.window.showView("timing");
    QTRY_VERIFY_WITH_TIMEOUT(f.find("speedChart").isVisible(), 120'000);
    VERIFY_CONTAINS(f.says("speedNotes"), "0.333 FLOP for each byte");
    VERIFY_CONTAINS(f.says("speedChart"), "CPU, tuned");
  }

  void sweepsUntilTheProblemChanges() {
    WindowFixture f({.a = "6,3,3", .b = "3,3"});
    f.window.showView("timing");
    auto& view = f.find<TimingView>();
    QVERIFY(!view.demonstrate("nothing"));
    QVERIFY(view.demonstrate("batching"));
    QTRY_VERIFY_WITH_TIMEOUT(!view.isBusy(), 120'000);
    VERIFY_CONTAINS(view.csv(), "\"A loop of calls\",6,");
    QCOMPARE(view.picture(900).parts.size(), 2);

    f.find<QComboBox>("timingVaried").setCurrentIndex(static_cast<int>(Varied::Rows));
    QCOMPARE(view.csv(), "");
    f.click("timingStart");
    QVERIFY(view.isBusy());
    f.window.document().edit({.a = "2,3", .b = "3,3"}, "Edit");
    QVERIFY(!view.isBusy());
    QVERIFY(!f.find("speedChart").isVisible());
  }
};

QTEST_MAIN(TimingTest)
#include "timing_test.moc"
