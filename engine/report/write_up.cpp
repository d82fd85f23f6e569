#include "engine/report/write_up.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/plan/explain.h"
#include "engine/report/markup.h"
#include "engine/report/table.h"

namespace matlens {
namespace {

std::string shortened(const std::string& text) {
  constexpr size_t most = 300;  // Typed values are there in full in the command.
  return text.size() > most ? text.substr(0, text.rfind(' ', most)) + " …" : text;
}

void writeProblem(const WriteUp& writeUp, const Inference& inference, Markup& out) {
  out.heading(2, "Problem");
  Markup::Rows rows{{"Field", "Value"}};
  for (const auto& field : textFields) {
    const std::string value(trimmed(writeUp.text.*field.member));
    if (!value.empty()) rows.push_back({std::string(field.name), shortened(value)});
  }
  for (const auto& field : flagFields) {
    if (writeUp.text.*field.member) rows.push_back({std::string(field.name), "yes"});
  }
  out.table(rows);
  std::vector<std::string> steps;
  for (const Step& step : inference.steps)
    steps.push_back(fmt::format("{}: {}", step.title, step.text));
  out.list(steps);
}

void writeTable(const Report& report, Markup& out) {
  const auto cells = [](const ResultsTable::Row& row) {
    return std::vector(row.begin(), row.end());
  };
  Markup::Rows rows{cells(ResultsTable::headings())};
  for (const Run& run : report.runs) rows.push_back(cells(ResultsTable::row(report, run)));
  out.table(rows);
}

void writeRun(const Report& report, const Run& run, Markup& out) {
  out.heading(3, fmt::format("{}: {}", run.title,
                             run.verdict ? nameOf(run.verdict->grade) : "not verified"));
  std::vector<std::string> lines;
  if (run.verdict) {
    out.paragraph(run.verdict->message);
    for (const auto& diagnosis : run.verdict->diagnoses)
      lines.push_back(fmt::format("Diagnosis ({}): {}", diagnosis.id, diagnosis.message));
    for (const std::string& spot : run.verdict->blindSpots)
      lines.push_back("Not exposed by this data: " + spot);
    if (const auto errors = describeErrors(*run.verdict, report.shape); !errors.empty())
      lines.push_back(fmt::format("Largest errors: {}.", fmt::join(errors, "; ")));
  }
  if (!run.timing.samples.empty())
    lines.push_back(fmt::format("{}. {}", run.device, describeMethod(run)));
  out.list(lines);
}

std::string machineOf(const Report& report) {
  return fmt::format("{}, {}.", report.processor, countOf(report.threads, "thread"));
}

void write(const WriteUp& writeUp, const Inference& inference, Markup& out) {
  out.heading(1, headline(writeUp.problem, inference.plan));
  out.paragraph(inference.plan ? summary(writeUp.problem, *inference.plan)
                               : "These shapes do not multiply. " + inference.plan.error().message);
  if (const std::optional<Report>& report = writeUp.report) {
    out.heading(2, "Results");
    writeTable(*report, out);
    for (const Run& run : report->runs) writeRun(*report, run, out);
    for (const SkippedBackend& skipped : report->skipped)
      out.paragraph(fmt::format("{} was not available. {}", skipped.title, skipped.reason));
    out.heading(2, "Machine");
    out.paragraph(machineOf(*report));
  }
  out.heading(2, "To repeat it");
  out.code(writeUp.report
               ? writeUp.report->command
               : fmt::format("matlens-cli {} {}",
                             inference.plan && !writeUp.problem.hasUnknowns() ? "run" : "shape",
                             toArguments(writeUp.text)));
  writeProblem(writeUp, inference, out);
  for (const Report& pinned : writeUp.pinned) {
    out.heading(2, "Pinned: " + describeProblem(pinned));
    writeTable(pinned, out);
    out.paragraph(machineOf(pinned));
    out.code(pinned.command);
  }
  for (const Figure& figure : writeUp.figures) {
    out.heading(2, figure.title);
    out.image(figure.source, figure.description);
  }
}

}  // namespace

std::string toHtml(const WriteUp& writeUp, bool dark) {
  const Inference inference = infer(writeUp.problem);
  Markup out(Markup::Format::Html);
  write(writeUp, inference, out);
  return htmlPage(headline(writeUp.problem, inference.plan), out.text(), dark);
}

std::string toMarkdown(const WriteUp& writeUp) {
  Markup out(Markup::Format::Markdown);
  write(writeUp, infer(writeUp.problem), out);
  return out.text();
}

}  // namespace matlens
