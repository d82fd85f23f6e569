#include "ui/document/work_file.h"

#include <QFileInfo>

#include "engine/platform/atomic_file.h"

namespace matlens {

WorkFile::WorkFile(Document& document) : document_(document) {
  const auto modify = [this] {
    if (!modified_) setState(path_, true);
  };
  connect(&document, &Document::problemChanged, this,
          [this, modify, text = document.text()]() mutable {
            if (std::exchange(text, document_.text()) != document_.text()) modify();
          });
  connect(&document, &Document::resultsChanged, this, modify);
  connect(this, &WorkFile::pinsChanged, this, modify);
}

void WorkFile::setState(const QString& path, bool modified) {
  path_ = path;
  modified_ = modified;
  if (!modified) pinsSaved_ = true;
  emit stateChanged();
}

SavedWork WorkFile::contents() const {
  const SharedResults results = document_.results();
  return {withAbsolutePaths(document_.text()),
          results ? std::optional(results->report) : std::nullopt, pinned_};
}

Result<QString> WorkFile::open(const QString& path) {
  MATLENS_TRY(const SavedWork work, loadWork(path.toStdString()));
  QString note = document_.open(work);
  // Pins that no file holds stay, so that opening a file loses none.
  const std::vector<Report> unsaved = pinsSaved_ ? std::vector<Report>() : pinned_;
  pinned_ = work.pinned;
  emit pinsChanged();
  // Save must not overwrite another program's JSON, nor the names of files that are missing here.
  const bool ours = path.endsWith(".matlens", Qt::CaseInsensitive) && note.isEmpty();
  setState(ours ? QFileInfo(path).absoluteFilePath() : QString(), false);
  for (const Report& report : unsaved) pin(report);
  return note;
}

Result<void> WorkFile::save(const QString& path) {
  MATLENS_CHECK(writeFile(path.toStdString(), serialize(contents())));
  setState(QFileInfo(path).absoluteFilePath(), false);
  return {};
}

bool WorkFile::isPinned(const Report& report) const {
  const auto samples = [](const Run& run) { return run.timing.samples; };
  return std::ranges::any_of(pinned_, [&](const Report& other) {
    return other.command == report.command &&
           std::ranges::equal(other.runs, report.runs, {}, samples, samples);
  });
}

void WorkFile::pin(const Report& report) {
  if (isPinned(report)) return;
  pinned_.push_back(report);
  pinned_.back().text = withAbsolutePaths(report.text);
  pinsSaved_ = false;
  emit pinsChanged();
}

void WorkFile::unpin(size_t index) {
  pinned_.erase(pinned_.begin() + static_cast<Index>(index));
  emit pinsChanged();
}

QString WorkFile::recall(size_t index) {
  return document_.open({pinned_[index].text, pinned_[index], {}});
}

}  // namespace matlens
