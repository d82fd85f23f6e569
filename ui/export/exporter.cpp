#include "ui/export/exporter.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QMimeData>
#include <QUrl>
#include <future>

#include "engine/io/open.h"
#include "engine/platform/atomic_file.h"
#include "engine/platform/memory.h"
#include "engine/problem/operands.h"
#include "engine/report/table.h"
#include "engine/report/write_up.h"
#include "engine/run/run_job.h"
#include "ui/base/strings.h"
#include "ui/base/theme.h"
#include "ui/document/work_file.h"
#include "ui/export/gif.h"
#include "ui/learn/animation_activity.h"
#include "ui/learn/learn_view.h"
#include "ui/learn/lesson_activity.h"
#include "ui/scenes/text_scene.h"
#include "ui/widgets/tabs.h"

namespace matlens {

using namespace learn;

namespace {

constexpr double pictureWidth = 1200;
constexpr int gifFramesPerSecond = 25;  // A GIF counts in hundredths, so it must divide 100.
constexpr double gifEndSeconds = 2.5;   // To read the result before the loop starts again.

QString suffixOf(const QString& path) { return QFileInfo(path).suffix().toLower(); }

bool hasSuffix(const QString& path, const QString& suffixes) {
  return suffixes.split(' ').contains(suffixOf(path));
}

Result<void> proceed(const Exporter::Tick& tick, double done) {
  if (tick && !tick(done)) return fail(ErrorCode::Cancelled, "Cancelled.");
  return {};
}

/// Runs work on another thread, and ticks meanwhile.
Result<void> offThread(const Exporter::Tick& tick,
                       const std::function<Result<void>(Progress&)>& work) {
  Progress progress;
  std::future<Result<void>> outcome = std::async(std::launch::async, work, std::ref(progress));
  while (outcome.wait_for(std::chrono::milliseconds(15)) != std::future_status::ready) {
    if (!proceed(tick, progress.fraction() * 0.9)) progress.cancel();
  }
  return outcome.get();
}

Result<Operands> operandsOf(const Snapshot& snapshot, Progress& progress) {
  MATLENS_CHECK(snapshot.inference.plan);
  if (snapshot.problem.hasUnknowns()) return refuse(tr("Give every size a number first."));
  MATLENS_CHECK(checkMemory(snapshot.problem, *snapshot.plan(), 0, false, availableMemory()));
  return loadOperands(snapshot.problem, 1, progress);
}

WriteUp writeUpOf(const Document& document, const WorkFile& work) {
  const SavedWork saved = work.contents();
  return {saved.text, document.snapshot()->problem, saved.report, saved.pinned, {}};
}

}  // namespace

Result<void> Exporter::checkName(const QString& path) {
  const QString known = "png svg pdf gif html md csv json npy npz safetensors matlens";
  if (hasSuffix(path, known)) return {};
  return refuse(
      tr("Cannot write %1. Its name must end in .%2.").arg(path, known.split(' ').join(", .")));
}

bool Exporter::needsRun(const QString& path) const {
  const SharedResults results = document_.results();
  if (hasSuffix(path, "npy npz safetensors")) return !results || results->outputs.empty();
  // A report on shapes that do not multiply is worth having too.
  if (hasSuffix(path, "html md")) return !results && document_.canRun();
  return !results &&
         (suffixOf(path) == "json" || (suffixOf(path) == "csv" && tabs_.current().csv().empty()));
}

bool Exporter::hasLesson() const {
  const auto* learn = qobject_cast<LearnView*>(&tabs_.current());
  return learn != nullptr && learn->showsLesson();
}

Result<void> Exporter::checkProblem() const {
  if (document_.inputError()) return Failure(*document_.inputError());
  return {};
}

Result<void> Exporter::write(const QString& path, const Tick& tick) {
  MATLENS_CHECK(checkName(path));
  const QString suffix = suffixOf(path);
  if (suffix == "pdf" && hasLesson()) return writeSlides(path, tick);
  if (hasSuffix(path, "png svg pdf")) return writeView(path);
  if (suffix == "csv") return writeTable(path);
  if (suffix == "json" && !document_.results())
    return refuse(tr("There are no results yet. Run the problem first."));
  if (hasSuffix(path, "json matlens"))
    return writeFile(path.toStdString(), serialize(work_.contents()));
  MATLENS_CHECK(checkProblem());
  if (suffix == "gif") return writeAnimation(path, tick);
  return hasSuffix(path, "html md") ? writeReport(path, tick) : writeTensors(path, tick);
}

Result<void> Exporter::withPage(int tab, const std::function<Result<void>(const Page&)>& use) {
  MATLENS_CHECK(checkProblem());
  TabView& view = tabs_.view(tab);
  view.catchUp();
  Picture picture = view.picture(pictureWidth);
  if (picture.parts.empty())
    return refuse(tr("The %1 tab has no picture to export yet.").arg(tabs_.tabText(tab)));
  HeadlineScene headline(*document_.snapshot());
  const bool isSlide = qobject_cast<LearnView*>(&view) != nullptr;
  if (!isSlide)
    picture.parts.insert(picture.parts.begin(), {&headline, {0, -72, pictureWidth, 50}});
  const Result<void> used = use(pageOf(picture, isSlide ? 0 : pageMargin));
  tabs_.current().repaint();  // The scenes take their places in the window again.
  return used;
}

Result<void> Exporter::writeView(const QString& path) {
  return withPage(tabs_.currentIndex(), [&](const Page& page) -> Result<void> {
    if (suffixOf(path) != "pdf")
      return saveBytes(path, suffixOf(path) == "svg" ? toSvg(page) : toPng(toImage(page)));
    MATLENS_TRY(const QByteArray pdf,
                toPdf(QFileInfo(path).completeBaseName(), 1, [&](int) { return page; }));
    return saveBytes(path, pdf);
  });
}

Result<void> Exporter::copyView() {
  return withPage(tabs_.currentIndex(), [](const Page& page) -> Result<void> {
    auto* data = new QMimeData;
    data->setImageData(toImage(page));
    data->setData("image/svg+xml", toSvg(page));
    QGuiApplication::clipboard()->setMimeData(data);
    return {};
  });
}

Result<void> Exporter::writeSlides(const QString& path, const Tick& tick) {
  // The steps are played on a problem and tabs of their own, so the window stays as it is.
  const Lesson lesson = dynamic_cast<LearnView&>(tabs_.current()).lessons().lesson().value();
  Document document(lesson.steps[0].problem);
  Tabs tabs;
  addTabs_(tabs, document);
  auto& learn = dynamic_cast<LearnView&>(tabs.view("learn"));
  MATLENS_CHECK(learn.openLesson(lesson.path));
  const auto steps = static_cast<int>(learn.lessons().lesson()->steps.size());
  const auto slide = [&](int step) -> Result<Page> {
    learn.lessons().goTo(step, false);
    const auto goesOn = [&] { return proceed(tick, static_cast<double>(step) / steps); };
    waitFor(workerOf(learn), [&] { return goesOn().has_value(); });
    MATLENS_CHECK(goesOn());
    return pageOf(learn.picture(pictureWidth), 0);
  };
  MATLENS_TRY(const QByteArray pdf, toPdf(lesson.title, steps, slide));
  return saveBytes(path, pdf);
}

Result<void> Exporter::writeAnimation(const QString& path, const Tick& tick) {
  MATLENS_CHECK(document_.snapshot()->inference.plan);
  if (!TileSet::canShow(*document_.snapshot()))
    return refuse(tr("An axis has size 0, so there is nothing to animate."));
  AnimationScene animation(document_.snapshot());
  SlideScene slide([&] { return slideOf(animation); });
  const Page page = pageOf({{{&slide, {{}, SlideScene::naturalSize}}}}, 0);
  const auto imageAt = [&](double time) {
    animation.setTime(time);
    return toImage(page, 1);
  };
  std::vector<QImage> samples;
  for (const Chapter& chapter : animation.storyboard().chapters()) {
    for (const double time : {(chapter.start + chapter.rest) / 2, chapter.rest})
      samples.push_back(imageAt(time));
    MATLENS_CHECK(proceed(tick, 0));
  }
  const int frames =
      qRound((animation.storyboard().duration() + gifEndSeconds) * gifFramesPerSecond);
  const auto frame = [&](int number) -> Result<QImage> {
    MATLENS_CHECK(proceed(tick, static_cast<double>(number) / frames));
    return imageAt(static_cast<double>(number) / gifFramesPerSecond);
  };
  MATLENS_TRY(const QByteArray gif, toGif(samples, frames, gifFramesPerSecond, frame));
  return saveBytes(path, gif);
}

Result<void> Exporter::writeReport(const QString& path, const Tick& tick) {
  const bool html = suffixOf(path) == "html";
  WriteUp writeUp = writeUpOf(document_, work_);
  QStringList names{"shapes"};
  if (writeUp.report) names << "values" << "timing";
  names << tabs_.name(tabs_.currentIndex());
  names.removeDuplicates();
  std::vector<std::pair<QString, QByteArray>> files;
  for (const QString& name : names) {
    MATLENS_CHECK(proceed(
        tick, static_cast<double>(names.indexOf(name)) / static_cast<double>(names.size())));
    const int tab = tabs_.find(name).value();
    // A tab that has no picture is left out.
    std::ignore = withPage(tab, [&](const Page& page) -> Result<void> {
      const QByteArray png = toPng(toImage(page, 1.5));
      const QString file = QFileInfo(path).fileName() + "-" + name + ".png";
      if (!html) files.emplace_back(QFileInfo(path).dir().filePath(file), png);
      const QByteArray source =
          html ? "data:image/png;base64," + png.toBase64() : QUrl::toPercentEncoding(file);
      writeUp.figures.push_back(
          {tabs_.tabText(tab).toStdString(), page.description.toStdString(), source.toStdString()});
      return {};
    });
  }
  for (const auto& [file, png] : files) MATLENS_CHECK(saveBytes(file, png));
  return writeFile(path.toStdString(), html ? toHtml(writeUp, theme().dark) : toMarkdown(writeUp));
}

Result<void> Exporter::copyReport() {
  MATLENS_CHECK(checkProblem());
  QGuiApplication::clipboard()->setText(qt(toMarkdown(writeUpOf(document_, work_))));
  return {};
}

Result<void> Exporter::writeTable(const QString& path) {
  if (const std::string own = tabs_.current().csv(); !own.empty())
    return writeFile(path.toStdString(), own);
  std::vector<Report> reports = work_.pinned();
  if (document_.results() && !work_.isPinned(document_.results()->report))
    reports.insert(reports.begin(), document_.results()->report);
  if (reports.empty()) return refuse(tr("There are no results yet. Run the problem first."));
  return writeFile(path.toStdString(), toCsv(reports));
}

Result<void> Exporter::writeOperand(const QString& path, Role role, const Tick& tick) {
  MATLENS_CHECK(checkProblem());
  return offThread(tick, [&, snapshot = document_.snapshot()](Progress& progress) -> Result<void> {
    MATLENS_TRY(const Operands operands, operandsOf(*snapshot, progress));
    return saveTensor(path.toStdString(), role == Role::A ? operands.a : operands.b);
  });
}

Result<void> Exporter::writeTensors(const QString& path, const Tick& tick) {
  const SharedResults results = needsRun(path) ? nullptr : document_.results();
  if (suffixOf(path) == "npy" && !results)
    return refuse(tr("There is no output yet. Run the problem first."));
  return offThread(tick, [&, snapshot = document_.snapshot()](Progress& progress) -> Result<void> {
    if (suffixOf(path) == "npy") return saveTensor(path.toStdString(), results->outputs[0]);
    MATLENS_TRY(const Operands operands, operandsOf(*snapshot, progress));
    std::vector<NamedTensor> tensors{{"a", operands.a}, {"b", operands.b}};
    if (snapshot->problem.readsAddend()) tensors.push_back({"c", operands.addend});
    for (size_t run = 0; results && run < results->outputs.size(); ++run)
      tensors.push_back(
          {run == 0 ? "out" : "out_" + results->report.runs[run].backend, results->outputs[run]});
    return saveTensors(path.toStdString(), tensors);
  });
}

}  // namespace matlens
