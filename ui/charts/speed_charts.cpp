#include "ui/charts/speed_charts.h"

#include <cmath>

#include "engine/core/text.h"
#include "ui/base/strings.h"
#include "ui/charts/line_chart.h"
#include "ui/scenes/text_scene.h"

namespace matlens {
namespace {

QString billions(double amount) { return qt(formatNumber(amount / 1e9)); }

QString whole(double value) { return qt(formatCount(std::llround(value))); }

/// Plain digits where `formatNumber` would turn to exponents.
QString plain(double value) { return value < 100 ? qt(formatNumber(value)) : whole(value); }

}  // namespace

ExplainedChart rooflineChart(const Report& report, const Limits& limits) {
  const double intensity = report.flop / report.bytes;
  const double peak = limits.flopPerSecond;
  const double left = std::min(intensity, peak / limits.problemBandwidth) / 8;
  const double right = std::max(intensity, peak / limits.memoryBandwidth) * 8;
  const auto roof = [&](double bandwidth) {
    return std::vector<QPointF>{
        {left, left * bandwidth / 1e9}, {peak / bandwidth, peak / 1e9}, {right, peak / 1e9}};
  };
  std::vector<ChartSeries> series{
      {tr("Roof at this size"), roof(limits.problemBandwidth), ChartSeries::Line},
      {tr("From main memory"), roof(limits.memoryBandwidth), ChartSeries::Dashed}};

  const bool byArithmetic = limits.roof(intensity) == peak;
  QStringList lines{
      tr("This product does %1 FLOP for each byte that it must move, so its roof is %2 GFLOP/s.")
          .arg(plain(intensity), plain(limits.roof(intensity) / 1e9))};
  for (const Run& run : report.runs) {
    const int colour = static_cast<int>(&run - report.runs.data());
    const double gflops = run.timing.billionsPerSecond(report.flop);
    if (run.transfers) {
      lines << tr("%1 ran on a GPU, which has roofs of its own.").arg(qt(run.title));
    } else if (gflops > 0) {
      series.push_back({qt(run.title), {{intensity, gflops}}, ChartSeries::Marks, colour});
      lines << tr("%1: %2% of the roof.")
                   .arg(qt(run.title),
                        qt(formatNumber(100e9 * gflops / limits.roof(intensity), 3)));
    }
  }
  if (report.flop / limits.roof(intensity) < 1e-6)
    lines << tr("So small a product spends most of its time on the call itself.");
  if (limits.hasAmx) lines << tr("The roof is that of the vector units. AMX can pass it.");
  lines << tr("Measured just now on %1: %2 GFLOP/s in %3; %4 GB/s reading %5 again and again, as "
              "timed calls do; %6 GB/s from main memory.")
               .arg(qt(countOf(report.threads, "thread")), plain(peak / 1e9),
                    qt(traits(report.types.common).name), billions(limits.problemBandwidth),
                    qt(formatBytes(report.bytes)), billions(limits.memoryBandwidth));
  return {std::make_unique<LineChart>(tr("Roofline"), ChartAxis{tr("FLOP per byte"), true, plain},
                                      ChartAxis{tr("GFLOP/s"), true, plain}, std::move(series)),
          std::make_unique<NotesScene>(
              byArithmetic ? tr("Limited by arithmetic") : tr("Limited by moving data"), lines)};
}

QString titleOf(Varied varied) {
  constexpr std::array<const char*, variedNames.size()> titles{
      "Batch size",          "M, the rows of A", "K, the terms of each sum",
      "N, the columns of B", "Threads",          "Batch size"};
  return tr(titles[static_cast<size_t>(varied)]);
}

ExplainedChart scalingChart(const Scaling& scaling) {
  std::vector<ChartSeries> series;
  QStringList lines;
  for (const Curve& curve : scaling.curves) {
    ChartSeries one{.name = qt(curve.name), .colour = static_cast<int>(series.size())};
    for (const auto& [value, gflops] : curve.gflops) one.points.emplace_back(value, gflops);
    const QPointF best = std::ranges::max(one.points, {}, &QPointF::y);
    lines << tr("%1: %2 GFLOP/s at %3.").arg(one.name, plain(best.y()), whole(best.x()));
    series.push_back(std::move(one));
  }
  const bool batching = scaling.varied == Varied::Batching;
  if (batching) {
    lines << tr(
        "Both use the same kernels. The loop chooses a route and sets it up for each matrix, and "
        "can neither share a batch among threads nor fold it.");
  }
  lines << tr(
      "Each point is the median of 5 samples on generated values, with the other sizes unchanged. "
      "A line ends where a call would be slow.");
  auto chart =
      std::make_unique<LineChart>(batching ? tr("One call against a loop") : tr("Speed"),
                                  ChartAxis{titleOf(scaling.varied), true, whole},
                                  ChartAxis{tr("GFLOP/s"), true, plain}, std::move(series));
  chart->markX(static_cast<double>(scaling.present), tr("this problem"));
  return {std::move(chart), std::make_unique<NotesScene>(tr("At their best"), lines)};
}

}  // namespace matlens
