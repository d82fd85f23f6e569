#include "ui/shapes/frameworks_view.h"

#include "engine/core/number_text.h"
#include "engine/plan/dialect.h"
#include "engine/report/table.h"
#include "ui/scenes/frameworks_scene.h"
#include "ui/scenes/steps_scene.h"

namespace matlens {
namespace {

constexpr int detailsWidth = 340;

const DialectAnswer& selectedIn(const SceneView& table) {
  return dynamic_cast<const FrameworksScene&>(*table.scene()).selected();
}

}  // namespace

FrameworksView::FrameworksView(Document& document)
    : TabView(document), use_(makeButton("useDialect", {}, [this] { useSelected(); })) {
  auto* column = new QWidget;
  makeColumn(column, {14, 12, 18, 10}, 12, {details_, use_, spareRoom})
      ->setAlignment(use_, Qt::AlignLeft);
  QScrollArea* scroll = named({}, makeVerticalScroll(column, detailsWidth), tr("Rules"));
  makeRow(this, {}, 0, {{makeColumn(nullptr, {20, 12, 6, 10}, 0, {{table_, 1}}), 1}, scroll});
  connect(&document, &Document::problemChanged, this, &FrameworksView::invalidate);
}

void FrameworksView::useSelected() {
  ProblemText text = document().text();
  picked_ = selectedIn(*table_).dialect;
  text.dialect = nameOf(*picked_);
  table_->setFocus();
  document().edit(text, use_->text());
}

void FrameworksView::rebuild() {
  setEnabled(!document().inputError());
  const SharedSnapshot& snapshot = document().snapshot();
  use_->setVisible(snapshot != nullptr);
  if (!snapshot) return;
  const Dialect own = snapshot->problem.dialect;
  std::vector<DialectAnswer> answers = compareDialects(snapshot->problem);
  // One that gives another Out says more than one that refuses.
  const auto surprise = std::ranges::find_if(
      answers, [](const DialectAnswer& answer) { return answer.shape && !answer.agrees; });
  const Dialect selected = picked_.value_or(
      own == Dialect::Numpy && surprise != answers.end() ? surprise->dialect : own);
  table_->emplace<FrameworksScene>(std::move(answers), own, selected, [this](Dialect dialect) {
    picked_ = dialect;
    showDetails();
  });
  showDetails();
}

void FrameworksView::showDetails() {
  const DialectAnswer& answer = selectedIn(*table_);
  std::vector<Step> notes = answer.details;
  if (!answer.reason.empty())
    notes.insert(
        notes.begin(),
        {answer.shape ? formatSizes(*answer.shape) : tr("Refused").toStdString(), answer.reason});
  details_->emplace<StepsScene>(qt(nameOf(answer.dialect)), std::move(notes),
                                StepsScene::Style::Plain);
  use_->setText(tr("Use the rules of %1").arg(qt(nameOf(answer.dialect))));
  use_->setEnabled(answer.dialect != document().snapshot()->problem.dialect);
}

bool FrameworksView::demonstrate(const QString& topic) {
  if (topic.isEmpty()) return true;
  const Result<Dialect> dialect = parseChoice<Dialect>(topic.toStdString(), dialectNames);
  if (!dialect) return false;
  picked_ = *dialect;
  rebuild();
  return true;
}

Picture FrameworksView::picture(double width) {
  if (table_->scene() == nullptr) return {};
  Picture picture;
  picture.stack(table_->scene(), {0, 0}, width - detailsWidth - 24);
  picture.stack(details_->scene(), {width - detailsWidth, 0}, detailsWidth);
  return picture;
}

std::string FrameworksView::csv() const {
  if (!document().snapshot()) return {};
  std::string text = "dialect,shape,agrees,reason\n";
  for (const auto& [dialect, shape, agrees, reason, details] :
       compareDialects(document().snapshot()->problem)) {
    text += fmt::format("{},{},{},{}\n", nameOf(dialect), csvText(shape ? formatSizes(*shape) : ""),
                        agrees, csvText(reason));
  }
  return text;
}

}  // namespace matlens
