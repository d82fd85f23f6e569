#include "ui/learn/animation/fault_scene.h"

#include <cmath>

#include "ui/learn/animation/tile_painter.h"
#include "ui/scenes/draw.h"

namespace matlens::learn {
namespace {

constexpr double headerHeight = 28;
constexpr double sumHeight = 46;
constexpr qsizetype mostTerms = 8;  // More would not fit the two lines below a side.

}  // namespace

std::vector<Fault> commonFaults(const Snapshot& snapshot) {
  if (!TileSet::canShow(snapshot)) return {};
  std::vector<Fault> faults = faultsOf(operationOf(snapshot.problem));
  std::erase_if(faults, [](const Fault& fault) { return !fault.common; });
  return faults;
}

size_t findFault(std::span<const Fault> faults, const QString& words) {
  const auto found = std::ranges::find_if(faults, [&](const Fault& fault) {
    return qt(nameOf(fault.cause)) == words || qt(fault.title).contains(words, Qt::CaseInsensitive);
  });
  return found - faults.begin();
}

FaultScene::FaultScene(const SharedSnapshot& snapshot, Fault fault)
    : product_(lazyProduct(snapshot->problem)),
      right_(makeSide(snapshot, {})),
      wrong_(makeSide(snapshot, std::move(fault))) {
  const TileSet& tileSet = right_.tileSet;
  for (int index = tileSet.tileOf(Matrix::Out, 0, 0); index < std::ssize(tileSet.tiles());
       ++index) {
    const MatrixTile& tile = tileSet.tiles()[index];
    for (int cell = 0; cell < tile.texts.size(); ++cell) {
      if (tile.texts[cell].isEmpty()) continue;
      drawn_.push_back({index, cell / tile.width(), cell % tile.width()});
      if (tile.values[cell] != wrong_.tileSet.tiles()[index].values[cell])
        differing_.push_back(drawn_.back());
    }
  }
  if (!drawn_.empty()) chosen_ = differing_.empty() ? drawn_.front() : differing_.front();
}

FaultScene::Side FaultScene::makeSide(const SharedSnapshot& snapshot, Fault fault) const {
  TileSet tileSet(snapshot, [&](Index element) {
    const std::optional<Expected> expected = product_.at(fault, element);
    return expected ? roundTo(snapshot->problem.dtype, expected->value) : Value(NAN);
  });
  return {std::move(fault), std::move(tileSet), {}};
}

QString FaultScene::tally() const {
  if (drawn_.empty()) return tr("These sums are too long to work out here.");
  const bool whole = std::ssize(drawn_) == elementCount(right_.tileSet.plan().shape);
  if (differing_.empty())
    return whole ? tr("This data hides it: every cell is still right.")
                 : tr("None of the cells drawn shows it.");
  return (whole ? tr("The shape is the same, and %1 of the %2 cells are wrong.")
                : tr("The shape is the same, and %1 of the %2 cells drawn are wrong."))
      .arg(differing_.size())
      .arg(drawn_.size());
}

QString FaultScene::spell(const Side& side, const Spot& spot) const {
  const auto factor = [](Value value) {
    const QString text = shortText(value, sizeOf(value));
    return value.real() < 0 || value.imag() != 0 ? "(" + text + ")" : text;
  };
  QStringList terms;
  Index count = 0;
  product_.forEachTerm(side.fault, side.tileSet.elementOf(spot), [&](Value a, Value b) {
    if (++count <= mostTerms) terms.append(factor(a) + "·" + factor(b));
  });
  if (count > mostTerms) terms = terms.first(3) << tr("%L1 more").arg(count - 3);
  const Problem& problem = side.tileSet.problem();
  const bool plain = problem.alpha == 1.0 && !problem.addend;
  return (plain ? tr("%1 = %2 = %3") : tr("%1 = %3, from %2"))
      .arg(side.tileSet.nameOf(spot), terms.join(" + "),
           side.tileSet.tiles()[spot.tile].text(spot.row, spot.column));
}

void FaultScene::paint(QPainter& painter, const QRectF& bounds) {
  const QRectF left(bounds.topLeft(), QSizeF(bounds.width() / 2 - 10, bounds.height()));
  paintSide(painter, right_, left, true);
  paintSide(painter, wrong_, left.translated(bounds.width() / 2 + 10, 0), false);
}

void FaultScene::paintSide(QPainter& painter, Side& side, const QRectF& box, bool isRight) {
  const Theme& t = theme();
  const QColor colour = isRight ? t.good : t.bad;
  const QRectF header(box.topLeft(), QSizeF(box.width(), headerHeight));
  drawRounded(painter, header, t.tint(colour));
  drawLine(painter, header.adjusted(10, 0, -10, 0),
           isRight ? tr("✓ Right") : "✗ " + qt(side.fault.title), textFont(15, QFont::DemiBold),
           colour);

  side.keyframe = layOut(side.tileSet, Formation::Output,
                         box.adjusted(2, headerHeight + 6, -2, -sumHeight - 8));
  const auto& poses = side.keyframe.poses;
  for (const Label& label : side.keyframe.labels) paintLabel(painter, label);
  for (int tile = 0; tile < std::ssize(poses); ++tile) {
    if (poses[tile]) paintTile(painter, side.tileSet, tile, *poses[tile]);
  }
  const auto rectOf = [&](const Spot& spot) {
    return poses[spot.tile]->rectOf(spot.row, spot.column);
  };
  for (const Spot& spot : isRight ? std::vector<Spot>() : differing_) {
    // A corner as well as an outline, so that colour is not the only sign.
    const QRectF cell = rectOf(spot).adjusted(1.5, 1.5, -1.5, -1.5);
    drawOutline(painter, cell, QPen(t.bad, 1.2));
    painter.setBrush(t.bad);
    painter.drawPolygon(QPolygonF({cell.topRight(), cell.topRight() - QPointF(cell.width() / 5, 0),
                                   cell.topRight() + QPointF(0, cell.width() / 5)}));
  }
  if (!chosen_) return;
  drawOutline(painter, rectOf(*chosen_), QPen(t.text, 2.2));
  const QString sum = spell(side, *chosen_);
  const QFont font = textFont(wrappedHeight(textFont(15), sum, box.width()) > sumHeight ? 12 : 15);
  drawWrapped(painter, box.adjusted(0, box.height() - sumHeight + 4, 0, 0), sum, font, t.text);
}

QString FaultScene::description() const {
  return !chosen_ ? tally()
                  : tr("%1 Right: %2. Wrong: %3.")
                        .arg(tally(), spell(right_, *chosen_), spell(wrong_, *chosen_));
}

bool FaultScene::hover(std::optional<QPointF> point) {
  for (const Side* side : {&right_, &wrong_}) {
    if (!point || side->keyframe.poses.empty()) break;
    for (const Spot& spot : drawn_) {
      if (side->keyframe.poses[spot.tile]->rectOf(spot.row, spot.column).contains(*point))
        return std::exchange(chosen_, spot) != spot;
    }
  }
  return false;
}

}  // namespace matlens::learn
