#include "app/commands/planned.h"

#include <fmt/format.h>

#include "app/terminal.h"
#include "engine/plan/explain.h"
#include "engine/plan/parse_problem.h"

namespace matlens {
namespace {

/// "8", "batch=8" or "24 = 4×6"
std::string cellText(const AlignedAxis& axis, const AxisCell& cell) {
  const std::string size = sizeLabel(axis, cell);
  const std::string note = noteLabel(cell);
  return note.empty() ? size : cell.note.empty() ? note + "=" + size : size + " = " + note;
}

}  // namespace

std::string drawAlignment(const std::vector<AlignedAxis>& axes) {
  std::vector<std::vector<std::string>> rows{{""}};
  std::vector<std::string> marks{""};
  for (const AlignedAxis& axis : axes) {
    rows[0].emplace_back(nameOf(axis.role));
    marks.emplace_back(axis.clashes() ? "^^^" : "");
  }
  for (const auto& [name, member] : alignedTensors) {
    std::vector<std::string> row{std::string(name)};
    for (const AlignedAxis& axis : axes) {
      const auto& cell = axis.*member;
      row.push_back(cell ? cellText(axis, *cell) : "");
    }
    if (std::ranges::count(row, "") < std::ssize(axes)) rows.push_back(row);
  }
  if (std::ranges::count(marks, "^^^") > 0) rows.push_back(marks);
  return formatColumns(rows);
}

Result<Planned> plan(const ProblemText& text, Answer& answer) {
  MATLENS_TRY(Problem problem, parseProblem(text));
  return plan(text, std::move(problem), answer);
}

Result<Planned> plan(const ProblemText& text, Problem problem, Answer& answer) {
  Inference inference = infer(problem);
  answer.text = headline(problem, inference.plan) + "\n";
  if (inference.plan) {
    answer.text += summary(problem, *inference.plan) + "\n\n";
    return Planned{std::move(problem), std::move(inference)};
  }
  answer.text += "\n" + drawAlignment(inference.axes) + "\n";
  Error error = inference.plan.error();
  for (const Fix& fix : suggestFixes(text, problem)) {
    error.fixes.push_back(describeFix(fix));
  }
  return Failure(error);
}

std::string listSteps(const std::vector<Step>& steps) {
  std::string lines;
  int number = 0;
  for (const auto& [title, text] : steps)
    lines += fmt::format("{}. {}. {}\n", ++number, title, text);
  return lines;
}

Json stepsJson(const std::vector<Step>& steps) {
  Json list = Json::array();
  for (const auto& [title, text] : steps) list.push_back({{"title", title}, {"text", text}});
  return list;
}

std::string describeFix(const Fix& fix) { return fix.label + ": " + toArguments(fix.text); }

Json toJson(const SymbolicShape& shape) {
  Json sizes = Json::array();
  for (const SymbolicSize& size : shape)
    sizes.push_back(size.isKnown() ? Json(size.value) : Json(formatSize(size)));
  return sizes;
}

}  // namespace matlens
