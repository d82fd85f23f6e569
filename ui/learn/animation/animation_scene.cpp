#include "ui/learn/animation/animation_scene.h"

#include <cmath>
#include <map>

#include "ui/learn/animation/sum_strip.h"
#include "ui/learn/animation/tile_painter.h"
#include "ui/scenes/draw.h"

namespace matlens::learn {
namespace {

constexpr double faded = 0.28;

QPen markingPen() { return {theme().text, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin}; }

bool isSeen(const std::optional<Pose>& pose) { return pose && pose->opacity > 0; }

}  // namespace

AnimationScene::AnimationScene(SharedSnapshot snapshot, std::function<void(const Spot&)> edit)
    : tileSet_(std::move(snapshot)), storyboard_(tileSet_), edit_(std::move(edit)) {}

void AnimationScene::setTime(double time) {
  if (std::exchange(time_, time) != time) hovered_.reset();
  moment_ = storyboard_.at(time);
}

const Keyframe& AnimationScene::keyframe(Formation formation) {
  std::optional<Keyframe>& known = keyframes_[static_cast<size_t>(formation)];
  if (!known) known = layOut(tileSet_, formation, bounds_);
  return *known;
}

AnimationScene::Poses AnimationScene::poses() {
  if (moment_.progress == 1 || moment_.from == moment_.to) return keyframe(moment_.to).poses;
  Poses poses;
  std::ranges::transform(
      keyframe(moment_.from).poses, keyframe(moment_.to).poses, std::back_inserter(poses),
      [&](const auto& from, const auto& to) { return between(from, to, eased(moment_.progress)); });
  return poses;
}

AnimationScene::Work AnimationScene::work() const {
  const int first = tileSet_.tileOf(Matrix::Out, 0, 0);
  if (moment_.phase > AnimationPhase::Multiply) return {everyCell};
  if (moment_.phase < AnimationPhase::Sum || moment_.from != moment_.to) return {};
  if (moment_.phase == AnimationPhase::Sum)
    return {moment_.progress == 1 ? 1 : 0, Spot{first}, moment_.progress};

  // The first few go slowly enough to follow.
  const MatrixTile& out = tileSet_.tiles()[first];
  const int cells = out.height() * out.width();
  const double share = cells > 10 ? std::pow(moment_.progress, 2.2) : moment_.progress;
  int index = std::min(1 + static_cast<int>(share * (cells - 1)), cells - 1);
  const int filled = index + 1;
  while (!out.shows(index / out.width(), index % out.width())) --index;
  return {filled, Spot{first, index / out.width(), index % out.width()}};
}

std::optional<Spot> AnimationScene::chosenSum() const {
  if (moment_.to != Formation::Lanes && moment_.to != Formation::Result) return std::nullopt;
  if (hovered_ && tileSet_.tiles()[hovered_->tile].matrix == Matrix::Out) return hovered_;
  return pointer_.cell && moment_.progress == 1 ? tileSet_.spotOf(*pointer_.cell) : std::nullopt;
}

bool AnimationScene::isPointedAt(const MatrixTile& tile) const {
  return pointer_.matrix.value_or(tile.matrix) == tile.matrix &&
         pointer_.head.value_or(tileSet_.heads()[tile.head]) == tileSet_.heads()[tile.head] &&
         pointer_.item.value_or(tileSet_.items()[tile.item]) == tileSet_.items()[tile.item];
}

void AnimationScene::paint(QPainter& painter, const QRectF& bounds) {
  if (std::exchange(bounds_, bounds) != bounds) keyframes_ = {};
  const Poses now = poses();
  const Work done = work();
  painter.save();
  paintLabels(painter);
  // What a lesson points at stands out as the motion ends.
  const double others = std::lerp(1.0, faded, eased(1 - (chapter().rest - time_) / 0.5));
  // Backwards, so that repeats slide out from under the tile that they repeat.
  for (auto index = static_cast<int>(now.size()) - 1; index >= 0; --index) {
    if (!isSeen(now[index])) continue;
    const MatrixTile& tile = tileSet_.tiles()[index];
    painter.setOpacity(now[index]->opacity * (isPointedAt(tile) ? 1 : others));
    paintTile(painter, tileSet_, index, *now[index],
              tile.matrix == Matrix::Out ? done.filled : everyCell);
  }
  painter.setOpacity(1);

  const QRectF strip(bounds.left(), bounds.bottom() - stripHeight + 8, bounds.width(),
                     stripHeight - 8);
  if (const auto chosen = chosenSum()) {
    paintMeeting(painter, now, *chosen);
    SumStrip(tileSet_, *chosen).paint(painter, strip, now, 1);
  } else if (done.cell) {
    // The first sum is shown alone, and the others in all products at once.
    const int end =
        moment_.phase == AnimationPhase::Sum ? done.cell->tile + 1 : static_cast<int>(now.size());
    for (int tile = done.cell->tile; tile < end; ++tile) {
      if (now[tile]) paintMeeting(painter, now, {tile, done.cell->row, done.cell->column});
    }
    SumStrip(tileSet_, *done.cell).paint(painter, strip, now, done.spelled);
  }
  if (hovered_ && tileSet_.tiles()[hovered_->tile].matrix != Matrix::Out)
    paintUses(painter, now, *hovered_);
  painter.restore();
}

void AnimationScene::paintLabels(QPainter& painter) {
  const double progress = moment_.from == moment_.to ? 1 : moment_.progress;
  const bool leaving = progress < 0.5;
  painter.setOpacity(eased(leaving ? 1 - 4 * progress : 4 * progress - 3));
  if (painter.opacity() == 0) return;
  for (const Label& label : keyframe(leaving ? moment_.from : moment_.to).labels)
    paintLabel(painter, label);
}

void AnimationScene::paintMeeting(QPainter& painter, const Poses& poses, const Spot& out) const {
  const int a = tileSet_.partner(out.tile, Matrix::A);
  const int b = tileSet_.partner(out.tile, Matrix::B);
  const QRectF cell = poses[out.tile]->rectOf(out.row, out.column);
  drawOutline(painter, cell, markingPen());
  if (!poses[a] || !poses[b]) return;
  const int terms = tileSet_.tiles()[a].width();
  const QRectF row = poses[a]->rectOf(out.row, 0, 1, terms);
  const QRectF column = poses[b]->rectOf(0, out.column, terms, 1);
  drawOutline(painter, row, markingPen());
  drawOutline(painter, column, markingPen());
  if (moment_.to != Formation::Lanes) return;
  QColor beam = theme().text;
  beam.setAlphaF(0.09F);
  painter.fillRect(QRectF(row.topRight(), cell.bottomLeft()), beam);
  painter.fillRect(QRectF(column.bottomLeft(), cell.topRight()), beam);
}

/// Marks every place where the same element is read.
void AnimationScene::paintUses(QPainter& painter, const Poses& poses, const Spot& operand) const {
  for (int tile = 0; tile < std::ssize(poses); ++tile) {
    if (isSeen(poses[tile]) &&
        tileSet_.tiles()[tile].matrix == tileSet_.tiles()[operand.tile].matrix &&
        tileSet_.elementOf({tile, operand.row, operand.column}) == tileSet_.elementOf(operand)) {
      drawOutline(painter, poses[tile]->rectOf(operand.row, operand.column),
                  QPen(theme().accent, 2.5));
    }
  }
}

QString AnimationScene::description() const {
  const std::optional<Spot> sum = chosenSum() ? chosenSum() : work().cell;
  return sum ? SumStrip(tileSet_, *sum).text() + "." : QString();
}

QRectF AnimationScene::rectOf(const Spot& spot) {
  const std::optional<Pose> pose = poses()[spot.tile];
  return isSeen(pose) ? pose->rectOf(spot.row, spot.column) : QRectF();
}

std::vector<Spot> AnimationScene::operandSpots() {
  const Poses now = poses();
  std::map<std::pair<Matrix, Index>, Spot> spots;
  for (int index = 0; index < tileSet_.tileOf(Matrix::Out, 0, 0); ++index) {
    const MatrixTile& tile = tileSet_.tiles()[index];
    for (int cell = 0; isSeen(now[index]) && cell < tile.texts.size(); ++cell) {
      const Spot spot{index, cell / tile.width(), cell % tile.width()};
      if (tile.shows(spot.row, spot.column))
        spots.emplace(std::pair(tile.matrix, tileSet_.elementOf(spot)), spot);
    }
  }
  std::vector<Spot> ordered;
  for (const auto& [element, spot] : spots) ordered.push_back(spot);
  return ordered;
}

std::optional<Spot> AnimationScene::spotAt(QPointF point) {
  if (moment_.from != moment_.to && moment_.progress < 1) return std::nullopt;
  const Poses now = poses();
  for (int index = 0; index < std::ssize(now); ++index) {
    if (!isSeen(now[index])) continue;
    const Pose& pose = *now[index];
    const MatrixTile& tile = tileSet_.tiles()[index];
    const auto along = [&](QPointF step) {
      return static_cast<int>(std::floor(QPointF::dotProduct(point - pose.origin, step) /
                                         QPointF::dotProduct(step, step)));
    };
    const Spot spot{index, along(pose.down), along(pose.across)};
    if (Region{0, 0, tile.height(), tile.width()}.contains(spot.row, spot.column) &&
        tile.shows(spot.row, spot.column))
      return spot;
  }
  return std::nullopt;
}

bool AnimationScene::hover(std::optional<QPointF> point) {
  const std::optional<Spot> spot = point ? spotAt(*point) : std::nullopt;
  return std::exchange(hovered_, spot) != spot;
}

bool AnimationScene::click(QPointF point) {
  const std::optional<Spot> spot = spotAt(point);
  if (spot && edit_ && tileSet_.tiles()[spot->tile].matrix != Matrix::Out) edit_(*spot);
  return false;
}

}  // namespace matlens::learn
