#include <QApplication>
#include <QFileInfo>
#include <QScreen>
#include <iostream>

#include "app/arguments.h"
#include "engine/core/text.h"
#include "engine/plan/parse_problem.h"
#include "engine/platform/exit_guard.h"
#include "ui/base/strings.h"
#include "ui/document/examples.h"
#include "ui/document/last_problem.h"
#include "ui/export/exporter.h"
#include "ui/learn/learn_view.h"
#include "ui/learn/lesson.h"
#include "ui/widgets/tabs.h"
#include "ui/window/main_window.h"

namespace matlens {
namespace {

bool isHeadless(const Arguments& arguments) {
  return !arguments.screenshot.empty() || !arguments.exports.empty();
}

/// Without this check Qt aborts, with a message about plug-ins.
bool hasDisplay() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                             [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

/// Saved work, a lesson, a model or a kernel.
bool opensFile(const Arguments& arguments) {
  const std::string name = lowerCase(arguments.problem.a);
  return arguments.problem.b.empty() &&
         (isSavedWork(name) || name.ends_with(".py") || name.ends_with(".so"));
}

WindowOptions windowOptions(const Arguments& arguments) {
  WindowOptions options{arguments.problem, arguments.run};
  if (opensFile(arguments) || arguments.problem == ProblemText()) {
    options.text = isHeadless(arguments) ? firstExample() : lastProblem();
  }
  if (!arguments.choseBackends) {
    for (const Backend& backend : builtInBackends())
      options.run.optionalBackends.push_back(backend.name);
  }
  if (!arguments.theme.empty())
    options.theme = arguments.theme == "dark" ? ThemeChoice::Dark : ThemeChoice::Light;
  return options;
}

Result<void> checkFileNames(const Arguments& arguments) {
  if (!arguments.screenshot.empty() && !lowerCase(arguments.screenshot).ends_with(".png"))
    return fail(ErrorCode::BadArgument, "A screenshot's name must end in .png.");
  for (const std::string& path : arguments.exports) MATLENS_CHECK(Exporter::checkName(qt(path)));
  return {};
}

/// Opens the file, the lesson and the tab that were asked for.
Result<void> arrange(MainWindow& window, const Arguments& arguments) {
  const QString file = opensFile(arguments) ? qt(arguments.problem.a) : QString();
  if (learn::isLessonFile(file)) {
    MATLENS_CHECK(window.learn().openLesson(file));
  } else if (!file.isEmpty()) {
    MATLENS_CHECK(window.open(file));
  }
  if (!file.isEmpty() && !isHeadless(arguments)) addRecentFile(file);
  if (!arguments.lesson.empty())
    MATLENS_CHECK(inField("lesson", window.learn().openLesson(qt(arguments.lesson))));
  if (!arguments.view.empty()) {
    MATLENS_TRY(const int tab,
                inField("view", window.tabs().find(qt(arguments.view).section(':', 0, 0))));
    window.tabs().setCurrentIndex(tab);
  }
  window.setPresenting(arguments.present);
  if (isHeadless(arguments))
    window.setWindowState(Qt::WindowNoState);  // There is no screen to fill.
  return {};
}

bool needsRun(MainWindow& window, const Arguments& arguments) {
  const QString tab = window.tabs().name(window.tabs().currentIndex());
  const bool showsResults = (tab == "values" && window.document().text().check.empty()) ||
                            (tab == "timing" && arguments.view.find(':') == std::string::npos);
  return arguments.runAtStart || (showsResults && !window.document().results());
}

Result<void> runAndWait(MainWindow& window, const RunOptions& asked) {
  const Document& document = window.document();
  MATLENS_CHECK(document.snapshot()->inference.plan);
  MATLENS_CHECK(parseProblem(document.text()));  // It refuses sizes that are unknown.
  Result<void> outcome;
  QEventLoop loop;
  QObject::connect(&window.backgroundRun(), &BackgroundRun::finished, &loop,
                   [&](const std::optional<Error>& error) {
                     if (error) outcome = Failure(*error);
                     loop.quit();
                   });
  window.run();
  if (window.backgroundRun().isRunning()) loop.exec();
  MATLENS_CHECK(outcome);
  for (const SkippedBackend& skipped : document.results()->report.skipped) {
    if (std::ranges::count(asked.backends, skipped.backend) == 0) continue;
    return fail(ErrorCode::Unavailable, "{} is not available. {}", skipped.backend, skipped.reason);
  }
  return {};
}

Result<int> writeFiles(MainWindow& window, const Arguments& arguments) {
  const Document& document = window.document();
  if (const auto& error = document.inputError()) return Failure(*error);
  if (needsRun(window, arguments)) MATLENS_CHECK(runAndWait(window, arguments.run));
  if (!arguments.view.empty())
    MATLENS_CHECK(inField("view", window.tabs().demonstrate(qt(arguments.view))));
  waitFor(workerOf(window.tabs().current()));
  if (std::ranges::any_of(arguments.exports, [&](const std::string& path) {
        return window.exporter().needsRun(qt(path));
      })) {
    MATLENS_CHECK(runAndWait(window, arguments.run));
    waitFor(window.tabs().current());
  }
  if (window.tabs().name(window.tabs().currentIndex()) == "learn")
    window.learn().playback().finish();
  // Each pass settles one level of the nested layouts.
  for (int pass = 0; pass < 6; ++pass) QApplication::processEvents();
  if (!arguments.screenshot.empty())
    MATLENS_CHECK(saveBytes(qt(arguments.screenshot), toPng(window.grab().toImage())));
  for (const std::string& path : arguments.exports)
    MATLENS_CHECK(window.exporter().write(qt(path)));
  return !document.results() || document.results()->report.allPass() ? 0 : 1;
}

Result<int> start(int argc, char** argv) {
  MATLENS_TRY(const Arguments arguments, parseWindowArguments(argc, argv));
  if (!arguments.notice.empty()) {
    std::cout << arguments.notice;
    return 0;
  }
  MATLENS_CHECK(checkFileNames(arguments));
  if (isHeadless(arguments)) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");  // That platform warns of what it lacks.
  } else if (!hasDisplay()) {
    return fail(ErrorCode::BadArgument,
                "There is no display. Use --screenshot or --export, or matlens-cli.");
  }
  // Qt calls exit when it loses its display.
  if (!isHeadless(arguments)) ExitGuard::letThisThreadExit();
  int qtArguments = 1;
  const QApplication application(qtArguments, argv);
  prepareApplication();

  MainWindow window(windowOptions(arguments));
  if (!arguments.windowSize.empty()) {
    window.resize(static_cast<int>(arguments.windowSize[0]),
                  static_cast<int>(arguments.windowSize[1]));
  } else if (!isHeadless(arguments)) {
    const QMargins frame(4, 40, 4, 8);  // Its true size is known only once the window is shown.
    window.resize(window.size().boundedTo(window.screen()->availableSize().shrunkBy(frame)));
  }
  MATLENS_CHECK(arrange(window, arguments));
  window.show();
  if (isHeadless(arguments)) return writeFiles(window, arguments);

  if (arguments.view.find(':') != std::string::npos)
    MATLENS_CHECK(inField("view", window.tabs().demonstrate(qt(arguments.view))));
  const LastProblemKeeper keeper(window.document(), window.work());
  if (arguments.runAtStart) window.run();
  return QApplication::exec();
}

}  // namespace
}  // namespace matlens

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const matlens::ExitGuard guard(stderr, matlens::describeError);
  const matlens::Result<int> status = matlens::start(argc, argv);
  if (status) return *status;
  std::cerr << matlens::describeError(status.error());
  return matlens::exitCode(status.error());
}
