#include "ui/learn/cell_editor.h"

#include <QKeyEvent>
#include <QToolTip>

#include "engine/core/number_text.h"
#include "engine/io/nested_list.h"
#include "engine/plan/parse_problem.h"
#include "engine/problem/operands.h"
#include "ui/document/document.h"
#include "ui/learn/slide_scene.h"
#include "ui/scenes/draw.h"
#include "ui/widgets/scene_view.h"
#include "ui/widgets/widgets.h"

namespace matlens::learn {
namespace {

constexpr Index mostElements = 512;  // An edit writes all of them into a one-line field.

Role roleOf(Matrix matrix) { return matrix == Matrix::A ? Role::A : Role::B; }

/// The whole operand as a list, with one element changed.
std::string listWith(const Problem& problem, Role role, Index element, Value value) {
  const Shape& shape = problem.operand(role).shape;
  const LazyOperand values(problem, role);
  const std::string list = toNestedList(
      shape, problem.dtype, [&](Index i) { return i == element ? value : values.at(i); });
  return shape.size() == 1 ? "array(" + list + ")" : list;  // Bare, it would be read as a shape.
}

/// The same problem but for one element, or why there is none.
Result<ProblemText> withElement(ProblemText text, const Problem& problem, Role role, Index element,
                                std::string_view typed) {
  MATLENS_TRY(const Value value, parseValue(typed));
  if (value.imag() != 0 && !isComplex(problem.dtype))
    return fail(ErrorCode::BadArgument, "A complex value needs the type c64 or c128.");
  (role == Role::A ? text.a : text.b) =
      listWith(problem, role, element, roundTo(problem.dtype, value));
  // The old text may have given the type, and the sizes of names that others use.
  const auto isSame = [&](const Problem& edited) {
    return edited.a.shape == problem.a.shape && edited.b.shape == problem.b.shape &&
           edited.heads == problem.heads;
  };
  if (!parseProblem(text).map(isSame).value_or(false)) {
    text.dimensions.clear();
    for (const NamedSize& named : problem.names)
      text.dimensions +=
          fmt::format("{}{}={}", text.dimensions.empty() ? "" : ", ", named.name, named.size);
  }
  MATLENS_TRY(const Problem edited, parseProblem(text));
  if (edited.dtype != problem.dtype) text.dtype = traits(problem.dtype).name;
  return text;
}

}  // namespace

bool isEditable(const Problem& problem, Matrix matrix) {
  return matrix != Matrix::Out &&
         elementCount(problem.operand(roleOf(matrix)).shape) <= mostElements;
}

CellEditor::CellEditor(Document& document, Playback& playback, SceneView& stage)
    : QLineEdit(&stage), document_(document), playback_(playback), stage_(stage) {
  setObjectName("cellEditor");
  setAlignment(Qt::AlignCenter);
  hide();
  connect(&playback, &Playback::cellClicked, this, &CellEditor::open);
  connect(&playback, &Playback::changed, this, &CellEditor::dismiss);
}

std::vector<Spot> CellEditor::spots() const {
  AnimationScene* animation = playback_.animation();
  if (animation == nullptr) return {};
  std::vector<Spot> all = animation->operandSpots();
  const TileSet& tileSet = animation->tileSet();
  std::erase_if(all, [&](const Spot& spot) {
    return !isEditable(tileSet.problem(), tileSet.tiles()[spot.tile].matrix);
  });
  return all;
}

void CellEditor::openFirst() {
  if (const std::vector<Spot> all = spots(); !all.empty()) open(all.front());
}

void CellEditor::open(const Spot& spot) {
  AnimationScene& animation = *playback_.animation();
  const TileSet& tileSet = animation.tileSet();
  const Matrix matrix = tileSet.tiles()[spot.tile].matrix;
  if (!isEditable(tileSet.problem(), matrix)) {
    return QToolTip::showText(
        QCursor::pos(), tr("Only operands of up to %1 elements can be edited.").arg(mostElements),
        &stage_);
  }
  playback_.pause();
  stage_.repaint();  // The cell's place is that of the last paint.
  const QRectF cell = dynamic_cast<SlideScene&>(*stage_.scene()).mapped(animation.rectOf(spot));
  QRectF box({}, cell.size().expandedTo({72, 30}));
  box.moveCenter(cell.center());
  setGeometry(box.toRect());
  setFont(textFont(std::max(13, qRound(box.height() * 0.4))));
  setAccessibleName(tileSet.nameOf(spot));
  setText(qt(exactText(LazyOperand(tileSet.problem(), roleOf(matrix)).at(tileSet.elementOf(spot)),
                       tileSet.problem().dtype)));
  setStyleProperty(*this, "invalid", false);
  selectAll();
  show();
  setFocus();
  spot_ = spot;
}

bool CellEditor::commit() {
  if (!spot_ || !isModified()) return true;
  const TileSet& tileSet = playback_.animation()->tileSet();
  const Result<ProblemText> edited =
      withElement(document_.text(), tileSet.problem(), roleOf(tileSet.tiles()[spot_->tile].matrix),
                  tileSet.elementOf(*spot_), text().toStdString());
  if (!edited) {
    setStyleProperty(*this, "invalid", true);
    QToolTip::showText(mapToGlobal(rect().bottomLeft()),
                       "<p>" + qt(edited.error().message).toHtmlEscaped() + "</p>", this);
    return false;
  }
  dismiss();
  document_.edit(*edited, tr("Change %1").arg(accessibleName()));
  return true;
}

void CellEditor::advance(int direction) {
  const std::optional<Spot> from = spot_;
  if (!commit()) return;
  const std::vector<Spot> all = spots();
  if (all.empty()) return;
  open(all[(std::ranges::find(all, from) - all.begin() + direction + std::ssize(all)) %
           std::ssize(all)]);
}

void CellEditor::dismiss() {
  if (!std::exchange(spot_, std::nullopt)) return;
  if (hasFocus()) stage_.setFocus(Qt::MouseFocusReason);
  hide();
}

bool CellEditor::event(QEvent* event) {
  if (event->type() == QEvent::FocusOut &&
      dynamic_cast<QFocusEvent&>(*event).reason() == Qt::MouseFocusReason) {
    commit();
    dismiss();
  }
  if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
    return QLineEdit::event(event);
  const int key = dynamic_cast<QKeyEvent&>(*event).key();
  if (event->type() == QEvent::ShortcutOverride) {
    event->setAccepted(key == Qt::Key_Escape);
    return key == Qt::Key_Escape || QLineEdit::event(event);
  }
  if (key == Qt::Key_Tab || key == Qt::Key_Backtab) {
    advance(key == Qt::Key_Tab ? 1 : -1);
  } else if (key == Qt::Key_Escape || key == Qt::Key_Return || key == Qt::Key_Enter) {
    if (key == Qt::Key_Escape || commit()) dismiss();
  } else {
    QLineEdit::event(event);
  }
  event->accept();  // No key that is typed here turns the slide.
  return true;
}

}  // namespace matlens::learn
