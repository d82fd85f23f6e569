#include "tests/gpu/conformance.h"

#include <fmt/format.h>

#include <random>

#include "engine/gradient/gradient.h"
#include "engine/report/table.h"
#include "engine/run/run_job.h"
#include "tests/support/random_problem.h"

namespace matlens::test {
namespace {

std::vector<ProblemText> problemsAt(Scale scale) {
  std::vector<ProblemText> problems{
      {.a = "65536,2,2", .b = "65536,2,2", .dtype = "f16"},
      {.a = "3,45000,1,4", .b = "45000,4,4", .addend = "3,1,1,4"},
      {.a = "2,4096", .b = "4096,2", .dtype = "f16", .fill = "ones"},
      {.a = "2,4096", .b = "4096,2", .dtype = "bf16", .fill = "uniform"},
      {.a = "3,0", .b = "0,5", .addend = "3,1", .beta = "2"},
      {.a = "3,0", .b = "0,5", .addend = "3,5"},
      {.a = "6,4,1", .b = "4,5", .dtype = "c64", .adjointA = true},
      {.a = "4", .b = "4", .dtype = "c128", .adjointA = true, .adjointB = true},
      {.a = "3,8,32",
       .b = "3,8,16",
       .heads = "4",
       .kvHeads = "2",
       .dtype = "f16",
       .transposeB = true},
      {.a = "3,1,4,8", .b = "5,8,4", .addend = "[]"},
      {.a = "2,3", .b = "4096,3,2", .dtype = "f16", .fill = "ones"},
      {.a = "3,1", .b = "5,1,3", .dtype = "c64", .transposeB = true, .adjointA = true}};
  std::mt19937 random(1);  // NOLINT(*-seed): the set is the same every time.
  const Pick pick = [&](Index lowest, Index highest) {
    return lowest + static_cast<Index>(random() % (highest - lowest + 1));
  };
  for (int i = 0; i < 300; ++i) problems.push_back(randomProblem(pick, 9));
  if (scale == Scale::Small) return problems;

  for (int i = 0; i < 100; ++i) problems.push_back(randomProblem(pick, 200));
  for (const DType type : allDTypes) {
    const std::string name(traits(type).name);
    for (const char* fill : {"normal", "uniform"}) {
      problems.push_back({.a = "512,1024", .b = "1024,512", .dtype = name, .fill = fill});
      problems.push_back({.a = "16,65536", .b = "65536,16", .dtype = name, .fill = fill});
      problems.push_back({.a = "4,128,768",
                          .b = "4,128,768",
                          .heads = "12",
                          .dtype = name,
                          .fill = fill,
                          .transposeB = true});
    }
  }
  problems.push_back({.a = "47000,8", .b = "8,47000", .dtype = "f16"});
  problems.push_back({.a = "3,28000,8", .b = "3,8,28000", .dtype = "bf16"});
  problems.push_back({.a = "270000000,8", .b = "8,1", .dtype = "f16", .fill = "integers"});
  return problems;
}

/// The reports of the product, or of both gradients.
Result<std::vector<Report>> attempt(const ProblemText& text, bool gradients, const Backend& backend,
                                    const RunOptions& options) {
  Progress progress;
  if (!gradients) {
    MATLENS_TRY(const Results results, runProblem(text, options, progress, {&backend, 1}));
    return std::vector{results.report};
  }
  MATLENS_TRY(const GradientInputs inputs, loadGradientInputs(text, {}, 0, progress));
  MATLENS_TRY(const auto results, runGradients(inputs, options, progress, {&backend, 1}));
  return std::vector{results[0].report, results[1].report};
}

struct Tally {
  int passed = 0, failed = 0, skipped = 0;
};

void checkEveryContender(const ProblemText& text, bool gradients, const Backend& backend, int gpu,
                         Tally& tally) {
  const std::string name = (gradients ? "grad " : "run ") + toArguments(text);
  for (size_t contender = 0;; ++contender) {
    const auto reports = attempt(text, gradients, backend,
                                 {.backends = {backend.name},
                                  .warmUp = false,
                                  .gpu = {.device = gpu, .contender = contender}});
    if (!reports) {
      if (reports.error().field == "contender" && contender > 0) return;
      const bool tooLarge = reports.error().message.find("This run needs") != std::string::npos;
      ++(tooLarge ? tally.skipped : tally.failed);
      return fmt::print("{} {}\n  {}\n", tooLarge ? "SKIPPED" : "FAILED", name,
                        reports.error().message);
    }
    for (const Report& report : *reports) {
      ++(report.allPass() ? tally.passed : tally.failed);
      if (!report.allPass())
        fmt::print("FAILED {}\n  {} {}\n", name, report.runs[0].route,
                   describeVerdict(report.runs[0].verdict.value()));
    }
  }
}

}  // namespace

bool checkConformance(const Backend& backend, Scale scale, int gpu) {
  Tally tally;
  for (const ProblemText& text : problemsAt(scale)) {
    for (const bool gradients : {false, true})
      checkEveryContender(text, gradients, backend, gpu, tally);
  }
  fmt::print("{} passed, {} failed, {} skipped\n", tally.passed, tally.failed, tally.skipped);
  return tally.failed == 0;
}

}  // namespace matlens::test
