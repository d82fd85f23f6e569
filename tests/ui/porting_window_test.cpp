#include <QClipboard>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTableWidget>
#include <QTimer>

#include "engine/io/open.h"
#include "engine/platform/atomic_file.h"
#include "tests/support/jobs.h"
#include "tests/ui/window_fixture.h"
#include "ui/models/models_view.h"
#include "ui/scenes/memory_scene.h"
#include "ui/widgets/banner.h"
#include "ui/window/intake.h"

using namespace matlens;
using namespace matlens::test;

class PortingWindowTest : public QObject {
  Q_OBJECT

  static void paste(WindowFixture& f, const QString& text) {
    QApplication::clipboard()->setText(text);
    f.press(Qt::Key_V, Qt::ControlModifier | Qt::ShiftModifier);
  }

 private slots:
  void aPastedErrorBecomesItsProblem() {
    WindowFixture f;
    paste(f,
          "Traceback (most recent call last):\n  File \"m.py\", line 3\n"
          "RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x768 and 64x768)");
    QCOMPARE(f.window.document().text().b, "64, 768");
    VERIFY_CONTAINS(f.window.document().snapshot()->fixes.at(0).label, "Transpose B");
    f.window.document().edit(f.window.document().snapshot()->fixes[0].text, "Fix");
    f.window.showView("code");
    VERIFY_CONTAINS(f.find<QPlainTextEdit>("generatedCode").toPlainText().toStdString(),
                    "import torch");
    paste(f,
          "TypeError: dot_general requires contracting dimensions to have the same shape, got (4,) "
          "and (5,).");
    QCOMPARE(f.window.document().text().a, "M, 4");
    QVERIFY(f.find("message").isVisible());
    VERIFY_CONTAINS(f.find<Banner>("message").text().toStdString(),
                    "does not give the whole shape");
  }

  void pastedCellsFillTheOperandsInTurn() {
    WindowFixture f({.a = "3", .b = "3"});
    paste(f, "x\ty\r\n1,5\t2\r\n3\t4\r\n");
    paste(f, "tensor([[1.],\n        [2.]])");
    QCOMPARE(f.window.document().text().a, "[[1.5, 2], [3, 4]]");
    QCOMPARE(f.run()->outputs.at(0).at(1).real(), 11);
    QVERIFY(takePaste(f.window.document(), &ProblemText::a, "5\t6"));
    QCOMPARE(f.window.document().text().a, "[[5, 6]]");
    QVERIFY(!takePaste(f.window.document(), &ProblemText::a, "8, 128\n"));
  }

  void aFileOfSeveralTensorsIsChosenFrom() {
    WindowFixture f({.a = "3", .b = "3"});
    const Operands operands = makeJob({.a = "2,3", .b = "3,4"}).operands;
    const std::string path = f.folder.filePath("m.npz").toStdString();
    must(saveTensors(path,
                     std::array<NamedTensor, 2>{{{"first", operands.a}, {"second", operands.b}}}));
    QTimer::singleShot(0, this, [&] {
      QTest::keyClicks(&f.find("tensorSearch"), "3, 4");
      QTest::keyClick(&f.find("tensorSearch"), Qt::Key_Return);
    });
    takeTensorFiles(f.window.document(), {QString::fromStdString(path)});
    QCOMPARE(f.window.document().text().a, path + ":second");

    must(saveTensors(path, std::array<NamedTensor, 2>{{{"A", operands.a}, {"B", operands.b}}}));
    takeTensorFiles(f.window.document(), {QString::fromStdString(path)});
    QCOMPARE(f.window.document().snapshot()->plan()->shape, (Shape{2, 4}));
  }

  void theCodeFollowsTheProblem() {
    WindowFixture f({.a = "3,24", .b = "24,4"});
    f.window.showView("code");
    f.click("codeFor1");
    f.window.document().edit({.a = "3,24", .b = "24,4", .heads = "4"}, {});
    f.click("copyCode");
    VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "import torch");
    VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "4, 6)");
    f.window.document().edit({.a = "3,24", .b = "25,4"}, {});
    QVERIFY(f.find<QPlainTextEdit>("generatedCode").toPlainText().isEmpty());
  }

  void memoryShowsWhereAHeadLies() {
    WindowFixture f({.a = "2,3,24", .b = "24,4", .heads = "4"});
    f.window.showView("memory");
    f.click("part3");
    f.click("memoryLayout",
            f.scene<MemoryScene>("memoryLayout").matrixBox(Matrix::A).topLeft() + QPointF(2, 2));
    f.press(Qt::Key_Right);
    VERIFY_CONTAINS(f.says("memoryLayout"), "A[0, :, 6:12]: 3 runs of 6, 24 apart, from 6");
    VERIFY_CONTAINS(f.says("memoryLayout"), "B[6:12, :]: 24 elements in a row from 24");
    f.press(Qt::Key_PageDown);
    VERIFY_CONTAINS(f.says("memoryLayout"), "A[1, :, 6:12]: 3 runs of 6, 24 apart, from 78");
  }

  void aModelsRowOpensWithItsWeights() {
    WindowFixture f;
    f.window.showView("models");
    const QString config = f.folder.filePath("config.json");
    must(writeFile(config.toStdString(), R"({"model_type": "mamba"})"));
    QVERIFY(f.find<ModelsView>().takeFile(config));
    VERIFY_CONTAINS(f.find<Banner>("modelError").text().toStdString(), "'mamba' is not known");

    must(writeFile(
        config.toStdString(),
        R"({"model_type": "gpt2", "n_embd": 8, "n_head": 2, "n_layer": 2, "vocab_size": 11})"));
    const std::array weights{NamedTensor{"transformer.h.1.attn.c_attn.weight",
                                         makeJob({.a = "8,24", .b = "24"}).operands.a}};
    must(saveTensors(f.folder.filePath("model.safetensors").toStdString(), weights));
    QVERIFY(f.find<ModelsView>().takeFile(config));
    f.find<QSpinBox>("modelSequence").setValue(5);
    f.find<QSpinBox>("modelLayer").setValue(1);
    QCOMPARE(f.find<QTableWidget>("modelProducts").item(0, ModelTable::Flop)->text(), "3,840 FLOP");
    f.click("openProduct");
    VERIFY_CONTAINS(f.window.document().text().b,
                    "model.safetensors:transformer.h.1.attn.c_attn.weight");
    QCOMPARE(f.run()->outputs.at(0).shape(), (Shape{1, 5, 24}));
  }
};

QTEST_MAIN(PortingWindowTest)
#include "porting_window_test.moc"
