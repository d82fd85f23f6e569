#include "ui/scenes/gradient_scene.h"

#include <cmath>

#include "engine/plan/sizes.h"
#include "engine/report/table.h"
#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr double formulaHeight = 28;
constexpr double labelHeight = 20;
constexpr double longestSide = 104;
constexpr double gap = 30;
constexpr double leastSlot = 96;  ///< Room for a block's labels, however narrow it is.
constexpr Index mostBands = 6;    // Narrower ones have no room for their numbers.
constexpr double rowHeight = 21;

double lengthOf(const SymbolicSize& size) {
  return std::min(22 + 9 * std::log2(static_cast<double>(std::max<Index>(size.value, 1))),
                  longestSide);
}

enum class Bands { None, Across, Down };

struct Block {
  std::string title;
  SymbolicSize rows, columns;
  QSizeF size;
  Bands bands;
};

/// One band for each part of the sum. Past a few, the one before the last stands for the rest.
void paintBands(QPainter& painter, const QRectF& box, Bands bands, const SymbolicSize& parts) {
  const Theme& t = theme();
  const bool elided = !parts.isKnown() || parts.value > mostBands;
  const Index count = elided ? 4 : parts.value;
  const bool across = bands == Bands::Across;
  const double pitch = (across ? box.width() : box.height()) / static_cast<double>(count);
  QRectF band(box.topLeft(), across ? QSizeF(pitch, box.height()) : QSizeF(box.width(), pitch));
  for (Index part = 0; part < count; ++part) {
    const bool isRest = elided && part == count - 2;
    painter.fillRect(band.adjusted(0, 0, across ? -1 : 0, across ? 0 : -1),
                     isRest ? t.chip : t.head(part, 0.35));
    const QString last = parts.isKnown() ? QString::number(parts.value - 1) : tr("last");
    drawLine(painter, band,
             isRest                        ? "…"
             : elided && part == count - 1 ? last
                                           : QString::number(part),
             textFont(10), t.text, Qt::AlignHCenter);
    band.translate(across ? pitch : 0, across ? 0 : pitch);
  }
}

void paintBlock(QPainter& painter, const Block& block, const QRectF& slot,
                const SymbolicSize& parts) {
  const Theme& t = theme();
  QRectF box({}, block.size);
  box.moveCenter(slot.center());
  if (block.rows.value == 0 || block.columns.value == 0) {
    drawOutline(painter, box, QPen(t.muted, 1, Qt::DashLine));
  } else if (block.bands == Bands::None) {
    drawRounded(painter, box, t.accentTint, QPen(t.accent));
  } else if (parts.isKnown() && parts.value == 1) {
    painter.fillRect(box, t.head(0, 0.22));
  } else {
    paintBands(painter, box, block.bands, parts);
  }
  const QRectF label = slot.adjusted(-gap / 2, 0, gap / 2, 0);
  drawLine(painter, {label.left(), box.top() - labelHeight, label.width(), labelHeight},
           qt(block.title), textFont(13, QFont::DemiBold), t.text, Qt::AlignHCenter);
  drawLine(painter, {label.left(), box.bottom(), label.width(), labelHeight},
           qt(formatCount(block.rows) + " × " + formatCount(block.columns)), textFont(11), t.muted,
           Qt::AlignHCenter);
}

}  // namespace

double GradientScene::heightFor(double /*width*/) const {
  return formulaHeight + longestSide + 3 * labelHeight;
}

QString GradientScene::caption() const {
  const QString products = qt(countOf(story_.products, "product"));
  if (story_.partName.empty()) return tr("%1, with nothing more to sum").arg(products);
  return tr("%1, with %2 %3 folded into the sum")
      .arg(products, qt(formatCount(story_.parts)), qt(story_.partName));
}

void GradientScene::paint(QPainter& painter, const QRectF& bounds) {
  const QFont font = textFont(16, QFont::DemiBold);
  const QRectF top(bounds.left(), bounds.top(), bounds.width(), formulaHeight - 4);
  drawLine(painter, top, qt(story_.formula), font, theme().text);
  drawLine(painter, top.adjusted(textWidth(font, qt(story_.formula)) + 16, 0, 0, 0),
           name_ + " " + qt(story_.shape), textFont(12), theme().muted, Qt::AlignRight);

  const SymbolicSize sum = story_.parts * story_.terms;
  const double rows = lengthOf(story_.rows);
  const double columns = lengthOf(story_.columns);
  const double summed = story_.partName.empty() ? lengthOf(sum) : longestSide;
  const std::array blocks{
      Block{story_.left, story_.rows, sum, {summed, rows}, Bands::Across},
      Block{story_.right, sum, story_.columns, {columns, summed}, Bands::Down},
      Block{story_.result, story_.rows, story_.columns, {columns, rows}, Bands::None}};
  QRectF slot(0, bounds.top() + formulaHeight + labelHeight,
              std::max(leastSlot, std::min((bounds.width() - 2 * gap) / 3, longestSide + 20)),
              longestSide);
  slot.moveLeft(bounds.center().x() - 1.5 * slot.width() - gap);
  for (size_t i = 0; i < blocks.size(); ++i) {
    paintBlock(painter, blocks[i], slot, story_.parts);
    if (i < 2)
      drawLine(painter, {slot.right(), slot.top(), gap, slot.height()}, i == 0 ? "×" : "=",
               textFont(17), theme().muted, Qt::AlignHCenter);
    slot.translate(slot.width() + gap, 0);
  }
  drawLine(painter, {bounds.left(), slot.bottom() + labelHeight, bounds.width(), labelHeight},
           caption(), textFont(12), theme().text, Qt::AlignHCenter);
}

QString GradientScene::description() const {
  return QString("%1. %2 %3. %4.").arg(qt(story_.formula), name_, qt(story_.shape), caption());
}

GradientRunsScene::GradientRunsScene(Report report) : report_(std::move(report)) {
  QStringList notes;
  for (const Run& run : report_.runs) {
    if (run.verdict && run.verdict->grade != Grade::Pass)
      notes << qt(run.title + ": " + describeVerdict(*run.verdict));
  }
  for (const SkippedBackend& skipped : report_.skipped)
    notes << tr("%1 was skipped. %2").arg(qt(skipped.title), qt(skipped.reason));
  notes_ = notes.join('\n');
}

double GradientRunsScene::heightFor(double width) const {
  return rowHeight * static_cast<double>(report_.runs.size() + 1) +
         (notes_.isEmpty() ? 0 : 4 + wrappedHeight(textFont(11), notes_, width));
}

void GradientRunsScene::paint(QPainter& painter, const QRectF& bounds) {
  using Table = ResultsTable;
  constexpr std::array<std::pair<Table::Column, double>, 5> columns{{{Table::Name, 0.27},
                                                                     {Table::Median, 0.16},
                                                                     {Table::Gflops, 0.16},
                                                                     {Table::Share, 0.25},
                                                                     {Table::Grade, 0.16}}};
  const Theme& t = theme();
  double y = bounds.top();
  const auto paintRow = [&](const Table::Row& row, const Run* run) {
    double x = bounds.left();
    for (const auto& [column, share] : columns) {
      const bool isGrade = column == Table::Grade && run != nullptr && run->verdict;
      drawLine(
          painter, {x, y, share * bounds.width(), rowHeight}, qt(row[column]),
          run == nullptr ? textFont(11) : textFont(12, isGrade ? QFont::DemiBold : QFont::Normal),
          isGrade          ? t.grade(run->verdict->grade)
          : run == nullptr ? t.muted
                           : t.text,
          column == Table::Name ? Qt::AlignLeft : Qt::AlignRight);
      x += share * bounds.width();
    }
    y += rowHeight;
    painter.fillRect(QRectF(bounds.left(), y - 1, bounds.width(), 1), t.line);
  };
  paintRow(Table::headings(), nullptr);
  for (const Run& run : report_.runs) paintRow(Table::row(report_, run), &run);
  drawWrapped(painter, {bounds.left(), y + 4, bounds.width(), bounds.bottom() - y}, notes_,
              textFont(11), t.muted);
}

QString GradientRunsScene::description() const {
  QStringList lines;
  for (const Run& run : report_.runs) {
    const ResultsTable::Row row = ResultsTable::row(report_, run);
    lines << qt(run.title + ": " + row[ResultsTable::Median] + ", " + row[ResultsTable::Grade] +
                ".");
  }
  return (lines << notes_).join(' ').trimmed();
}

}  // namespace matlens
