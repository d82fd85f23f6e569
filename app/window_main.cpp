#include <QApplication>
#include <QScreen>
#include <iostream>

#include "app/arguments.h"
#include "engine/core/text.h"
#include "ui/document/examples.h"
#include "ui/document/last_problem.h"
#include "ui/export/picture_file.h"
#include "ui/main_window.h"
#include "ui/strings.h"
#include "ui/views/tabs.h"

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

bool opensWork(const Arguments& arguments) {
  return arguments.problem.b.empty() && isSavedWork(arguments.problem.a);
}

WindowOptions windowOptions(const Arguments& arguments) {
  WindowOptions options{arguments.problem, arguments.run};
  if (opensWork(arguments) || arguments.problem == ProblemText()) {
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

bool needsResults(const Arguments& arguments) {
  return arguments.view == "values" || arguments.view == "timing" ||
         std::ranges::any_of(arguments.exports, [](const std::string& path) {
           return lowerCase(path).ends_with(".csv") || lowerCase(path).ends_with(".json");
         });
}

Result<void> runAndWait(MainWindow& window, const RunOptions& asked) {
  const Document& document = window.document();
  MATLENS_CHECK(document.snapshot()->inference.plan);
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
  if (arguments.runAtStart || (needsResults(arguments) && !document.results())) {
    MATLENS_CHECK(runAndWait(window, arguments.run));
  }
  if (!arguments.view.empty()) MATLENS_CHECK(window.tabs().demonstrate(qt(arguments.view)));
  waitFor(window.tabs().current());
  QApplication::processEvents();
  if (!arguments.screenshot.empty()) {
    if (!lowerCase(arguments.screenshot).ends_with(".png"))
      return fail(ErrorCode::BadArgument, "A screenshot's name must end in .png.");
    MATLENS_CHECK(saveBytes(qt(arguments.screenshot), toPng(window.grab().toImage())));
  }
  for (const std::string& path : arguments.exports) MATLENS_CHECK(window.exportTo(qt(path)));
  return !document.results() || document.results()->report.allPass() ? 0 : 1;
}

Result<int> start(int argc, char** argv) {
  MATLENS_TRY(const Arguments arguments, parseWindowArguments(argc, argv));
  if (!arguments.notice.empty()) {
    std::cout << arguments.notice;
    return 0;
  }
  if (isHeadless(arguments)) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");  // That platform warns of what it lacks.
  } else if (!hasDisplay()) {
    return fail(ErrorCode::BadArgument,
                "There is no display. Use --screenshot or --export, or matlens-cli.");
  }
  int qtArguments = 1;
  const QApplication application(qtArguments, argv);
  prepareApplication();

  MainWindow window(windowOptions(arguments));
  if (opensWork(arguments)) MATLENS_CHECK(window.open(qt(arguments.problem.a)));
  if (!arguments.windowSize.empty()) {
    window.resize(static_cast<int>(arguments.windowSize[0]),
                  static_cast<int>(arguments.windowSize[1]));
  } else if (!isHeadless(arguments)) {
    window.resize(window.size().boundedTo(window.screen()->availableSize()));
  }
  if (!arguments.view.empty()) {
    MATLENS_TRY(const int tab, window.tabs().find(qt(arguments.view).section(':', 0, 0)));
    window.tabs().setCurrentIndex(tab);
  }
  window.show();
  if (isHeadless(arguments)) return writeFiles(window, arguments);

  const LastProblemKeeper keeper(window.document());
  if (arguments.runAtStart) window.run();
  return QApplication::exec();
}

}  // namespace
}  // namespace matlens

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const matlens::Result<int> status = matlens::start(argc, argv);
  if (status) return *status;
  std::cerr << matlens::describeError(status.error());
  return matlens::exitCode(status.error());
}
