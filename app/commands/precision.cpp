#include "app/commands/planned.h"
#include "app/terminal.h"
#include "engine/core/text.h"
#include "engine/run/what_if.h"

namespace matlens {
namespace {

Json toJson(const ErrorAtDepth& error) {
  return {{"k", error.depth},
          {"relative", std::isinf(error.relative) ? Json("Infinity") : Json(error.relative)}};
}

Result<void> execute(const Arguments& arguments, Answer& answer) {
  MATLENS_TRY(const Planned planned, plan(arguments.problem, answer));
  Progress progress;
  MATLENS_TRY(const std::vector<WhatIf> whatIfs, simulateWhatIfs(planned.problem, progress));
  std::vector<std::vector<std::string>> rows(whatIfs[0].curve.size() + 2);
  rows.front() = {"K"};
  rows.back() = {formatCount(whatIfs[0].here.depth) + ", this problem"};
  for (const WhatIf& whatIf : whatIfs) {
    Json json{{"name", whatIf.name}, {"here", toJson(whatIf.here)}, {"curve", Json::array()}};
    rows.front().push_back(whatIf.name);
    for (size_t i = 0; i < whatIf.curve.size(); ++i) {
      json["curve"].push_back(toJson(whatIf.curve[i]));
      if (rows[i + 1].empty()) rows[i + 1].push_back(formatCount(whatIf.curve[i].depth));
      rows[i + 1].push_back(formatNumber(whatIf.curve[i].relative, 2));
    }
    rows.back().push_back(formatNumber(whatIf.here.relative, 2));
    answer.json["what_ifs"].push_back(json);
  }
  answer.text +=
      "Typical relative error of a sum of K terms, taken in order\n" + formatColumns(rows);
  return {};
}

}  // namespace

Command precisionCommand() {
  return {.name = "precision",
          .help = "Show what TF32 inputs or 16-bit sums would cost, against K",
          .takes = Takes::Problem,
          .execute = execute};
}

}  // namespace matlens
