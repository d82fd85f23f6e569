// Times the real window, from each input to the repainted picture.

#include <fmt/format.h>

#include <QThread>

#include "engine/core/stopwatch.h"
#include "tests/ui/window_fixture.h"
#include "ui/widgets/tabs.h"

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

/// Of B, so that each key gives a new picture.
void replaceLastDigit(const WindowFixture& f, int turn) {
  auto& field = f.find<QLineEdit>("b");
  field.setSelection(static_cast<int>(field.text().size()) - 1, 1);
  QTest::keyClick(f.window.windowHandle(), static_cast<char>('1' + turn % 9));
}

void timeTyping(const ProblemText& text) {
  WindowFixture f(text);
  f.window.resize(1440, 900);
  QTest::qWait(100);
  f.find("b").setFocus();
  report("Key in " + toArguments(text), 60, [&](int i) { replaceLastDigit(f, i); });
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

/// The same keys with each tab open, after a run.
void timeTabs(const ProblemText& text) {
  WindowFixture f(text, builtInBackends().first(1));
  f.window.resize(1440, 900);
  Tabs& tabs = f.window.tabs();
  for (int tab = 0; tab < tabs.count(); ++tab) {
    f.window.document().edit(text, "Restore");
    f.run();
    report("Opening the tab " + tabs.tabText(tab).toStdString(), 1,
           [&](int) { tabs.setCurrentIndex(tab); });
    f.find("b").setFocus();
    report("  a key there", 30, [&](int i) { replaceLastDigit(f, i); });
  }
}

/// From the request until the work has really stopped, which is when the window can go.
void timeClosing(const ProblemText& text, const char* tab) {
  for (const int milliseconds : {100, 600, 2000, 4000}) {
    std::optional<WindowFixture> f(std::in_place, text, builtInBackends().first(2));
    f->window.tabs().setCurrentIndex(f->window.tabs().demonstrate(tab).value());
    if (!f->window.tabs().current().isBusy()) f->window.run();
    QTest::qWait(milliseconds);
    report(fmt::format("Closing {} ms into {} {}", milliseconds, tab, toArguments(text)), 1,
           [&](int) { f.reset(); });
  }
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
  timeTabs({.a = "8,128,768", .b = "768,64", .heads = "12"});
  timeClosing({.a = "5000,5000", .b = "5000,5000"}, "shapes");
  timeClosing({.a = "16,1000,2000", .b = "2000,2000"}, "gradients");
  timeClosing({.a = "2000,2000", .b = "2000,2000"}, "timing:threads");
}
