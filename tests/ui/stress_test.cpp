#include <QAbstractButton>
#include <QComboBox>
#include <random>

#include "engine/io/open.h"
#include "engine/io/tensor_file.h"
#include "tests/support/jobs.h"
#include "tests/support/random_problem.h"
#include "tests/ui/window_fixture.h"
#include "ui/widgets/tabs.h"

using namespace matlens;
using namespace matlens::test;

namespace {

/// Uses the window at random, and never waits for its work to end.
class Monkey {
 public:
  explicit Monkey(unsigned seed) : random_(seed) {
    dismisser_.callOnTimeout([] {
      for (QWidget* widget :
           {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
        if (widget != nullptr) widget->close();
      }
    });
    dismisser_.start(5);
  }

  void act() {
    const std::array actions{&Monkey::replaceProblem, &Monkey::typeInForm, &Monkey::switchTab,
                             &Monkey::useControl,     &Monkey::usePicture, &Monkey::useShortcut,
                             &Monkey::useFile,        &Monkey::run};
    f.window.activateWindow();
    (this->*oneOf(actions))();
    QTest::qWait(static_cast<int>(pick(0, 2)));
  }

  WindowFixture f;

 private:
  Index pick(Index lowest, Index highest) {
    return std::uniform_int_distribution(lowest, highest)(random_);
  }
  template <class List>
  List::value_type oneOf(const List& list) {
    return list[pick(0, std::ssize(list) - 1)];
  }

  void replaceProblem() {
    f.window.document().edit(
        randomProblem(std::bind_front(&Monkey::pick, this), oneOf(std::array{3, 12, 70})),
        "Replace");
  }

  void typeInForm() {
    auto& field = f.find<QLineEdit>(oneOf(std::array{"a", "b", "heads"}));
    // One character replaces another, so that the sizes stay small.
    field.setSelection(static_cast<int>(pick(0, field.text().size())), 1);
    QTest::keyClick(&field, oneOf(std::string_view("0112234,,xB?*")));
  }

  void switchTab() {
    f.window.tabs().setCurrentIndex(static_cast<int>(pick(0, f.window.tabs().count() - 1)));
  }

  void useControl() {
    QList<QWidget*> controls = f.window.tabs().current().findChildren<QWidget*>();
    controls.removeIf([](QWidget* widget) {
      const auto* button = qobject_cast<QAbstractButton*>(widget);
      // The largest cases of a sweep take gigabytes.
      const bool usable = button != nullptr ? !button->text().endsWith("elements")
                                            : qobject_cast<QComboBox*>(widget) != nullptr;
      return !usable || !widget->isVisible() || !widget->isEnabled();
    });
    if (controls.isEmpty()) return;
    QWidget* control = oneOf(controls);
    QTest::keyClick(control, qobject_cast<QComboBox*>(control) != nullptr
                                 ? oneOf(std::array{Qt::Key_Up, Qt::Key_Down})
                                 : Qt::Key_Space);
  }

  void usePicture() {
    QList<SceneView*> views = f.window.tabs().current().findChildren<SceneView*>();
    views.removeIf([](const SceneView* view) { return !view->isVisible(); });
    if (views.isEmpty()) return;
    SceneView* view = oneOf(views);
    const QPoint point =
        view->mapTo(&f.window, QPoint(pick(0, view->width()), pick(0, view->height())));
    view->zoom(oneOf(std::array{0.5, 1.0, 3.0}));
    QTest::mouseMove(f.window.windowHandle(), point);
    if (view->rect().contains(view->mapFrom(&f.window, point)) &&
        view->visibleRegion().contains(view->mapFrom(&f.window, point)))
      QTest::mouseClick(f.window.windowHandle(), Qt::LeftButton, {}, point);
    QTest::keyClick(view, oneOf(std::array{Qt::Key_Right, Qt::Key_Down, Qt::Key_End,
                                           Qt::Key_PageDown, Qt::Key_B}));
  }

  void useShortcut() {
    pick(0, 2) == 0
        ? f.press(Qt::Key_Escape)
        : f.press(oneOf(std::array{Qt::Key_Z, Qt::Key_Z, Qt::Key_Y, Qt::Key_G, Qt::Key_P}),
                  Qt::ControlModifier);
  }

  /// Writes, uses, cuts short or removes a file, whether or not it is being read.
  void useFile() {
    const QString path = f.folder.filePath("dépôt 1.npy");
    const Index choice = pick(0, 5);
    if (choice < 2)
      must(saveTensor(path.toStdString(),
                      makeJob({.a = choice == 0 ? "9,9" : "2,9,9", .b = "9"}).operands.a));
    if (choice == 2)
      f.window.document().edit({.a = path.toStdString(), .b = "9,9", .check = path.toStdString()},
                               "Check");
    if (choice == 3) QFile::resize(path, 200);
    if (choice == 4) QFile::remove(path);
    if (choice == 5) f.window.document().refresh();
  }

  void run() {
    f.press(Qt::Key_F5);
    if (pick(0, 2) == 0)
      std::ignore = QTest::qWaitFor([&] { return !f.window.backgroundRun().isRunning(); });
  }

  std::mt19937 random_;
  QTimer dismisser_;
};

}  // namespace

class StressTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() { prepareApplication(); }

  /// MATLENS_STRESS_STEPS and MATLENS_TEST_SEED make a longer or another run.
  void survivesRandomUseAndShowsNoStaleResult() {
    Monkey monkey(qEnvironmentVariableIntValue("MATLENS_TEST_SEED"));
    const Document& document = monkey.f.window.document();
    int withResults = 0;
    for (int step = std::max(qEnvironmentVariableIntValue("MATLENS_STRESS_STEPS"), 500); step > 0;
         --step) {
      monkey.act();
      const SharedResults results = document.results();
      if (!results) continue;
      ++withResults;
      const Snapshot& snapshot = *document.snapshot();
      QCOMPARE(formatShape(results->report.shape), formatShape(snapshot.plan()->shape));
      QCOMPARE(results->report.types.common, snapshot.problem.dtype);
      for (const Run& run : results->report.runs)
        QVERIFY2(
            run.backend == "file" || run.backend == "kernel" || run.verdict->grade == Grade::Pass,
            results->report.command.c_str());
    }
    qInfo("%d steps had results", withResults);
    QVERIFY(withResults > 10);
  }
};

QTEST_MAIN(StressTest)
#include <QTimer>
#include "stress_test.moc"
