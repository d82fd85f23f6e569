#include "ui/charts/timing_chart.h"

#include <cmath>
#include <numbers>

#include "engine/core/text.h"
#include "engine/report/table.h"
#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr double axisHeight = 20;
constexpr double stripHeight = 44;
constexpr double rowGap = 12;
constexpr size_t mostDots = 200;  // More would merge into one blot.

double labelWidth(double width) { return std::floor(width * 0.36); }

QString methodOf(const Run& run) { return qt(run.device + ". " + describeMethod(run)); }

double rowHeight(const Run& run, double width) {
  return std::max(stripHeight, 20 + wrappedHeight(textFont(12), methodOf(run), labelWidth(width))) +
         rowGap;
}

/// Seconds across a box, from a round number below the fastest sample to one above the slowest.
class LogAxis {
 public:
  LogAxis(const Report& report, const QRectF& box) : box_(box) {
    for (const Run& run : report.runs) {
      low_ = std::min(low_, logOf(run.timing.minimum()) - 0.15);
      high_ = std::max(high_, logOf(run.timing.quantile(1)) + 0.15);
    }
  }

  double x(double seconds) const {
    return box_.left() + (logOf(seconds) - low_) / (high_ - low_) * box_.width();
  }

  void paint(QPainter& painter) const {
    const double decades = high_ - low_;
    const std::vector<double> steps = decades > 4   ? std::vector{1.0}
                                      : decades > 1 ? std::vector{1.0, 2.0, 5.0}
                                                    : std::vector{1.0, 1.5, 2.0, 3.0, 5.0, 7.0};
    for (int power = static_cast<int>(std::floor(low_)); power < high_; ++power) {
      for (const double step : steps) {
        const double seconds = step * std::pow(10.0, power);
        if (logOf(seconds) < low_ || logOf(seconds) > high_) continue;
        painter.fillRect(QRectF(std::round(x(seconds)), box_.top(), 1, box_.height()),
                         step == 1 ? theme().line : theme().chip);
        drawLine(painter, {x(seconds) - 40, box_.top() - axisHeight, 80, 16},
                 qt(formatSeconds(seconds)), textFont(11), theme().muted, Qt::AlignHCenter);
      }
    }
  }

 private:
  static double logOf(double seconds) { return std::log10(std::clamp(seconds, 1e-10, 1e7)); }

  QRectF box_;
  double low_ = 99, high_ = -99;
};

}  // namespace

double TimingChart::heightFor(double width) const {
  double height = headingHeight + axisHeight;
  for (const Run& run : report_.runs) height += rowHeight(run, width);
  return height;
}

void TimingChart::paint(QPainter& painter, const QRectF& bounds) {
  const Theme& t = theme();
  drawTitle(painter, topLine(bounds), tr("Time of one call"),
            tr("a dot for each sample and a line at the median, on a logarithmic axis; further "
               "left is faster"));
  const double labels = labelWidth(bounds.width());
  double y = bounds.top() + headingHeight + axisHeight;
  const QRectF plot(QPointF(bounds.left() + labels + 32, y),
                    QPointF(bounds.right() - 24, bounds.top() + heightFor(bounds.width())));
  const LogAxis axis(report_, plot);
  axis.paint(painter);

  QColor dot = t.accent;
  dot.setAlphaF(0.4F);
  for (const Run& run : report_.runs) {
    const double height = rowHeight(run, bounds.width());
    painter.fillRect(QRectF(bounds.left(), y, bounds.width(), 1), t.line);
    drawTitle(painter, {bounds.left(), y + 5, labels, 20}, qt(run.title), {});
    drawWrapped(painter, {bounds.left(), y + 25, labels, height}, methodOf(run), textFont(12),
                t.muted);

    const std::vector<double>& samples = run.timing.samples;
    const double middle = y + height / 2 + 8;
    painter.setPen(Qt::NoPen);
    painter.setBrush(dot);
    for (size_t i = 0; i < samples.size(); i += samples.size() / mostDots + 1) {
      const double scatter = std::fmod(static_cast<double>(i) * std::numbers::phi + 0.5, 1.0) - 0.5;
      painter.drawEllipse(QPointF(axis.x(samples[i]), middle + scatter * 18), 3, 3);
    }
    const double x = axis.x(run.timing.median());
    painter.fillRect(QRectF(x - 1, middle - 13, 2, 26), t.text);
    const auto row = ResultsTable::row(report_, run);
    const QString label = QString("%1 · %2 GFLOP/s")
                              .arg(qt(row[ResultsTable::Median]), qt(row[ResultsTable::Gflops]));
    const double width = textWidth(textFont(12), label) + 6;
    const QRectF plate(std::min(std::max(x - width / 2, plot.left() - 24), bounds.right() - width),
                       middle - 30, width, 16);
    painter.fillRect(plate, t.page);
    drawLine(painter, plate, label, textFont(12), t.text, Qt::AlignHCenter);
    y += height;
  }
}

QString TimingChart::description() const {
  QStringList parts;
  for (const Run& run : report_.runs)
    parts << qt(run.title + ": " + formatSeconds(run.timing.median()));
  return parts.join("; ");
}

}  // namespace matlens
