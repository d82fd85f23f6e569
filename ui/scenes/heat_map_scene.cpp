#include "ui/scenes/heat_map_scene.h"

#include <cmath>

#include "engine/core/text.h"
#include "engine/verify/error_pool.h"
#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr double titleHeight = 22;
constexpr double legendHeight = 30;
constexpr double readoutHeight = 26;
constexpr double gap = 20;
constexpr Index mostRings = 120;  // More would cover the map that they point into.

/// Complex values are coloured by their size.
double shade(Value value, bool complex) { return complex ? sizeOf(value) : value.real(); }

}  // namespace

Region HeatMapScene::Bins::region(Index bin) const {
  const Index i = bin / (std::ssize(columnEdges) - 1);
  const Index j = bin % (std::ssize(columnEdges) - 1);
  return {rowEdges[i], columnEdges[j], rowEdges[i + 1] - rowEdges[i],
          columnEdges[j + 1] - columnEdges[j]};
}

HeatMapScene::HeatMapScene(SharedResults results, const Plan& plan)
    : results_(std::move(results)),
      maps_(*results_->maps),
      grid_(plan.out.rows, plan.out.columns, isComplex(results_->report.types.common) ? 2.8 : 1.6) {
}

void HeatMapScene::setRun(size_t run) {
  run_ = run;
  bins_ = {};
}

void HeatMapScene::setItem(Index item) {
  item_ = item;
  bins_ = {};
}

void HeatMapScene::setSignedDifference(bool shown) {
  signedDifference_ = shown;
  bins_ = {};
}

void HeatMapScene::select(Index element, bool closeUp) {
  selected_ = {Matrix::Out, element / grid_.columns() % grid_.rows(), element % grid_.columns()};
  hovered_.reset();
  closeUp ? grid_.focusOn(selected_) : grid_.reveal({selected_.row, selected_.column, 1, 1});
}

Index HeatMapScene::elementAt(Index row, Index column) const {
  return (item_ * grid_.rows() + row) * grid_.columns() + column;
}

void HeatMapScene::refresh() {
  const Region view = grid_.visible();
  auto rowEdges = evenEdges(view.row, view.rows, static_cast<Index>(grid_.box().height() / 2));
  auto columnEdges =
      evenEdges(view.column, view.columns, static_cast<Index>(grid_.box().width() / 2));
  const QRectF first = grid_.rectOf({view.row, view.column, 1, 1});
  if (std::exchange(binsFor_, first) != first) bins_.images = {};
  if (rowEdges == bins_.rowEdges && columnEdges == bins_.columnEdges) return;

  bins_ = {std::move(rowEdges), std::move(columnEdges)};
  bins_.levels = poolErrors(maps_.levelsOf(run_) + elementAt(0, 0), grid_.columns(), bins_.rowEdges,
                            bins_.columnEdges);
  auto& [results, references, differences] = bins_.values;
  for (Index bin = 0; bin < std::ssize(bins_.levels); ++bin) {
    const Region region = bins_.region(bin);
    const Index element = elementAt(region.row, region.column);
    results.push_back(results_->outputs[run_].at(element));
    references.push_back(maps_.reference.at(element));
    differences.push_back(signedDifference_ ? results.back() - references.back()
                                            : 100 * shareOf(bins_.levels[bin]));
  }
  bins_.valueScale = largestFinite(references);
  bins_.differenceScale = largestFinite(differences);
}

QColor HeatMapScene::colourOf(Map map, Index bin) const {
  if (map == DifferenceMap && (!signedDifference_ || bins_.levels[bin] > limitLevel))
    return theme().error(bins_.levels[bin]);
  const double scale = map == DifferenceMap ? bins_.differenceScale : bins_.valueScale;
  return theme().signedValue(
      shade(bins_.values[map][bin], isComplex(results_->report.types.common)) /
      (scale > 0 ? scale : 1));
}

/// At the device's resolution, so that no viewer smooths it.
QImage HeatMapScene::render(Map map, double pixelRatio) const {
  const QRectF& box = grid_.box();
  QImage image((box.size() * pixelRatio).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
  const auto pixelsTo = [&](double end, int most) {
    return std::clamp(static_cast<int>(std::lround(end * pixelRatio)), 0, most);
  };
  const Index across = std::ssize(bins_.columnEdges) - 1;
  const Index down = std::ssize(bins_.rowEdges) - 1;
  std::vector<int> rights(across, image.width());
  for (Index j = 0; j + 1 < across; ++j)
    rights[j] = pixelsTo(grid_.rectOf(bins_.region(j)).right() - box.left(), image.width());
  std::vector<QRgb> line(image.width());
  for (int y = 0, i = 0; i < down; ++i) {
    for (int x = 0, j = 0; j < across; ++j) {
      for (const QRgb colour = colourOf(map, i * across + j).rgb(); x < rights[j]; ++x)
        line[x] = colour;
    }
    const int bottom =
        i + 1 == down
            ? image.height()
            : pixelsTo(grid_.rectOf(bins_.region(i * across)).bottom() - box.top(), image.height());
    for (; y < bottom; ++y) std::ranges::copy(line, reinterpret_cast<QRgb*>(image.scanLine(y)));
  }
  return image;
}

void HeatMapScene::paintMap(QPainter& painter, Map map) {
  const Theme& t = theme();
  const QRectF& box = grid_.box();
  const std::array titles{tr("Result"), tr("Reference"), tr("Difference")};
  const std::array details{
      grid_.isZoomed() ? grid_.visibleText() : qt(results_->report.runs[run_].title), QString(),
      signedDifference_ ? tr("from the rounded reference")
                        : tr("as a share of what rounding allows")};
  drawTitle(painter, {box.left(), box.top() - titleHeight, pitch_ - gap / 2, titleHeight - 2},
            titles[map], details[map]);
  QImage& image = bins_.images[map];
  const double pixelRatio = painter.deviceTransform().m11();
  if (image.width() != qRound(box.width() * pixelRatio) || imageTheme_ != &t)
    image = render(map, pixelRatio);
  painter.drawImage(box, image);

  const bool shares = map == DifferenceMap && !signedDifference_;
  const CellWriter writer(grid_.cellSize(), bins_.values[map], shares ? "%" : "");
  const bool rings =
      std::ranges::count_if(bins_.levels, [](ErrorLevel level) { return level > limitLevel; }) <=
          mostRings &&
      std::min(grid_.cellSize().width(), grid_.cellSize().height()) < 12;
  for (Index bin = 0; bin < std::ssize(bins_.levels); ++bin) {
    const bool wrong = bins_.levels[bin] > limitLevel;
    if (!writer.fits() && !(wrong && rings)) continue;
    const Region region = bins_.region(bin);
    if (const auto cell = grid_.wholeCell(region.row, region.column); cell && writer.fits()) {
      writer.draw(painter, *cell, bin,
                  qGray(colourOf(map, bin).rgb()) < 128 ? Qt::white : Qt::black);
    } else if (rings && wrong) {
      painter.setBrush(Qt::NoBrush);
      for (const QPen& pen : {QPen(t.page, 5), QPen(t.error(bins_.levels[bin]), 2.5)}) {
        painter.setPen(pen);
        painter.drawEllipse(grid_.rectOf(region, 1).center(), 8, 8);
      }
    }
  }
  if (map == DifferenceMap) outlineErrors(painter);
  const Cell cell = hovered_.value_or(selected_);
  if (const QRectF rect = grid_.rectOf({cell.row, cell.column, 1, 1}, 5); !rect.isEmpty())
    drawOutline(painter, rect, QPen(t.text, 1.6));
  paintLegend(painter, map);
}

void HeatMapScene::outlineErrors(QPainter& painter) const {
  const Box& box = results_->report.runs[run_].verdict.value().region;
  const Shape& shape = results_->report.shape;
  if (box.empty() || box.size() != shape.size()) return;
  // Within one item, the box's first and last elements are its corners.
  Shape first = unravel(elementAt(0, 0), shape), last = first;
  const size_t batchRank = maps_.rules[run_].oracle().grid.batch.size();
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (axis < batchRank && (first[axis] < box[axis].first || first[axis] >= box[axis].second))
      return;
    if (axis >= batchRank)
      std::tie(first[axis], last[axis]) = std::pair(box[axis].first, box[axis].second - 1);
  }
  const Index from = ravel(first, shape) - elementAt(0, 0);
  const Index to = ravel(last, shape) - elementAt(0, 0);
  const Index columns = grid_.columns();
  const QRectF rect =
      grid_.rectOf({from / columns, from % columns, to / columns - from / columns + 1,
                    to % columns - from % columns + 1},
                   5);
  if (rect.isEmpty()) return;
  drawOutline(painter, rect, QPen(theme().page, 4));
  drawOutline(painter, rect, QPen(theme().text, 2, Qt::DashLine));
}

void HeatMapScene::paintLegend(QPainter& painter, Map map) const {
  const Theme& t = theme();
  const QRectF bar(grid_.box().left(), grid_.box().bottom() + 6,
                   std::min(pitch_ - gap, std::max(grid_.box().width(), 190.0)), 7);
  const bool shares = map == DifferenceMap && !signedDifference_;
  const double lowest = isComplex(results_->report.types.common) ? 0 : -1;
  QLinearGradient gradient(bar.topLeft(), bar.topRight());
  for (int level = 0; level <= 255; ++level) {
    const double position = level / 255.0;
    if (level % 16 > 1 && level != 255) continue;
    gradient.setColorAt(position,
                        shares ? t.error(level) : t.signedValue(std::lerp(lowest, 1.0, position)));
  }
  painter.fillRect(bar, gradient);

  const auto label = [&](double position, const QString& text) {
    const double width = textWidth(textFont(11), text);
    drawLine(painter,
             {bar.left() + position * bar.width() -
                  width * (position == 0 || position == 1 ? position : 0.5),
              bar.bottom() + 1, width, 15},
             text, textFont(11), t.muted);
  };
  const double scale = map == DifferenceMap ? bins_.differenceScale : bins_.valueScale;
  label(0, shares ? tr("exact") : qt(formatNumber(lowest * scale)));
  label(1, shares ? tr("wrong") : qt(formatNumber(scale)));
  if (shares) label(levelOf(0.01) / 255.0, "1%");
  if (shares) label(limitLevel / 255.0 - 0.03, "100%");
  if (!shares) label(0.5, lowest < 0 ? "0" : tr("size"));
}

void HeatMapScene::paint(QPainter& painter, const QRectF& bounds) {
  pitch_ = std::floor((bounds.width() + gap) / 3);
  const QSizeF room(pitch_ - gap, bounds.height() - titleHeight - legendHeight - readoutHeight);
  const QSizeF cells(static_cast<double>(grid_.columns()) * 84,
                     static_cast<double>(grid_.rows()) * 44);
  grid_.place({bounds.topLeft() + QPointF(0, titleHeight), room.boundedTo(cells)});
  refresh();
  for (const Map map : {ResultMap, ReferenceMap, DifferenceMap}) {
    painter.save();
    painter.translate(pitch_ * static_cast<int>(map), 0);
    paintMap(painter, map);
    painter.restore();
  }
  imageTheme_ = &theme();
  const auto [element, figures] = readout();
  drawTitle(painter, {bounds.left(), grid_.box().bottom() + legendHeight + 3, bounds.width(), 20},
            element, figures);
}

std::pair<QString, QString> HeatMapScene::readout() const {
  const Cell cell = hovered_.value_or(selected_);
  const Index element = elementAt(cell.row, cell.column);
  const Inspection seen = inspect(maps_.rules[run_], results_->outputs[run_], element);
  const int digits =
      isDoublePrecision(results_->report.types.common) && !isComplex(results_->report.types.common)
          ? 16
          : 8;
  return {QString("Out%1 = %2")
              .arg(qt(formatShape(unravel(element, results_->report.shape))),
                   qt(formatValue(seen.output, digits))),
          tr("reference %1 · difference %2 · %3 ULP · %4 of the allowed %5")
              .arg(qt(formatValue(seen.reference, digits)), qt(formatValue(seen.difference)),
                   qt(formatNumber(seen.ulps)), qt(formatShare(seen.assessment.share)),
                   qt(formatNumber(seen.assessment.allowance)))};
}

QString HeatMapScene::description() const {
  const auto [element, figures] = readout();
  return element + " · " + figures;
}

QPointF HeatMapScene::inFirstMap(QPointF point) const {
  return {grid_.box().left() + std::fmod(point.x() - grid_.box().left(), pitch_), point.y()};
}

bool HeatMapScene::hover(std::optional<QPointF> point) {
  const auto cell = point ? grid_.cellAt(inFirstMap(*point), Matrix::Out) : std::nullopt;
  return std::exchange(hovered_, cell) != cell;
}

bool HeatMapScene::click(QPointF point) {
  const auto cell = grid_.cellAt(inFirstMap(point), Matrix::Out);
  selected_ = cell.value_or(selected_);
  return cell.has_value();
}

bool HeatMapScene::drag(QPointF /*origin*/, QPointF step) {
  grid_.pan(step);
  return true;
}

bool HeatMapScene::zoom(std::optional<QPointF> point, double factor) {
  const Region selection{selected_.row, selected_.column, 1, 1};
  grid_.zoomAround(point ? inFirstMap(*point) : grid_.rectOf(selection, 1).center(), factor);
  if (!point) grid_.reveal(selection);
  return true;
}

bool HeatMapScene::press(int key) {
  const auto cell = grid_.step(hovered_.value_or(selected_), key);
  if (cell) select(elementAt(cell->row, cell->column), false);
  return cell.has_value();
}

}  // namespace matlens
