// Times the real window, from each input to the repainted picture.

#include <fmt/format.h>

#include <QThread>

#include "engine/core/stopwatch.h"
#include "tests/ui/window_fixture.h"

using namespace matlens;
using namespace matlens::test;

namespace {

void report(std::string_view what, int count, const std::function<void(int)>& input) {
  Timing timing;
  for (int i = 0; i < count; ++i) {
    const Stopwatch stopwatch;
    input(i);
    for (int pass = 0; pass < 3; ++pass) QCoreApplication::processEvents();  // Layout, then paint.
    timing.samples.push_back(stopwatch.seconds() * 1e3);
  }
  fmt::print("{:72} median {:5.1f} ms, slowest {:5.1f} ms\n", what, timing.median(),
             timing.quantile(1));
}

void timeTyping(const ProblemText& text) {
  WindowFixture f(text);
  f.window.resize(1440, 900);
  QTest::qWait(100);
  f.find("b").setFocus();
  // Each key replaces the last digit of B, so each gives a new picture.
  report("Key in " + toArguments(text), 60, [&](int i) {
    f.find<QLineEdit>("b").setSelection(static_cast<int>(text.b.size()) - 1, 1);
    QTest::keyClick(f.window.windowHandle(), static_cast<char>('1' + i % 9));
  });
  report("  pointing at its cells", 60,
         [&](int i) { f.hover("product", {60.0 + 9 * i, 60.0 + 7 * i}); });
}

void timeResults(const ProblemText& text) {
  WindowFixture f(text, builtInBackends().first(1));
  f.window.resize(1440, 900);
  Timing pauses;
  f.click("run");
  while (f.window.backgroundRun().isRunning()) {
    const Stopwatch stopwatch;
    QCoreApplication::processEvents();
    pauses.samples.push_back(stopwatch.seconds() * 1e3);
    QThread::msleep(2);
  }
  fmt::print("Running {}: longest pause {:.1f} ms\n", toArguments(text), pauses.quantile(1));
  report("  opening its values", 1, [&](int) { f.window.showView("values"); });
  report("  pointing at them", 60, [&](int i) { f.hover("maps", {20.0 + 4 * i, 60.0 + 3 * i}); });
  report("  zooming in and out", 40,
         [&](int i) { f.find<SceneView>("maps").zoom(i < 20 ? 1.4 : 1 / 1.4); });
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const QApplication application(argc, argv);
  prepareApplication();
  for (const ProblemText& text :
       std::initializer_list<ProblemText>{firstExample(),
                                          {.a = "4096,96,8192,128", .b = "4096,96,128,8192"},
                                          {.a = "20,24", .b = "24,21"},
                                          {.a = "48,400", .b = "400,41"},
                                          {.a = "2,1,3,4,5,6", .b = "7,3,1,6,2", .dtype = "c64"},
                                          {.a = "8,128,64", .b = "8,128,64"}}) {
    timeTyping(text);
  }
  timeResults({.a = "1000,64", .b = "64,1000"});
  timeResults({.a = "8192,16", .b = "16,8192"});
}
