#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/backends/options.h"
#include "engine/core/dtype.h"
#include "engine/problem/problem_text.h"
#include "engine/verify/verdict.h"

namespace matlens {

struct Timing {
  std::vector<double> samples;  ///< Seconds per call, in the order taken.
  Index callsPerSample = 1;     ///< Very short calls are timed in groups.

  double quantile(double fraction) const;
  double median() const { return quantile(0.5); }
  double minimum() const { return quantile(0); }
  /// The interquartile range as a share of the median.
  double spread() const;
  /// Of an amount of work done by each call, in billions a second.
  double billionsPerSecond(double amount) const;
};

struct Run {
  std::string backend;
  std::string title;
  std::string device;
  std::string route;
  Timing timing;
  std::optional<Transfers> transfers;
  std::optional<Verdict> verdict;
};

struct SkippedBackend {
  std::string backend;
  std::string title;
  std::string reason;
};

/// The findings of one run, without its tensors: what tables show and files store.
struct Report {
  ProblemText text;
  /// Recorded as well, so that the report opens where the operands' files are absent.
  Shape shapeA, shapeB, shapeAddend;
  TensorTypes types;
  Shape shape;
  double flop = 0;
  double bytes = 0;

  std::string processor;
  int threads = 1;
  std::string command;  ///< Repeats the run.

  std::vector<Run> runs;
  std::vector<SkippedBackend> skipped;

  bool allPass() const;
  /// How many times faster than the naive reference, if that was run.
  std::optional<double> speedUp(const Run& run) const;
};

}  // namespace matlens
