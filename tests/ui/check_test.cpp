#include <QComboBox>
#include <QLabel>

#include "engine/io/open.h"
#include "engine/io/tensor_file.h"
#include "tests/support/kernels.h"
#include "tests/ui/window_fixture.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/tabs.h"

using namespace matlens;
using namespace matlens::test;

class CheckTest : public QObject {
  Q_OBJECT

  static ProblemText problem() { return {.a = "12,67", .b = "67,9"}; }

  /// Has the window check what a kernel gives, and returns what it then says.
  static std::string check(WindowFixture& f, const QString& name, const Kernel& kernel) {
    const TestJob job = makeJob(problem());
    computeWith(job, kernel);
    must(saveTensor(f.folder.filePath(name).toStdString(), job.out));
    f.window.showView("values");
    f.type("check", f.folder.filePath(name));
    f.press(Qt::Key_Return);
    return said(f);
  }

  static std::string said(WindowFixture& f) {
    waitFor(f.window.tabs().current());
    const auto& banner = f.find<Banner>("message");
    return (f.find<QLabel>("status").text() + (banner.isHidden() ? "" : banner.text()))
        .toStdString();
  }

 private slots:
  void initTestCase() { prepareApplication(); }

  void namesAFaultAndThenPassesItsCure() {
    WindowFixture f(problem());
    const Kernel right = summing(DType::F32);
    VERIFY_CONTAINS(check(f, "wrong.npy",
                          [&](TermFactors factors) {
                            factors.resize(64);
                            return right(factors);
                          }),
                    "the first 64 of 67 terms");
    const std::string cured = check(f, "right.npy", right);
    VERIFY_CONTAINS(cured, "right.npy: Rounding in float32 explains every element");
    VERIFY_CONTAINS(cured, "With a single batch item");
  }

  void judgesByTheDeclaredArithmetic() {
    WindowFixture f(problem());
    const auto toBfloat16 = std::bind_front(&Precision::round, traits(DType::BF16).precision);
    VERIFY_CONTAINS(check(f, "out.npy", withInputs(toBfloat16, summing(DType::F32))),
                    "beyond float32 rounding");
    QCOMPARE(f.window.document().results()->report.runs[0].verdict->grade, Grade::Imprecise);
    QTest::keyClicks(&f.find<QComboBox>("arithmetic"), "b");
    VERIFY_CONTAINS(said(f), "allowing for the declared bfloat16 inputs");
  }

  void plotsWhatLowerPrecisionsCost() {
    WindowFixture f({.a = "4,4096", .b = "4096,4", .fill = "ones"});
    f.window.showView("precision");
    waitFor(f.window.tabs().current());
    // Ones are exact in every format, but a float16 sum stops at 2,048.
    VERIFY_CONTAINS(f.says("whatIfs"), "TF32 inputs: exact.");
    VERIFY_CONTAINS(f.says("whatIfs"), " float16 sums: 0.5,");
  }
};

QTEST_MAIN(CheckTest)
#include "check_test.moc"
