#include <engine/run/runner.h>

int main() {  // NOLINT(bugprone-exception-escape)
  matlens::Progress progress;
  const auto results = matlens::runProblem({.a = "3,24", .b = "24,4", .heads = "4"}, {}, progress);
  if (!results) return 2;
  const matlens::Report& report = results->report;
  fmt::print("{} {}\n", matlens::formatShape(report.shape), nameOf(report.runs[0].verdict->grade));
}
