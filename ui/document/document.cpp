#include "ui/document/document.h"

#include <QElapsedTimer>

#include "engine/io/open.h"
#include "engine/plan/parse_problem.h"
#include "ui/base/strings.h"

namespace matlens {

class Document::Edit : public QUndoCommand {
 public:
  Edit(Document& document, ProblemText after, const QString& description, QString field)
      : QUndoCommand(description),
        document_(document),
        before_(document.text_),
        after_(std::move(after)),
        field_(std::move(field)) {
    sinceLastKey_.start();
  }

  void undo() override { document_.assign(before_); }
  void redo() override { document_.assign(after_); }
  int id() const override { return field_.isEmpty() ? -1 : 1; }

  bool mergeWith(const QUndoCommand* other) override {
    constexpr int pauseMilliseconds = 2000;  // Longer than any pause within one shape.
    const auto& next = dynamic_cast<const Edit&>(*other);
    if (next.field_ != field_ || sinceLastKey_.restart() > pauseMilliseconds) return false;
    after_ = next.after_;
    setObsolete(after_ == before_);
    return true;
  }

 private:
  Document& document_;
  ProblemText before_, after_;
  QString field_;
  QElapsedTimer sinceLastKey_;
};

Document::Document(const ProblemText& text) { assign(text); }

void Document::edit(const ProblemText& text, const QString& description, const QString& field) {
  if (text != text_) history_.push(new Edit(*this, text, description, field));
}

void Document::assign(const ProblemText& text) {
  const SharedResults shown = snapshot_ ? results() : nullptr;
  text_ = text;
  const Result<Problem> problem = parseOpenProblem(text);
  inputError_ = problem ? std::nullopt : std::optional(problem.error());
  if (problem) snapshot_ = std::make_shared<Snapshot>(text, *problem);
  emit problemChanged();
  if (results() != shown) emit resultsChanged();
}

void Document::refresh() {
  const Result<Problem> problem = parseOpenProblem(text_);
  if (!problem || !holds(*problem)) assign(text_);
}

void Document::setResults(SharedResults results) {
  results_ = std::move(results);
  if (results_) resultsProblem_ = snapshot_->problem;
  emit resultsChanged();
}

QString Document::open(const SavedWork& work) {
  ProblemText text = work.text;
  QString note;
  if (!text.check.empty() && !openTensor(text.check)) {
    text.check.clear();
    note = tr("The file with the checked output is missing, so a new run leaves it out.");
  }
  const auto fits = [&](const Problem& problem) {
    return problem.a.shape == work.report->shapeA && problem.b.shape == work.report->shapeB &&
           problem.dtype == work.report->types.common;
  };
  if (work.report && !parseProblem(text).map(fits).value_or(false)) {
    for (const auto& [operand, shape] :
         {std::pair(&text.a, work.report->shapeA), std::pair(&text.b, work.report->shapeB),
          std::pair(&text.addend, work.report->shapeAddend)}) {
      if (namesFile(*operand)) *operand = formatShape(shape);
    }
    text.dtype = traits(work.report->types.common).name;
    note =
        tr("The operands' files are missing or have changed. The results are the saved ones; the "
           "picture and any new run use generated data of the same shapes.");
  }
  edit(text, tr("Open"));
  setResults(work.report && !inputError_
                 ? std::make_shared<Results>(Results{.report = *work.report})
                 : nullptr);
  return note;
}

}  // namespace matlens
