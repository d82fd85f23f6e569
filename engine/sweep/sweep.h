#pragma once

#include <functional>

#include "engine/core/progress.h"
#include "engine/sweep/sweep_request.h"
#include "engine/verify/verdict.h"

namespace matlens {

struct Outcome {
  Case sample;
  ProblemText text;
  std::optional<Grade> grade;  ///< Nothing if the case was skipped; `message` then says why.
  std::string message;
  std::vector<Diagnosis> diagnoses;
  std::string printed;  ///< By a foreign kernel that did not pass.
  std::string command;  ///< Repeats it.
  double seconds = 0;

  bool failed() const { return grade && *grade != Grade::Pass; }
  /// That of the first diagnosis, or "unexplained".
  std::string id() const { return diagnoses.empty() ? "unexplained" : diagnoses[0].id; }
};

/// The failures that have the same first diagnosis.
struct FailureGroup {
  Index count = 0;
  Outcome smallest;
};

struct SweepReport {
  std::string subject;               ///< "kernel.py:matmul", or the back ends
  std::string device;                ///< What it ran on.
  std::vector<Outcome> outcomes;     ///< One for each case, in the order run.
  std::vector<FailureGroup> groups;  ///< The most telling first.
  std::string pattern;               ///< What the failing cases have in common, if that is clear.
  std::vector<std::string> notes;    ///< What was left out, and why.
  double seconds = 0;

  Index failed() const;
  Index skipped() const;
};

/// Is told of a sweep as it goes, on the sweep's thread.
struct SweepObserver {
  std::function<void(const std::vector<Case>&)> planned;
  std::function<void(const Outcome&)> finished;
};

/// Runs and verifies every case, and shrinks what fails.
Result<SweepReport> runSweep(const SweepRequest& request, Progress& progress,
                             const SweepObserver& observer = {});

}  // namespace matlens
