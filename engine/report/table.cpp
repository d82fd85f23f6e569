#include "engine/report/table.h"

#include <fmt/format.h>

#include "engine/core/text.h"

namespace matlens {
namespace {

std::string timingFields(const Report& report, const Timing& timing) {
  if (timing.samples.empty()) return ",,,0,,";
  return fmt::format("{},{},{},{},{},{}", timing.median(), timing.minimum(), timing.spread(),
                     timing.samples.size(), timing.billionsPerSecond(report.flop),
                     timing.billionsPerSecond(report.bytes));
}

std::string transferFields(const Run& run) {
  if (!run.transfers) return ",";
  return fmt::format("{},{}", run.transfers->uploadSeconds, run.transfers->downloadSeconds);
}

std::string verdictFields(const Run& run) {
  if (!run.verdict) return ",,,,,";
  const Verdict& verdict = *run.verdict;
  std::string ids;
  for (const Diagnosis& diagnosis : verdict.diagnoses)
    ids += (ids.empty() ? "" : " ") + diagnosis.id;
  return fmt::format("{},{},{},{},{},{}", nameOf(verdict.grade), verdict.absolute.value,
                     verdict.relative.value, verdict.ulps.value, verdict.share.value, csvText(ids));
}

}  // namespace

std::string csvText(const std::string& text) {
  const char* guard = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  return fmt::format("\"{}{}\"", guard, replaceAll(text, "\"", "\"\""));
}

ResultsTable::Row ResultsTable::headings() {
  return {"Back end", "Median",        "Fastest",       "Spread",     "GFLOP/s",
          "GB/s",     "Against naive", "Largest error", "Of allowed", "Verdict"};
}

ResultsTable::Row ResultsTable::row(const Report& report, const Run& run) {
  const Timing& timing = run.timing;
  const auto speedUp = report.speedUp(run);
  Row row{run.title,
          formatSeconds(timing.median()),
          formatSeconds(timing.minimum()),
          timing.samples.size() > 1 ? fmt::format("{:.1f}%", timing.spread() * 100) : "–",
          formatNumber(timing.billionsPerSecond(report.flop)),
          formatNumber(timing.billionsPerSecond(report.bytes)),
          speedUp ? formatNumber(*speedUp) + "×" : "–",
          run.verdict ? formatNumber(run.verdict->absolute.value, 2) : "–",
          run.verdict ? formatShare(run.verdict->share.value) : "–",
          std::string(run.verdict ? nameOf(run.verdict->grade) : "not verified")};
  if (timing.samples.empty()) std::fill(&row[Median], &row[LargestError], "–");
  return row;
}

std::string describeProblem(const Report& report) {
  const ProblemText& text = report.text;
  const auto mark = [](bool transpose, bool adjoint) {
    return adjoint ? "ᴴ" : transpose ? "ᵀ" : "";
  };
  return fmt::format("{}{} × {}{} → {} · {} · {}", formatShape(report.shapeA),
                     mark(text.transposeA, text.adjointA), formatShape(report.shapeB),
                     mark(text.transposeB, text.adjointB), formatShape(report.shape),
                     describeTypes(report.types), countOf(report.threads, "thread"));
}

std::string describeMethod(const Run& run) {
  if (run.timing.samples.empty()) return run.route;
  std::string text =
      fmt::format("{} {} of {}.", run.route, countOf(std::ssize(run.timing.samples), "sample"),
                  countOf(run.timing.callsPerSample, "call"));
  if (run.transfers) {
    text += fmt::format(" Not included: upload {}, download {}.",
                        formatSeconds(run.transfers->uploadSeconds),
                        formatSeconds(run.transfers->downloadSeconds));
  }
  return text;
}

std::string describeVerdict(const Verdict& verdict) {
  std::string text = verdict.message;
  for (const Diagnosis& diagnosis : verdict.diagnoses) text += " " + diagnosis.message;
  return text;
}

std::vector<std::string> describeErrors(const Verdict& verdict, const Shape& shape) {
  std::vector<std::string> lines;
  const auto add = [&](const Extreme& extreme, std::string_view name, const std::string& value) {
    if (extreme.element < 0) return;
    lines.push_back(
        fmt::format("{} {} at {}", name, value, formatShape(unravel(extreme.element, shape))));
  };
  add(verdict.share, "share of allowed", formatShare(verdict.share.value));
  add(verdict.absolute, "absolute", formatNumber(verdict.absolute.value));
  add(verdict.relative, "relative", formatNumber(verdict.relative.value));
  add(verdict.ulps, "in ULP", formatNumber(verdict.ulps.value));
  return lines;
}

std::string toCsv(std::span<const Report> reports) {
  std::string csv =
      "backend,device,a,b,out,dtype,threads,median_s,min_s,spread,samples,gflops,gbps,upload_s,"
      "download_s,verdict,absolute,relative,ulps,share,diagnoses,command\r\n";
  for (const Report& report : reports) {
    for (const Run& run : report.runs) {
      csv += fmt::format("{},{},{},{},{},{},{},{},{},{},{}\r\n", csvText(run.backend),
                         csvText(run.device), csvText(formatShape(report.shapeA)),
                         csvText(formatShape(report.shapeB)), csvText(formatShape(report.shape)),
                         traits(report.types.common).name, report.threads,
                         timingFields(report, run.timing), transferFields(run), verdictFields(run),
                         csvText(report.command));
    }
  }
  return csv;
}

}  // namespace matlens
