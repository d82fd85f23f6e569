#include "ui/charts/histogram_chart.h"

#include <cmath>
#include <numeric>

#include "engine/core/text.h"
#include "ui/scenes/draw.h"

namespace matlens {

HistogramChart::HistogramChart(const Verdict& verdict) {
  // Exact elements have a bar of their own; each other bar spans eight levels.
  for (int last = 0; last <= 256; last += 8) {
    Bar bar{std::max(last - 7, 0), std::min(last, 255), 0};
    bar.count = std::accumulate(&verdict.histogram[bar.firstLevel],
                                &verdict.histogram[bar.lastLevel] + 1, Index{0});
    bars_.push_back(bar);
  }
}

QString HistogramChart::describe(const Bar& bar) {
  const QString count = qt(formatCount(bar.count));
  if (bar.lastLevel == 0) return tr("%1 exact").arg(count);
  const QString from = qt(formatShare(shareOf(bar.firstLevel - 1)));
  if (bar.lastLevel == 255) return tr("%1 above %2").arg(count, from);
  return tr("%1 at %2 to %3").arg(count, from, qt(formatShare(shareOf(bar.lastLevel))));
}

void HistogramChart::paint(QPainter& painter, const QRectF& bounds) {
  const Theme& t = theme();
  drawTitle(painter, topLine(bounds), tr("Histogram"),
            hovered_ ? describe(bars_[*hovered_]) : tr("elements by share of allowed, log scale"));
  plot_ = bounds.adjusted(0, headingHeight, 0, -16);
  const double pitch = plot_.width() / static_cast<double>(bars_.size());
  const auto height = [](Index count) { return std::log1p(static_cast<double>(count)); };
  const double tallest = height(std::ranges::max(bars_, {}, &Bar::count).count);
  for (size_t i = 0; i < bars_.size(); ++i) {
    if (bars_[i].count == 0) continue;
    const double pixels = std::max(plot_.height() * height(bars_[i].count) / tallest, 3.0);
    const QColor colour = bars_[i].lastLevel > limitLevel ? t.error(bars_[i].lastLevel)
                          : i == 0                        ? t.muted
                                                          : t.error(limitLevel);
    painter.fillRect(QRectF(plot_.left() + static_cast<double>(i) * pitch, plot_.bottom() - pixels,
                            pitch - 1, pixels),
                     hovered_ == i ? t.text : colour);
  }
  painter.fillRect(QRectF(plot_.left(), plot_.bottom(), plot_.width(), 1), t.line);

  const auto xOf = [&](double share) {
    return plot_.left() + (levelOf(share) / 8.0 + 1) * pitch - 0.5;
  };
  drawRule(painter, {xOf(1), plot_.top()}, {xOf(1), plot_.bottom()}, QPen(t.bad, 1, Qt::DashLine));
  const QRectF label(-30, plot_.bottom() + 2, 60, 14);
  drawLine(painter, label.translated(plot_.left() + 30, 0), tr("exact"), textFont(11), t.muted);
  drawLine(painter, label.translated(plot_.right() - 30, 0), tr("wrong"), textFont(11), t.muted,
           Qt::AlignRight);
  for (const double share : {0.01, 0.1, 1.0}) {
    drawLine(painter, label.translated(xOf(share), 0), qt(formatShare(share)), textFont(11),
             t.muted, Qt::AlignHCenter);
  }
}

bool HistogramChart::hover(std::optional<QPointF> point) {
  std::optional<size_t> bar;
  if (point && plot_.contains(*point)) {
    bar = std::min(static_cast<size_t>((point->x() - plot_.left()) / plot_.width() *
                                       static_cast<double>(bars_.size())),
                   bars_.size() - 1);
  }
  return std::exchange(hovered_, bar) != bar;
}

QString HistogramChart::description() const {
  QStringList parts;
  for (const Bar& bar : bars_) {
    if (bar.count > 0) parts << describe(bar);
  }
  return parts.join("; ");
}

}  // namespace matlens
