#include <QComboBox>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSlider>

#include "engine/plan/parse_problem.h"
#include "engine/platform/atomic_file.h"
#include "tests/support/jobs.h"
#include "tests/ui/window_fixture.h"
#include "ui/learn/animation/fault_scene.h"
#include "ui/learn/learn_view.h"
#include "ui/learn/lesson_activity.h"
#include "ui/learn/quiz_activity.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/tabs.h"

using namespace matlens;
using namespace matlens::learn;
using namespace matlens::test;

class LearnTest : public QObject {
  Q_OBJECT

  static LearnView& openLearn(WindowFixture& f) {
    f.press(Qt::Key_3, Qt::AltModifier);
    return f.window.learn();
  }

  static SharedSnapshot snapshotOf(const ProblemText& text) { return Document(text).snapshot(); }

  static QPointF centreOf(WindowFixture& f, const Cell& cell) {
    const SlideScene& slide = f.scene<SlideScene>("stage");
    AnimationScene& animation = *f.window.learn().playback().animation();
    return slide.mapped(animation.rectOf(animation.tileSet().spotOf(cell).value())).center();
  }

  /// What is wrong with a problem's animation, if anything.
  static std::string checkAnimation(const ProblemText& text) {
    const SharedSnapshot snapshot = snapshotOf(text);
    if (!TileSet::canShow(*snapshot)) return "";
    const TestJob job = makeJob(text);
    execute(backendNamed("naive"), job);
    AnimationScene animation(snapshot);
    const TileSet& tileSet = animation.tileSet();
    for (int index = tileSet.tileOf(Matrix::Out, 0, 0); index < std::ssize(tileSet.tiles());
         ++index) {
      const MatrixTile& tile = tileSet.tiles()[index];
      for (int cell = 0; cell < std::ssize(tile.values); ++cell) {
        const Spot spot{index, cell / tile.width(), cell % tile.width()};
        if (!tile.values[cell]) continue;
        const Value computed = job.out.at(tileSet.elementOf(spot));
        if (std::abs(*tile.values[cell] - computed) > 0.01 * (1 + std::abs(computed)))
          return tileSet.nameOf(spot).toStdString() + " is drawn wrong";
      }
    }
    const QRectF bounds(0, 0, 760, 330);
    for (const Chapter& chapter : animation.storyboard().chapters()) {
      const Keyframe keyframe = layOut(tileSet, animation.storyboard().at(chapter.rest).to, bounds);
      std::vector<QRectF> boxes;
      for (const Label& label : keyframe.labels)
        boxes.push_back(label.box.adjusted(0.1, 0.1, -0.1, -0.1));
      for (size_t index = 0; index < keyframe.poses.size(); ++index) {
        const MatrixTile& tile = tileSet.tiles()[index];
        if (const auto& pose = keyframe.poses[index]; pose && pose->opacity > 0)
          boxes.push_back(
              pose->rectOf(0, 0, tile.height(), tile.width()).adjusted(0.1, 0.1, -0.1, -0.1));
      }
      for (const QRectF& box : boxes) {
        if (!bounds.contains(box)) return chapter.title.toStdString() + " does not fit";
        if (std::ranges::count_if(boxes,
                                  [&](const QRectF& other) { return other.intersects(box); }) > 1)
          return chapter.title.toStdString() + " overlaps";
      }
      QImage image(bounds.size().toSize(), QImage::Format_RGB32);
      QPainter painter(&image);
      animation.setTime((chapter.start + chapter.rest) / 2);
      animation.paint(painter, bounds);
    }
    return "";
  }

  static std::string refusalOf(const WindowFixture& f, std::string_view steps) {
    const QString path = f.folder.filePath("own.json");
    must(writeFile(path.toStdString(), fmt::format(R"({{"lesson": 1, "steps": [{}]}})", steps)));
    return refusal(loadLesson(path)).message;
  }

 private slots:
  void initTestCase() { prepareApplication(); }

  void playsEveryLessonWithAClicker() {
    WindowFixture f;
    LearnView& learn = openLearn(f);
    f.click("reduceMotion");
    f.press(Qt::Key_L);
    QVERIFY(lessons().size() >= 12);
    for (const Lesson& lesson : lessons()) {
      VERIFY_CONTAINS(f.says("stage"), lesson.title.toStdString() + " (selected)");
      QFile file(lesson.path);
      QVERIFY(file.open(QFile::ReadOnly));
      const QJsonArray steps = QJsonDocument::fromJson(file.readAll())["steps"].toArray();
      std::string stated;
      for (const auto entry : steps) {
        const QJsonObject step = entry.toObject();
        f.press(Qt::Key_PageDown);
        waitFor(workerOf(learn));
        QCoreApplication::processEvents();
        const std::string said = f.says("stage");
        QVERIFY2(learn.showsLesson(), qPrintable(f.find<Banner>("lessonError").text()));
        VERIFY_CONTAINS(said, step["title"].toString().toStdString());
        for (const char* flaw : {"{", "does not fit", "nothing to show", "no topic"})
          QVERIFY2(said.find(flaw) == std::string::npos, said.c_str());

        if (step.contains("problem")) stated = step["shape"].toString().toStdString();
        const Snapshot& snapshot = *f.window.document().snapshot();
        QCOMPARE(snapshot.plan() != nullptr
                     ? formatShape(ProductIndices(operationOf(snapshot.problem)).shape)
                     : "refused",
                 stated);
        VERIFY_CONTAINS(f.says("headline"), stated == "refused" ? "→ ?" : "→ " + stated);
      }
      f.press(Qt::Key_PageDown);
    }
  }

  void drawsAnyProblemWholeAndRight() {
    QVERIFY(holdsForProblems(60, 12, checkAnimation));
    for (const Example& example : examples()) {
      if (parseProblem(example.text) && snapshotOf(example.text)->plan() != nullptr &&
          snapshotOf(example.text)->plan()->flop < 1e7)
        QCOMPARE(checkAnimation(example.text), "");
    }
  }

  void playsStepsAndScrubs() {
    WindowFixture f({.a = "2,2,4", .b = "3,4", .heads = "2", .fill = "arange", .transposeB = true});
    Playback& playback = openLearn(f).playback();
    for (const char* title :
         {"Turn", "Broadcast", "Split into heads", "Out[0, 0, 0] = 0 · 0 + 1 · 1 = 1.", "Every row",
          "Join", "[2, 2, 6]"}) {
      f.press(Qt::Key_Right);
      QVERIFY(playback.isPlaying());
      f.press(Qt::Key_Right);  // A second press skips the motion.
      VERIFY_CONTAINS(f.says("stage"), title);
    }
    f.hover("stage", centreOf(f, {Matrix::Out, 1, 5}));
    VERIFY_CONTAINS(f.says("stage"), "Out[0, 1, 5] = 6 · 10 + 7 · 11 = 137.");
    f.press(Qt::Key_Left);
    VERIFY_CONTAINS(f.says("stage"), "Join");
    f.find<QSlider>("position").setValue(0);
    VERIFY_CONTAINS(f.says("stage"), "The operands");
    f.find<QComboBox>("speed").setCurrentText("4×");
    f.press(Qt::Key_Space);
    QTRY_VERIFY(playback.position() > 0.05);
    f.press(Qt::Key_Space);
    QVERIFY(!playback.isPlaying());
  }

  void reducedMotionShowsOnlyStills() {
    WindowFixture f({.a = "2,3", .b = "4,3", .transposeB = true});
    Playback& playback = openLearn(f).playback();
    const auto imageAt = [&](double position) {
      playback.setPosition(position);
      return f.find("stage").grab().toImage();
    };
    QVERIFY(imageAt(0.12) != imageAt(0.15));
    f.click("reduceMotion");
    QCOMPARE(imageAt(0.12), imageAt(0.15));
    QVERIFY(Playback().reducedMotion());
  }

  void editsCells() {
    WindowFixture f(
        {.a = "rows=2, k=2", .b = "3, k", .dtype = "f16", .fill = "arange", .transposeB = true});
    const ProblemText before = f.window.document().text();
    openLearn(f).playback().seek(AnimationPhase::Sum);
    const auto enter = [&](const QString& text, Qt::Key key) {
      QTest::keyClicks(QApplication::focusWidget(), text);
      f.press(key);
    };
    f.click("stage", centreOf(f, {Matrix::A, 0, 1}));
    enter("seven", Qt::Key_Return);
    QVERIFY(f.find("cellEditor").isVisible());
    f.press(Qt::Key_Escape);
    QVERIFY(f.window.document().text() == before);

    f.press(Qt::Key_E);
    enter("5", Qt::Key_Tab);
    enter("1/2", Qt::Key_Return);
    QCOMPARE(f.window.document().text().a, "[[5, 0.5], [2, 3]]");
    f.click("stage", centreOf(f, {Matrix::B, 1, 0}));  // Stored as B[0, 1].
    enter("-8", Qt::Key_Return);
    QCOMPARE(f.window.document().text().b, "[[0, -8], [2, 3], [4, 5]]");
    f.hover("stage", {1, 1});
    VERIFY_CONTAINS(f.says("stage"), "5 · 0 + 0.5 · −8 = −4.");
    QCOMPARE(f.run()->outputs[0].at(0), Value(-4));
    for (int edit = 0; edit < 3; ++edit) f.window.document().history().undo();
    QVERIFY(f.window.document().text() == before);
  }

  void editsAVector() {
    WindowFixture f({.a = "3", .b = "3", .fill = "ones"});
    openLearn(f);
    f.press(Qt::Key_E);
    f.press(Qt::Key_4);
    f.press(Qt::Key_Return);
    QCOMPARE(f.run()->outputs[0].at(0), Value(6));
  }

  void breaksAProblem() {
    WindowFixture f({.a = "1,4", .b = "2,1", .heads = "4", .kvHeads = "2", .fill = "arange"});
    QVERIFY(openLearn(f).demonstrate("break:go 0, 1, 0, 1"));
    VERIFY_CONTAINS(
        f.says("stage"),
        "2 of the 4 cells are wrong. Right: Out[0, 1] = 1·0 = 0. Wrong: Out[0, 1] = 1·1 = 1.");
    f.press(Qt::Key_Left);
    VERIFY_CONTAINS(f.says("stage"), "paired 0, 0, 0, 0");
    f.type("a", "1,3");
    VERIFY_CONTAINS(f.says("stage"), "nothing to break");
  }

  void posesExercisesWithOneRightAnswer() {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    int refused = 0;
    for (int round = 0; round < 400; ++round) {
      const Exercise exercise = makeExercise(static_cast<Topic>(round % topicCount), random);
      QCOMPARE(exercise.shapes.size(), 3U);
      for (const Shape& shape : exercise.shapes)
        QCOMPARE(std::ranges::count(exercise.shapes, shape), 1);
      if (exercise.snapshot->plan() == nullptr) {
        QCOMPARE(exercise.answer, 3);
        ++refused;
      } else {
        QCOMPARE(exercise.shapes.at(exercise.answer),
                 ProductIndices(operationOf(exercise.snapshot->problem)).shape);
      }
    }
    QVERIFY(refused > 30 && refused < 120);
  }

  void scoresAnswers() {
    WindowFixture f;
    openLearn(f);
    f.press(Qt::Key_P);
    const QuizActivity& quiz = f.find<QuizActivity>();
    VERIFY_CONTAINS(f.says("stage"), "→ ?");
    f.press(static_cast<Qt::Key>(Qt::Key_1 + quiz.exercise().answer));
    VERIFY_CONTAINS(f.says("stage"), "1 of 1 right");
    f.press(Qt::Key_Right);
    f.press(static_cast<Qt::Key>(Qt::Key_1 + (quiz.exercise().answer + 1) % 4));
    VERIFY_CONTAINS(f.says("stage"), "Not quite.");
    VERIFY_CONTAINS(f.says("stage"), "1 of 2 right");
    f.click("animateExercise");
    QVERIFY(f.window.document().text() == quiz.exercise().text);
  }

  void opensATeachersLessonAndFollowsItsFile() {
    WindowFixture f;
    const QString path = f.folder.filePath("own.json");
    const auto write = [&](int columns) {
      must(writeFile(
          path.toStdString(),
          fmt::format(R"({{"lesson": 1, "steps": [{{"problem": {{"a": [[1, 2]], "b": [2, {}]}},
        "text": "<b>{{out}}</b>, {{rows*depth}} terms, {{out:torch-bmm}}"}}]}})",
                      columns)));
    };
    write(3);
    must(f.window.open(path));
    VERIFY_CONTAINS(f.says("stage"), "<b>[1, 3]</b>, 2 terms, an error");
    write(5);
    QTRY_VERIFY(f.says("stage").find("[1, 5]") != std::string::npos);
    f.type("b", "2, 7");
    VERIFY_CONTAINS(f.says("stage"), "<b>[1, 7]</b>");
    f.find("stage").setFocus();
    f.press(Qt::Key_R);
    VERIFY_CONTAINS(f.says("headline"), "[1, 5]");

    must(writeFile(path.toStdString(), "{\"lesson\": 1,\n\"steps\": [}"));
    QTRY_VERIFY(f.find("lessonError").isVisible());
    VERIFY_CONTAINS(f.find<Banner>("lessonError").text().toStdString(), "line 2");
    VERIFY_CONTAINS(f.says("stage"), "[1, 5]");
  }

  void refusesAWrongLesson() {
    const WindowFixture f;
    const std::string start = R"({"problem": {"a": "2,3", "b": "3,4"}, )";
    VERIFY_CONTAINS(refusalOf(f, start + R"("shape": "[4, 2]"})"),
                    "Step 1: It states the shape [4, 2], but the product is [2, 4]");
    VERIFY_CONTAINS(refusalOf(f, start + R"("txt": ""})"), "no field 'txt'");
    VERIFY_CONTAINS(refusalOf(f, start + R"("text": "{outt}"})"), "no fact {outt}");
    VERIFY_CONTAINS(refusalOf(f, start + R"("point": {"head": 1}})"), "not in the picture");
    VERIFY_CONTAINS(refusalOf(f, start + R"("fault": "kv-heads"})"), "no fault 'kv-heads'");
    VERIFY_CONTAINS(refusalOf(f, R"({"text": ""})"), "needs a 'problem'");
    VERIFY_CONTAINS(refusal(loadLesson("nothing")).message, "product, transpose");
  }

  void presents() {
    WindowFixture f;
    f.press(Qt::Key_F11);
    QVERIFY(f.window.isFullScreen());
    QTRY_COMPARE(f.find("stage").size(), f.window.size());
    f.press(Qt::Key_Period);
    QCOMPARE(f.window.grab().toImage().pixelColor(f.window.rect().center()), QColor(Qt::black));
    f.press(Qt::Key_PageDown);  // Ends the blank screen, and no more.
    VERIFY_CONTAINS(f.says("stage"), "The operands");
    f.press(Qt::Key_L, Qt::ControlModifier);
    f.type("b", "24, 5");
    f.press(Qt::Key_Escape);
    f.press(Qt::Key_PageDown);
    VERIFY_CONTAINS(f.says("stage"), "Broadcast");
    QVERIFY(f.window.isFullScreen() && !f.find("sidebar").isVisible());
    f.press(Qt::Key_Escape);
    QVERIFY(!f.window.isFullScreen() && f.find("sidebar").isVisible());
  }
};

QTEST_MAIN(LearnTest)
#include "learn_test.moc"
