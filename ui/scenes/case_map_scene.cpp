#include "ui/scenes/case_map_scene.h"

#include "ui/scenes/draw.h"
#include "ui/scenes/grid.h"

namespace matlens {
namespace {

constexpr double labelWidth = 92, countWidth = 58, footerHeight = 24;
constexpr double side = 10, pitch = 12, rowGap = 4;

Index columnsFor(double width) {
  return std::max<Index>(static_cast<Index>((width - labelWidth - countWidth) / pitch), 1);
}

double rowHeight(Index cases, double width) {
  return static_cast<double>(ceilDiv(cases, columnsFor(width))) * pitch + rowGap;
}

/// Each grade has a mark as well as a colour. Without a grade, the case was skipped.
void drawSquare(QPainter& painter, const QRectF& box, std::optional<Grade> grade) {
  if (!grade) return drawOutline(painter, box.adjusted(1, 1, -1, -1), QPen(theme().muted, 1));
  const QColor colour = theme().grade(*grade);
  painter.fillRect(box, grade == Grade::Pass ? blend(theme().page, colour, 0.35) : colour);
  const QRectF mark = box.adjusted(2.5, 2.5, -2.5, -2.5);
  painter.setPen(QPen(theme().page, 1.3));
  if (grade == Grade::Imprecise) {
    painter.drawLine(QLineF(mark.left(), mark.center().y(), mark.right(), mark.center().y()));
  } else if (grade == Grade::Fail) {
    painter.drawLine(mark.topLeft(), mark.bottomRight());
    painter.drawLine(mark.topRight(), mark.bottomLeft());
  }
}

}  // namespace

CaseMapScene::CaseMapScene(const std::vector<Case>& cases, const std::vector<Outcome>& outcomes,
                           std::function<void(size_t)> selected)
    : cases_(cases), outcomes_(outcomes), selected_(std::move(selected)), boxes_(cases.size()) {
  for (size_t index = 0; index < cases.size(); ++index) {
    const auto row = std::ranges::find(rows_, cases[index].kind, &Row::kind);
    (row == rows_.end() ? rows_.emplace_back(Row{cases[index].kind}) : *row).cases.push_back(index);
  }
}

const Outcome* CaseMapScene::outcomeOf(size_t index) const {
  return index < outcomes_.size() ? &outcomes_[index] : nullptr;
}

double CaseMapScene::heightFor(double width) const {
  double height = footerHeight + rowGap;
  for (const Row& row : rows_) height += rowHeight(std::ssize(row.cases), width);
  return height;
}

void CaseMapScene::paint(QPainter& painter, const QRectF& bounds) {
  const Index columns = columnsFor(bounds.width());
  double top = bounds.top() + rowGap;
  for (const auto& [kind, members] : rows_) {
    Index failed = 0;
    for (Index i = 0; i < std::ssize(members); ++i) {
      const auto [line, column] = std::div(i, columns);
      const QRectF box(bounds.left() + labelWidth + static_cast<double>(column) * pitch,
                       top + static_cast<double>(line) * pitch, side, side);
      boxes_[members[i]] = box;
      const Outcome* outcome = outcomeOf(members[i]);
      outcome != nullptr ? drawSquare(painter, box, outcome->grade)
                         : painter.fillRect(box, theme().chip);
      failed += outcome != nullptr && outcome->failed() ? 1 : 0;
    }
    const QRectF text(bounds.left(), top - 3, bounds.width(), side + 6);
    drawLine(painter, text, qt(kind), textFont(12), failed > 0 ? theme().text : theme().muted);
    if (failed > 0) {
      drawLine(painter, text, tr("%1 failed").arg(failed), textFont(11), theme().bad,
               Qt::AlignRight);
    }
    top += rowHeight(std::ssize(members), bounds.width());
  }
  for (const auto& [index, colour] :
       {std::pair(hovered_, theme().muted), std::pair(selection_, theme().text)}) {
    if (index) drawOutline(painter, boxes_[*index].adjusted(-1, -1, 1, 1), QPen(colour, 2));
  }
  paintFooter(painter, {bounds.left(), top, bounds.width(), footerHeight});
}

void CaseMapScene::paintFooter(QPainter& painter, const QRectF& box) const {
  QRectF rest = box.adjusted(labelWidth, 0, 0, 0);
  if (hovered_) return drawLine(painter, rest, describe(*hovered_), textFont(12), theme().text);
  for (const auto grade :
       std::array<std::optional<Grade>, 4>{Grade::Pass, Grade::Imprecise, Grade::Fail}) {
    const QString name = grade ? qt(nameOf(*grade)) : tr("skipped");
    drawSquare(painter, {rest.left(), rest.center().y() - side / 2, side, side}, grade);
    drawLine(painter, rest.adjusted(side + 5, 0, 0, 0), name, textFont(12), theme().muted);
    rest.setLeft(rest.left() + std::ceil(textWidth(textFont(12), name)) + 30);
  }
}

QString CaseMapScene::describe(size_t index) const {
  const Outcome* outcome = outcomeOf(index);
  const QString status = outcome == nullptr  ? tr("not run")
                         : !outcome->grade   ? tr("skipped")
                         : outcome->failed() ? qt(outcome->id())
                                             : qt(nameOf(Grade::Pass));
  return qt(cases_[index].describe()) + ": " + status;
}

QString CaseMapScene::description() const {
  return selection_ ? describe(*selection_)
                    : tr("%1 cases. The arrow keys choose one, and F the next that failed.")
                          .arg(cases_.size());
}

std::optional<size_t> CaseMapScene::caseAt(QPointF point) const {
  const auto box = std::ranges::find_if(
      boxes_, [&](const QRectF& own) { return own.adjusted(-1, -1, 1, 1).contains(point); });
  return box == boxes_.end() ? std::nullopt : std::optional<size_t>(box - boxes_.begin());
}

bool CaseMapScene::hover(std::optional<QPointF> point) {
  const std::optional<size_t> index = point ? caseAt(*point) : std::nullopt;
  return std::exchange(hovered_, index) != index;
}

bool CaseMapScene::select(std::optional<size_t> index) {
  if (!index || outcomeOf(*index) == nullptr) return false;
  selection_ = index;
  selected_(*index);
  return true;
}

bool CaseMapScene::click(QPointF point) { return select(caseAt(point)); }

bool CaseMapScene::press(int key) {
  if (key == Qt::Key_F) {
    for (size_t step = 0; step < outcomes_.size(); ++step) {
      const size_t index = ((selection_ ? *selection_ + 1 : 0) + step) % outcomes_.size();
      if (outcomes_[index].failed()) return select(index);
    }
  }
  const QPoint move = arrowStep(key);
  if (move.isNull()) return false;
  if (!selection_) return select(0);
  const auto row = std::ranges::find(rows_, cases_[*selection_].kind, &Row::kind);
  const Index position = std::ranges::find(row->cases, *selection_) - row->cases.begin();
  const Row& next =
      rows_[std::clamp<Index>(row - rows_.begin() + move.y(), 0, std::ssize(rows_) - 1)];
  select(next.cases[std::clamp<Index>(position + move.x(), 0, std::ssize(next.cases) - 1)]);
  return true;
}

}  // namespace matlens
