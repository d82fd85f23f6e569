#pragma once

#include "engine/problem/problem.h"
#include "ui/scenes/picture_file.h"

namespace matlens {

class Document;
class Tabs;
class WorkFile;

/// Writes what the window holds to files. A failure leaves an old file whole.
class Exporter {
 public:
  /// A long export calls this often, with the share that is done. False cancels it.
  using Tick = std::function<bool(double)>;
  /// Fills a second set of tabs, on which a lesson is played for its slides.
  using AddTabs = std::function<void(Tabs&, Document&)>;

  Exporter(Document& document, WorkFile& work, Tabs& tabs, AddTabs addTabs)
      : document_(document), work_(work), tabs_(tabs), addTabs_(std::move(addTabs)) {}

  /// Refuses a name that `write` has no format for.
  static Result<void> checkName(const QString& path);
  /// Whether the file would be incomplete without a run that has not been made.
  bool needsRun(const QString& path) const;
  bool hasLesson() const;

  /// By extension. A .pdf holds the slides if a lesson is in view, and else the view.
  Result<void> write(const QString& path, const Tick& tick = {});
  Result<void> writeView(const QString& path);
  Result<void> writeSlides(const QString& path, const Tick& tick);
  Result<void> writeOperand(const QString& path, Role role, const Tick& tick);

  Result<void> copyView();
  /// As Markdown, without the pictures.
  Result<void> copyReport();

 private:
  Result<void> checkProblem() const;
  /// The page is valid during the call.
  Result<void> withPage(int tab, const std::function<Result<void>(const Page&)>& use);
  Result<void> writeAnimation(const QString& path, const Tick& tick);
  Result<void> writeReport(const QString& path, const Tick& tick);
  Result<void> writeTable(const QString& path);
  Result<void> writeTensors(const QString& path, const Tick& tick);

  Document& document_;
  WorkFile& work_;
  Tabs& tabs_;
  AddTabs addTabs_;
};

}  // namespace matlens
