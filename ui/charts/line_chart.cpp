#include "ui/charts/line_chart.h"

#include <cmath>
#include <numbers>
#include <set>

#include "engine/core/text.h"
#include "ui/scenes/draw.h"

namespace matlens {
namespace {

QColor colourOf(const ChartSeries& series) {
  return series.colour < 0 ? theme().muted : theme().head(series.colour, 1);
}

QPen penOf(const ChartSeries& series) {
  const bool dashed = series.style == ChartSeries::Dashed;
  return {colourOf(series), dashed ? 1.3 : 2, dashed ? Qt::DashLine : Qt::SolidLine};
}

void drawMark(QPainter& painter, QPointF centre, const ChartSeries& series) {
  if (series.style == ChartSeries::Line || series.style == ChartSeries::Dashed) return;
  // Corners and turn, in eighths: a circle, a square, a triangle, a diamond, a triangle on its tip.
  constexpr std::array<std::pair<int, int>, 5> shapes{{{12, 0}, {4, 1}, {3, 6}, {4, 0}, {3, 2}}};
  const auto [corners, turn] = shapes[std::max(series.colour, 0) % shapes.size()];
  const double radius = (series.style == ChartSeries::Marks ? 5.5 : 3.4) * (corners > 4 ? 1 : 1.3);
  QPolygonF shape;
  for (int corner = 0; corner < corners; ++corner) {
    const double angle = 2 * std::numbers::pi * (1.0 * corner / corners + turn / 8.0);
    shape << centre + radius * QPointF(std::cos(angle), std::sin(angle));
  }
  painter.setPen(QPen(theme().page, 0.8));
  painter.setBrush(colourOf(series));
  painter.drawPolygon(shape);
}

}  // namespace

bool LineChart::Scale::shows(double value) const {
  return std::isfinite(value) && (!logarithmic || value > 0);
}

void LineChart::Scale::fit(const std::vector<double>& values) {
  const auto [least, most] =
      values.empty() ? std::ranges::minmax({1.0, 10.0}) : std::ranges::minmax(values);
  if (!logarithmic) {
    low = std::min(least, 0.0);
    const double span = most > low ? most - low : 1;
    double step = std::pow(10, std::floor(std::log10(span / 2)));
    step *= span / step > 12 ? 5 : span / step > 6 ? 2 : 1;
    high = std::ceil((low + span) / step) * step;
    for (int i = static_cast<int>(std::ceil(low / step)); i * step <= high + step / 2; ++i)
      ticks.push_back(i * step);
    return;
  }
  const double margin = std::max(std::pow(most / least, 0.04), 1.15);
  low = least / margin;
  high = most * margin;
  const double decades = std::log10(high / low);
  const int stride = static_cast<int>(decades / 7) + 1;
  for (int power = static_cast<int>(std::floor(std::log10(low))); std::pow(10, power) <= high;
       ++power) {
    for (const double digit : {1, 2, 5}) {
      const double tick = digit * std::pow(10, power);
      if (tick >= low && tick <= high && power % stride == 0 && (digit == 1 || decades < 2.5))
        ticks.push_back(tick);
    }
  }
  if (ticks.empty()) ticks.push_back(least);
}

double LineChart::Scale::fraction(double value) const {
  return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

QString LineChart::Scale::text(double value) const {
  return format ? format(value) : qt(formatNumber(value));
}

LineChart::LineChart(QString title, ChartAxis x, ChartAxis y, std::vector<ChartSeries> series)
    : title_(std::move(title)), x_{std::move(x)}, y_{std::move(y)}, series_(std::move(series)) {
  std::vector<double> xs, ys;
  std::set<double> stops;
  for (ChartSeries& one : series_) {
    std::erase_if(one.points, [&](QPointF at) { return !x_.shows(at.x()) || !y_.shows(at.y()); });
    for (const QPointF point : one.points) {
      xs.push_back(point.x());
      ys.push_back(point.y());
      if (!one.name.isEmpty()) stops.insert(point.x());
    }
  }
  x_.fit(xs);
  y_.fit(ys);
  stops_.assign(stops.begin(), stops.end());
}

QPointF LineChart::place(QPointF point) const {
  return {plot_.left() + x_.fraction(point.x()) * plot_.width(),
          plot_.bottom() - y_.fraction(point.y()) * plot_.height()};
}

QString LineChart::label(const ChartSeries& series) const {
  if (!stop_) return series.name;
  const auto point = std::ranges::find(series.points, stops_[*stop_], &QPointF::x);
  return point == series.points.end() ? series.name : series.name + " " + y_.text(point->y());
}

double LineChart::paintLegend(QPainter& painter, const QRectF& box) const {
  QPointF at = box.topLeft();
  for (const ChartSeries& series : series_) {
    if (series.name.isEmpty()) continue;
    // With room for the readout, so that pointing moves nothing.
    const double width =
        std::min(textWidth(textFont(12), series.name + " 0.000e-00") + 30, box.width());
    if (at.x() + width > box.right()) at = {box.left(), at.y() + 18};
    painter.setPen(penOf(series));
    if (series.style != ChartSeries::Marks)
      painter.drawLine(at + QPointF(0, 9), at + QPointF(20, 9));
    drawMark(painter, at + QPointF(10, 9), series);
    drawLine(painter, {at.x() + 25, at.y(), width - 25, 18}, label(series), textFont(12),
             theme().text);
    at.rx() += width;
  }
  return at.y() + 18 - box.top();
}

void LineChart::paintAxes(QPainter& painter, const QRectF& bounds) const {
  const Theme& t = theme();
  for (const double tick : y_.ticks) {
    const double y = std::round(place({x_.high, tick}).y());
    painter.fillRect(QRectF(plot_.left(), y, plot_.width(), 1), t.line);
    drawLine(painter, {bounds.left(), y - 7, plot_.left() - bounds.left() - 5, 14}, y_.text(tick),
             textFont(11), t.muted, Qt::AlignRight);
  }
  for (const double tick : x_.ticks) {
    const double x = std::round(place({tick, y_.high}).x());
    painter.fillRect(QRectF(x, plot_.top(), 1, plot_.height()), t.line);
    drawLine(painter, {x - 40, plot_.bottom() + 3, 80, 14}, x_.text(tick), textFont(11), t.muted,
             Qt::AlignHCenter);
  }
  drawLine(painter, {plot_.left(), plot_.bottom() + 18, plot_.width(), 15},
           stop_ ? x_.title + ": " + x_.text(stops_[*stop_]) : x_.title, textFont(12),
           stop_ ? t.text : t.muted, Qt::AlignHCenter);
  const auto markAt = [&](double value, const QPen& pen) {
    const double x = place({value, y_.high}).x();
    drawRule(painter, {x, plot_.top()}, {x, plot_.bottom()}, pen);
    return x;
  };
  if (stop_) markAt(stops_[*stop_], QPen(t.muted, 1));
  if (!mark_ || mark_->first < x_.low || mark_->first > x_.high) return;
  const double x = markAt(mark_->first, QPen(t.accent, 1.3, Qt::DashLine));
  const bool onLeft = x > plot_.center().x();
  drawLine(painter, {onLeft ? x - 205 : x + 5, plot_.top(), 200, 15}, mark_->second, textFont(11),
           t.accent, onLeft ? Qt::AlignRight : Qt::AlignLeft);
}

void LineChart::paintSeries(QPainter& painter, const ChartSeries& series) const {
  QPolygonF line;
  for (const QPointF point : series.points) line << place(point);
  painter.setPen(penOf(series));
  if (series.style != ChartSeries::Marks) painter.drawPolyline(line);
  for (const QPointF point : line) drawMark(painter, point, series);
}

void LineChart::paint(QPainter& painter, const QRectF& bounds) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  drawTitle(painter, topLine(bounds), title_, y_.title);
  const double legend = paintLegend(painter, bounds.adjusted(0, 22, 0, 0));
  double gutter = 0;
  for (const double tick : y_.ticks)
    gutter = std::max(gutter, textWidth(textFont(11), y_.text(tick)));
  plot_ = bounds.adjusted(gutter + 8, legend + 32, -26, -34);
  paintAxes(painter, bounds);
  for (const ChartSeries& series : series_) paintSeries(painter, series);
  painter.restore();
}

QString LineChart::description() const {
  QStringList parts{title_, stop_ ? x_.title + " " + x_.text(stops_[*stop_])
                                  : tr("%1 against %2").arg(y_.title, x_.title)};
  for (const ChartSeries& series : series_) {
    if (!series.name.isEmpty()) parts << label(series);
  }
  return parts.join("; ");
}

bool LineChart::hover(std::optional<QPointF> point) {
  std::optional<size_t> stop;
  if (point && plot_.contains(*point) && !stops_.empty()) {
    const auto distance = [&](double x) { return std::abs(place({x, y_.high}).x() - point->x()); };
    stop = std::ranges::min_element(stops_, {}, distance) - stops_.begin();
  }
  return std::exchange(stop_, stop) != stop;
}

bool LineChart::press(int key) {
  if (stops_.empty() || (key != Qt::Key_Left && key != Qt::Key_Right)) return false;
  const size_t step = key == Qt::Key_Right ? 1 : stops_.size() - 1;
  stop_ = stop_ ? (*stop_ + step) % stops_.size() : 0;
  return true;
}

}  // namespace matlens
