#pragma once

#include <functional>
#include <vector>

#include "ui/scenes/scene.h"

namespace matlens {

struct ChartAxis {
  QString title;
  bool logarithmic = true;  ///< Points at 0 or below are then left out.
  /// For ticks and the readout. Three digits if not given.
  std::function<QString(double)> format;
};

struct ChartSeries {
  enum Style { LineAndMarks, Line, Dashed, Marks };

  QString name;  ///< Without one it stays out of the legend and the readout.
  std::vector<QPointF> points;
  Style style = LineAndMarks;
  int colour = -1;  ///< One of the theme's head colours; below 0, grey.
};

/// Series against two axes, told apart by colour and by the shape of their marks. Pointing at it,
/// or the arrow keys, read the values out.
class LineChart : public Scene {
 public:
  LineChart(QString title, ChartAxis x, ChartAxis y, std::vector<ChartSeries> series);

  /// A labelled vertical line.
  void markX(double x, const QString& label) { mark_ = {x, label}; }

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double /*width*/) const override { return 200; }
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;
  bool press(int key) override;

 private:
  struct Scale : ChartAxis {
    double low = 0, high = 1;
    std::vector<double> ticks;

    bool shows(double value) const;
    void fit(const std::vector<double>& values);
    double fraction(double value) const;
    QString text(double value) const;
  };

  QPointF place(QPointF point) const;
  void paintAxes(QPainter& painter, const QRectF& bounds) const;
  void paintSeries(QPainter& painter, const ChartSeries& series) const;
  /// Returns the height that it took.
  double paintLegend(QPainter& painter, const QRectF& box) const;
  QString label(const ChartSeries& series) const;

  QString title_;
  Scale x_, y_;
  std::vector<ChartSeries> series_;
  std::vector<double> stops_;  ///< Every x of a named series, in order.
  std::optional<size_t> stop_;
  std::optional<std::pair<double, QString>> mark_;
  QRectF plot_;
};

}  // namespace matlens
