#include "ui/scenes/product_scene.h"

#include "engine/core/text.h"
#include "engine/plan/explain.h"
#include "engine/plan/sizes.h"

namespace matlens {
namespace {

constexpr double captionHeight = 50;

/// How much wider than high a cell must be for its number.
double aspectFor(const Problem& problem) {
  const bool small = !problem.a.file && !problem.b.file && problem.alpha == 1.0 &&
                     problem.fill != Fill::Normal && problem.fill != Fill::Uniform &&
                     problem.fill != Fill::Arange;
  return (small ? 1.0 : 1.5) * (isComplex(problem.dtype) ? 1.8 : 1);
}

QString factor(Value value) {
  const QString text = qt(formatValue(value));
  return value.imag() != 0 || value.real() < 0 ? "(" + text + ")" : text;
}

}  // namespace

ProductScene::ProductScene(SharedSnapshot snapshot, Index item)
    : snapshot_(std::move(snapshot)),
      plan_(*snapshot_->plan()),
      preview_(snapshot_->problem, plan_),
      item_(item),
      aspect_(aspectFor(snapshot_->problem)) {
  for (const Matrix matrix : {Matrix::A, Matrix::B, Matrix::Out}) {
    const MatrixLayout& layout = layoutOf(plan_, matrix);
    const bool exists = elementCount(ownBatch(snapshot_->problem, plan_, matrix)) > 0;
    panel(matrix) = {matrix, Grid(exists ? layout.rows : 0, layout.columns, aspect_)};
  }
  // Something is lit from the start, away from the corner so that its row and column read clearly.
  if (!grid(Matrix::Out).isEmpty()) {
    selected_ = {Matrix::Out, plan_.out.rows / 3,
                 plan_.heads / 3 * plan_.headColumns + plan_.headColumns / 2};
  }
}

void ProductScene::setItem(Index item) {
  item_ = item;
  for (Panel& each : panels_) each.fetched.reset();
}

MatrixPainter::Labels ProductScene::labels(Matrix matrix) const {
  const Problem& problem = snapshot_->problem;
  const Operand& operand = matrix == Matrix::A ? problem.a : problem.b;
  const bool isOut = matrix == Matrix::Out;
  SymbolicShape shape = isOut ? plan_.symbols : operand.sizes();
  std::vector<std::string> names = isOut ? plan_.axisNames : operand.axisNames;
  names.resize(shape.size());
  if (!isOut && operand.transpose && operand.rank() > 1) {
    std::swap(shape.back(), shape[shape.size() - 2]);
    std::swap(names.back(), names[names.size() - 2]);
  }
  return {isOut ? QString("Out") : (matrix == Matrix::A ? "A" : "B") + qt(opMark(operand)),
          qt(labelledShape(shape, names)), elementCount(ownBatch(problem, plan_, matrix)) > 1};
}

std::vector<Region> ProductScene::litRegions(Matrix matrix) const {
  const auto cell = current();
  if (!cell) return {};
  constexpr Index mostHeads = 256;  // More cannot be told apart on any screen.
  const Trace traced = trace(plan_, *cell);
  std::vector<Region> regions{traced.in(matrix)};
  while (matrix != Matrix::B && std::ssize(regions) < std::min(traced.heads, mostHeads)) {
    regions.push_back(regions.back());
    regions.back().column += headBands(plan_, matrix).size;
  }
  return regions;
}

void ProductScene::paint(QPainter& painter, const QRectF& bounds) {
  std::array<Slot, 3> room;
  for (size_t i = 0; i < room.size(); ++i) {
    const Matrix matrix = panels_[i].matrix;
    room[i] = MatrixPainter::slot(grid(matrix), headBands(plan_, matrix), labels(matrix));
  }
  const Arrangement arranged = arrange(room, bounds, aspect_, captionHeight);
  for (size_t i = 0; i < panels_.size(); ++i) {
    auto& [matrix, grid, fetched, values] = panels_[i];
    grid.place(arranged.boxes[i]);
    const Region wanted = MatrixPainter::showsCells(grid) ? grid.visible() : Region();
    if (std::exchange(fetched, wanted) != wanted) values = preview_.values(matrix, item_, wanted);
    MatrixPainter(painter, grid, headBands(plan_, matrix))
        .paint(labels(matrix), arranged.titleWidths[i], values, litRegions(matrix));
  }
  paintOperators(painter);

  const QRectF box = arranged.caption.adjusted(0.5, 0.5, -0.5, -0.5);
  drawRounded(painter, box, theme().panel, QPen(theme().line));
  const QRectF line(box.left() + 12, box.top() + 6, box.width() - 24, 19);
  const auto [formula, working] =
      caption(static_cast<qsizetype>(line.width() / textWidth(codeFont(12), "0")));
  drawLine(painter, line, formula, codeFont(13, QFont::Bold), theme().text);
  drawLine(painter, line.translated(0, 19), working, codeFont(12), theme().muted);
}

void ProductScene::paintOperators(QPainter& painter) const {
  const QRectF& a = grid(Matrix::A).box();
  for (const auto& [matrix, sign] : {std::pair(Matrix::B, "×"), std::pair(Matrix::Out, "=")}) {
    const QRectF& box = grid(matrix).box();
    if (box.left() <= a.right()) continue;
    drawLine(painter,
             {box.left() - 23, std::clamp(a.center().y(), box.top(), box.bottom()) - 10, 20, 20},
             sign, textFont(17), theme().muted, Qt::AlignHCenter);
  }
}

QString ProductScene::spellSum(const Cell& cell, qsizetype room) const {
  const Problem& problem = snapshot_->problem;
  const SpelledSum sum = preview_.spell(item_, cell, room / 4 + 1);
  const bool scaled = problem.alpha != 1.0;
  const QString start = scaled ? "= " + factor(problem.alpha) + "·(" : "= ";
  const QString end = (scaled ? ")" : "") +
                      (sum.addend ? " + " + factor(problem.beta) + "·" + factor(*sum.addend) : "") +
                      (sum.total ? " = " + qt(formatValue(*sum.total, 5)) : "");
  QStringList terms;
  for (const auto& [a, b] : sum.firstTerms) terms << factor(a) + "·" + factor(b);
  if (plan_.depth == 0) terms << tr("0 (no terms)");
  const auto text = [&] {
    const Index left = plan_.depth - terms.size();
    return start + terms.join(" + ") +
           (left > 0 ? tr(" + … %1 more").arg(qt(formatCount(left))) : "") + end;
  };
  while (terms.size() > 1 && text().size() > room) terms.removeLast();
  return text();
}

ProductScene::Caption ProductScene::caption(qsizetype room) const {
  const auto cell = current();
  if (!cell)
    return {tr("Out is empty"), tr("One of its axes has size 0, so there is nothing to compute.")};
  const Problem& problem = snapshot_->problem;
  const Trace traced = trace(plan_, *cell);
  const auto name = [&](Matrix matrix) {
    return qt(subscript(problem, plan_, matrix, item_, traced.in(matrix)));
  };
  if (cell->matrix == Matrix::Out) {
    return {QString("%1 = %2%3 · %4%5")
                .arg(name(Matrix::Out), problem.alpha != 1.0 ? "alpha · " : "", name(Matrix::A),
                     name(Matrix::B), problem.readsAddend() ? " + beta · C" : ""),
            spellSum(*cell, room)};
  }
  const Value value = preview_.values(cell->matrix, item_, traced.in(cell->matrix)).at(0);
  QString working =
      tr("It meets %1 and feeds %2")
          .arg(name(cell->matrix == Matrix::A ? Matrix::B : Matrix::A), name(Matrix::Out));
  if (traced.heads > 1) working += tr(", likewise in %1").arg(qt(countOf(traced.heads, "head")));
  const Index uses = plan_.items() / elementCount(ownBatch(problem, plan_, cell->matrix));
  if (uses > 1) working += tr(", for %1").arg(qt(countOf(uses, "batch item")));
  return {name(cell->matrix) + " = " + qt(formatValue(value, 5)), working + "."};
}

QString ProductScene::description() const {
  const auto [formula, working] = caption(160);
  return formula + " " + working;
}

std::optional<Cell> ProductScene::cellAt(QPointF point) const {
  for (const Panel& each : panels_) {
    if (const auto cell = each.grid.cellAt(point, each.matrix); cell && selected_) return cell;
  }
  return std::nullopt;
}

void ProductScene::revealPartners(const Cell& cell) {
  const Trace traced = trace(plan_, cell);
  for (Panel& each : panels_) {
    if (each.matrix != cell.matrix) each.grid.reveal(traced.in(each.matrix));
  }
}

bool ProductScene::hover(std::optional<QPointF> point) {
  const std::optional<Cell> cell = point ? cellAt(*point) : std::nullopt;
  if (std::exchange(hovered_, cell) == cell) return false;
  if (cell) revealPartners(*cell);
  return true;
}

bool ProductScene::click(QPointF point) {
  const auto cell = cellAt(point);
  if (cell) selected_ = cell;
  return cell.has_value();
}

bool ProductScene::drag(QPointF origin, QPointF step) {
  const auto cell = cellAt(origin);
  if (cell) panel(cell->matrix).grid.pan(step);
  return cell.has_value();
}

bool ProductScene::zoom(std::optional<QPointF> point, double factor) {
  // All three zoom together, each around its part in the sum.
  const std::optional<Cell> pointed = point ? cellAt(*point) : std::nullopt;
  const std::optional<Cell> cell = pointed ? pointed : selected_;
  if (!cell) return false;
  const Trace traced = trace(plan_, *cell);
  for (auto& [matrix, grid, fetched, values] : panels_) {
    grid.zoomAround(
        pointed && matrix == cell->matrix ? *point : grid.rectOf(traced.in(matrix), 1).center(),
        factor);
    if (!pointed || matrix != cell->matrix) grid.reveal(traced.in(matrix));
  }
  return true;
}

bool ProductScene::press(int key) {
  const auto from = current();
  if (!from) return false;
  std::optional<Cell> to = grid(from->matrix).step(*from, key);
  if (const std::optional<Matrix> matrix = matrixOfKey(key)) {
    const Region region = trace(plan_, *from).in(*matrix);
    if (!region.isEmpty()) to = {*matrix, region.row, region.column};
  }
  if (!to) return false;
  selected_ = to;
  hovered_.reset();
  panel(to->matrix).grid.reveal({to->row, to->column, 1, 1});
  revealPartners(*to);
  return true;
}

}  // namespace matlens
