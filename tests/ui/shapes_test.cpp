#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

#include "engine/io/npy.h"
#include "tests/support/jobs.h"
#include "tests/ui/window_fixture.h"
#include "ui/document/last_problem.h"
#include "ui/scenes/product_scene.h"
#include "ui/widgets/banner.h"

using namespace matlens;
using namespace matlens::test;

class ShapesTest : public QObject {
  Q_OBJECT

  static QPointF centreOf(const WindowFixture& f, const Cell& cell) {
    return f.scene<ProductScene>("product")
        .grid(cell.matrix)
        .rectOf({cell.row, cell.column, 1, 1})
        .center();
  }

  static std::string complaints(const WindowFixture& f) {
    std::string text;
    for (const QLabel* label : f.window.findChildren<QLabel*>()) {
      if (label->isVisible() && label->property("role") == "error")
        text += label->text().toStdString();
    }
    return text;
  }

 private slots:
  void initTestCase() { prepareApplication(); }

  void followsEachKeystroke() {
    const WindowFixture f;
    VERIFY_CONTAINS(f.says("headline"), "[2, 3, 24] × [24, 4] → [2, 3, 16]");
    f.type("b", "5, 1, 24, 7");
    VERIFY_CONTAINS(f.says("headline"), "→ [5, 2, 3, 28]");
    VERIFY_CONTAINS(f.says("alignment"),
                    "batch: A (1) → 5, B 5, Out 5. batch: A 2, B 1 → 2, Out 2");
    f.find<QComboBox>("dtype").setFocus();
    f.press(Qt::Key_End);
    VERIFY_CONTAINS(f.says("headline"), "complex128");
  }

  void keepsTheLastPictureWhileTextIsUnfinished() {
    const WindowFixture f;
    const std::string before = f.says("product");
    f.type("a", "[8, 12");
    VERIFY_CONTAINS(complaints(f), "closing ']'");
    QCOMPARE(f.says("product"), before);
    QVERIFY(!f.find("product").isEnabled() && !f.find("run").isEnabled());
    QTest::keyClicks(QApplication::focusWidget(), "0]");
    QCOMPARE(complaints(f), "");
    QVERIFY(f.find("product").isEnabled());
  }

  void unfoldsAFieldThatIsAtFault() {
    const WindowFixture f({.a = "3", .b = "3", .alpha = "<b>x</b>"});
    QVERIFY(f.find("alpha").isVisible());
    VERIFY_CONTAINS(complaints(f), "'<b>x</b>' is not a number");
  }

  void drawsAClashAndAppliesItsFix() {
    const WindowFixture f({.a = "8,128,64", .b = "8,128,64"});
    VERIFY_CONTAINS(f.says("alignment"), "summed: A 64, B 128, which clash");
    VERIFY_CONTAINS(f.find<Banner>("clash").text().toStdString(), "summed axes differ");
    QTest::mouseClick(f.find("clash").findChild<QPushButton*>(), Qt::LeftButton);
    VERIFY_CONTAINS(f.says("headline"), "[8, 128, 64]ᵀ → [8, 128, 128]");
    QVERIFY(f.find<QAbstractButton>("transposeB").isChecked() && !f.find("clash").isVisible());
  }

  void bindsNamesWithSliders() {
    WindowFixture f({.a = "B, 3, D", .b = "D, n=5"});
    VERIFY_CONTAINS(f.says("headline"), "[B, 3, D] × [D, 5] → [B, 3, 5]");
    QVERIFY(!f.run());
    f.find("slider B").setFocus();
    for (int step = 0; step < 4; ++step) f.press(Qt::Key_Right);
    f.type("size D", "100");
    f.type("size n", "6");
    VERIFY_CONTAINS(f.says("headline"), "[4, 3, 100] × [100, 6] → [4, 3, 6]");
    QCOMPARE(f.find<QLineEdit>("b").text(), "D, n=6");
    QVERIFY(f.run());
    f.find("slider B").setFocus();
    f.press(Qt::Key_Home);
    VERIFY_CONTAINS(f.says("headline"), "→ [B, 3, 6]");
  }

  void mentionsASuspectAndAppliesItsFix() {
    const WindowFixture f({.a = "8,1,4,5", .b = "8,5,6"});
    VERIFY_CONTAINS(f.find<QLabel>("suspects").text().toStdString(), "Both operands stretch");
    f.click("suspectFix");
    VERIFY_CONTAINS(f.says("headline"), "→ [8, 4, 6]");
    QVERIFY(!f.find("suspects").isVisible());
  }

  void comparesFrameworksAndAdoptsOne() {
    WindowFixture f({.a = "2,3,4,5", .b = "6,5,7"});
    f.window.showView("frameworks");
    VERIFY_CONTAINS(f.says("dialects"), "torch: refused. As in numpy.");
    VERIFY_CONTAINS(f.says("rules"), "B: height 5, width 7, stride 35, batch size 6");
    f.click("useDialect");
    QCOMPARE(f.find<QComboBox>("dialect").currentText(), "paddle-v1");
    VERIFY_CONTAINS(f.says("headline"), "→ [2, 3, 4, 7]");
    for (int step = 0; step < 4; ++step) f.press(Qt::Key_Up);
    VERIFY_CONTAINS(f.says("rules"), "LiteRT");
  }

  void runsTheGradientsAndForgetsThemAfterAnEdit() {
    WindowFixture f({.a = "8,3,4", .b = "4,5"});
    f.window.showView("gradients");
    VERIFY_CONTAINS(f.says("dB"), "1 product, with 8 items folded into the sum");
    f.click("runGradients");
    QTRY_VERIFY_WITH_TIMEOUT(f.find("dBRuns").isVisible(), 60'000);
    QCOMPARE(QString::fromStdString(f.says("dARuns") + f.says("dBRuns")).count("pass"), 6);
    f.type("b", "4,6");
    QVERIFY(!f.find("dBRuns").isVisible());
    f.type("dout", "8,3,5");
    f.press(Qt::Key_Return);
    QTRY_VERIFY_WITH_TIMEOUT(f.find("gradientError").isVisible(), 60'000);
    VERIFY_CONTAINS(f.find<Banner>("gradientError").text().toStdString(), "Out has [8, 3, 6]");
  }

  void keepsACheckedOutputOnlyWhileItsFileExists() {
    WindowFixture f({.a = "2", .b = "2,2", .check = "[1.5, 2.5]"});

    f.type("a", "1,2");
    QCOMPARE(f.window.document().text().check, "[1.5, 2.5]");
    const QString note =
        f.window.document().open({.text = {.a = "2", .b = "2", .check = "absent.npy"}});
    QVERIFY(note.contains("missing") && f.window.document().canRun());
  }

  void spellsOutTheCellUnderTheMouse() {
    const WindowFixture f({.a = "3,8", .b = "2,16", .heads = "4", .fill = "arange"});
    f.hover("product", centreOf(f, {Matrix::Out, 2, 15}));
    QCOMPARE(f.says("product"), "Out[2, 15] = A[2, 6:8] · B[:, 15] = 22·15 + 23·31 = 1043");
    f.hover("product", centreOf(f, {Matrix::A, 1, 3}));
    QCOMPARE(f.says("product"), "A[1, 3] = 11 It meets B[1, 4:8] and feeds Out[1, 4:8].");
    f.hover("product", centreOf(f, {Matrix::B, 0, 9}));
    QCOMPARE(f.says("product"), "B[0, 9] = 9 It meets A[:, 4] and feeds Out[:, 9].");
  }

  void movesByKeyboardAlone() {
    const WindowFixture f({.a = "2,1,3,4", .b = "3,4,2", .fill = "ones"});
    f.press(Qt::Key_1, Qt::ControlModifier);
    for (const Qt::Key key :
         {Qt::Key_Home, Qt::Key_Down, Qt::Key_Right, Qt::Key_Right, Qt::Key_PageUp})
      f.press(key);
    VERIFY_CONTAINS(f.says("product"), "Out[1, 2, 1, 1] = A[1, 0, 1, :] · B[2, :, 1]");
    QCOMPARE(f.says("batch"), "Out[1, 2] = A[1, 0] × B[2]");
    f.press(Qt::Key_B);
    VERIFY_CONTAINS(
        f.says("product"),
        "B[2, 0, 1] = 1 It meets A[1, 0, :, 0] and feeds Out[1, 2, :, 1], for 2 batch items.");
    f.type("item", "0, 1");
    QCOMPARE(f.says("batch"), "Out[0, 1] = A[0, 0] × B[1]");
  }

  void zoomsAndPansInAHugeProblem() {
    const WindowFixture f({.a = "4096,96,8192,128", .b = "4096,96,128,8192"});
    const Grid& out = f.scene<ProductScene>("product").grid(Matrix::Out);
    QCOMPARE(out.visible(), Region({0, 0, 8192, 8192}));
    const QPoint centre = f.inWindow("product", out.box().center());
    QWheelEvent wheel(out.box().center(), {}, {}, {0, 120 * 22}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&f.find("product"), &wheel);
    const Region zoomed = out.visible();
    QVERIFY(zoomed.rows < 12 && zoomed.contains(4096, 4096));
    QTest::mousePress(f.window.windowHandle(), Qt::LeftButton, {}, centre);
    QTest::mouseMove(f.window.windowHandle(), centre - QPoint(0, 90));
    QTest::mouseRelease(f.window.windowHandle(), Qt::LeftButton, {}, centre - QPoint(0, 90));
    QVERIFY(out.visible().row > zoomed.row && out.visible().column == zoomed.column);
    f.click("zoomFit");
    QCOMPARE(out.visible().rows, 8192);
  }

  void undoesAndRedoes() {
    WindowFixture f;
    f.type("a", "7, 24");
    f.click("transposeA");
    f.press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(!f.find<QAbstractButton>("transposeA").isChecked());
    f.click("a");
    while (f.window.document().history().canUndo()) f.press(Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(f.find<QLineEdit>("a").text(), "batch=2, 3, 24");
    f.press(Qt::Key_Y, Qt::ControlModifier);
    VERIFY_CONTAINS(f.says("headline"), "[7");
  }

  void restoresTheLastProblem() {
    {
      WindowFixture f;
      QCOMPARE(lastProblem(), firstExample());
      const LastProblemKeeper keeper(f.window.document(), f.window.work());
      f.type("b", "[24, 9");
    }
    QCOMPARE(lastProblem().b, "[24, 9");
  }

  void offersExamples() {
    WindowFixture f;
    f.find("examples").setFocus();
    f.press(Qt::Key_Home);
    for (const Example& example : examples()) {
      QCOMPARE(f.window.document().text(), example.text);
      QCOMPARE(f.window.document().canRun(), !example.name.contains("error"));
      f.press(Qt::Key_Down);
    }
  }

  void drawsDroppedFiles() {
    WindowFixture f({.a = "1", .b = "1"});
    const TestJob job = makeJob({.a = "2,3", .b = "3", .fill = "arange"});
    must(saveNpy(f.folder.filePath("à 1.npy").toStdString(), job.operands.a));
    must(saveNpy(f.folder.filePath("b.npy").toStdString(), job.operands.b));
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(f.folder.filePath("à 1.npy")),
                  QUrl::fromLocalFile(f.folder.filePath("b.npy"))});
    QDragEnterEvent enter({700, 20}, Qt::CopyAction, &data, {}, {});
    QDropEvent drop({700, 20}, Qt::CopyAction, &data, {}, {});
    QApplication::sendEvent(&f.window, &enter);
    QApplication::sendEvent(&f.window, &drop);
    QCOMPARE(f.says("product"), "Out[0] = A[0, :] · B[:] = 0·0 + 1·1 + 2·2 = 5");
    QFile::remove(f.folder.filePath("b.npy"));
    QVERIFY(!f.run());
    VERIFY_CONTAINS(complaints(f), "No such file");
  }

  void showsTheCublasCallsWithoutAGpu() {
    WindowFixture f;
    f.window.showView("cublas");
    f.click("copyCalls");
    VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(),
                    "cublasGemmStridedBatchedEx_64");
    QTest::keyClick(&f.find("gpuMath"), Qt::Key_Down);
    VERIFY_CONTAINS(f.find<QPlainTextEdit>("calls").toPlainText().toStdString(), "FAST_TF32");
  }

  void drawsAnyProblem() {
    WindowFixture f;
    const auto draws = [&](const ProblemText& text) {
      f.window.document().edit(text, "test");
      f.find("product").setFocus();
      for (const Qt::Key key :
           {Qt::Key_End, Qt::Key_A, Qt::Key_End, Qt::Key_B, Qt::Key_End, Qt::Key_PageUp})
        f.press(key);
      f.find<SceneView>("product").zoom(1e30);
      f.window.repaint();
      return f.says("product").empty() ? "nothing is described" : "";
    };
    QVERIFY(holdsForProblems(40, 40, draws));
    for (const ProblemText& text : std::initializer_list<ProblemText>{
             {.a = "288230376151711744", .b = "288230376151711744"},
             {.a = "288230376151711744,1", .b = "1,1"},
             {.a = "1,1073741824", .b = "1073741824,1", .heads = "1073741824"},
             {.a = "1,1073741824", .b = "1,2", .heads = "1073741824", .kvHeads = "1"},
             {.a = "536870912,1,1,1", .b = "536870912,1,1"},
             {.a = formatShape(Shape(64, 1)), .b = formatShape(Shape(50, 2))},
             {.a = "[]", .b = "[]"},
             {.a = "3", .b = "3", .addend = "2,2"}}) {
      QCOMPARE(draws(text), "");
    }
  }

  void namesEveryControlForScreenReaders() {
    const WindowFixture f;
    for (const QWidget* widget : f.window.centralWidget()->findChildren<QWidget*>()) {
      const bool isControl =
          widget->inherits("QComboBox") || widget->inherits("QSpinBox") ||
          widget->inherits("matlens::SceneView") ||
          (widget->inherits("QLineEdit") && !widget->parent()->inherits("QSpinBox"));
      QVERIFY2(!isControl || !widget->accessibleName().isEmpty(),
               widget->metaObject()->className());
    }
  }
};

QTEST_MAIN(ShapesTest)
#include <QSlider>
#include "shapes_test.moc"
