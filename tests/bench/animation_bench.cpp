// Times each frame of the animation in presenter mode at 1920×1080, up to its arrival at the
// display.

#include <fmt/format.h>

#include <QScreen>

#include "engine/core/stopwatch.h"
#include "tests/ui/window_fixture.h"
#include "ui/learn/learn_view.h"

using namespace matlens;
using namespace matlens::test;

namespace {

constexpr int frames = 160;

class PaintCounter : public QObject {
 public:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    paints += event->type() == QEvent::Paint ? 1 : 0;
    return false;
  }
  int paints = 0;
};

void timeAnimation(const ProblemText& text) {
  WindowFixture f(text);
  f.window.setPresenting(true);
  f.window.resize(1920, 1080);
  QTest::qWait(100);
  learn::Playback& playback = f.window.learn().playback();
  Timing timing;
  for (int frame = 1; frame <= frames; ++frame) {
    const Stopwatch stopwatch;
    playback.setPosition(static_cast<double>(frame) / frames);
    for (int pass = 0; pass < 2; ++pass) QCoreApplication::processEvents();
    QGuiApplication::sync();
    timing.samples.push_back(stopwatch.seconds() * 1e3);
  }

  // And by its own clock, through the phase in which most moves.
  PaintCounter counter;
  f.find("stage").installEventFilter(&counter);
  playback.limitTo(learn::AnimationPhase::Broadcast, learn::AnimationPhase::Result);
  playback.play();
  QEventLoop loop;
  QTimer::singleShot(1500, Qt::PreciseTimer, &loop, &QEventLoop::quit);
  const Stopwatch stopwatch;
  loop.exec();
  fmt::print(
      "{:62} {}×{}: median {:4.1f} ms, 95% {:4.1f} ms, slowest {:4.1f} ms; plays at {:.0f} "
      "frames/s\n",
      toArguments(text), f.find("stage").width(), f.find("stage").height(), timing.median(),
      timing.quantile(0.95), timing.quantile(1), counter.paints / stopwatch.seconds());
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const QApplication application(argc, argv);
  prepareApplication();
  for (const ProblemText& text : std::initializer_list<ProblemText>{
           firstExample(),
           {.a = "2,1,6,6", .b = "3,6,6", .transposeB = true},
           {.a = "4096,8192,12288", .b = "4096,8192,12288", .heads = "96", .transposeB = true}}) {
    timeAnimation(text);
  }
}
