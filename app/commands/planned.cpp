#include "app/commands/planned.h"

#include <fmt/format.h>

#include "app/terminal.h"
#include "engine/plan/explain.h"
#include "engine/plan/fixes.h"

namespace matlens {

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
      row.push_back(
          !cell ? "" : sizeLabel(axis, *cell) + (cell->note.empty() ? "" : " = " + cell->note));
    }
    if (std::ranges::count(row, "") < std::ssize(axes)) rows.push_back(row);
  }
  if (std::ranges::count(marks, "^^^") > 0) rows.push_back(marks);
  return formatColumns(rows);
}

Result<Planned> plan(const ProblemText& text, Answer& answer) {
  MATLENS_TRY(Problem problem, parseProblem(text));
  Inference inference = infer(problem);
  answer.text = headline(problem, inference.plan) + "\n";
  if (inference.plan) {
    answer.text += summary(problem, *inference.plan) + "\n\n";
    return Planned{std::move(problem), std::move(inference)};
  }
  answer.text += "\n" + drawAlignment(inference.axes) + "\n";
  Error error = inference.plan.error();
  for (const Fix& fix : suggestFixes(text, problem)) {
    error.fixes.push_back(fmt::format("{}: {}", fix.label, toArguments(fix.text)));
  }
  return Failure(error);
}

}  // namespace matlens
