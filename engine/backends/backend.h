#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "engine/backends/options.h"
#include "engine/core/progress.h"
#include "engine/operations/product/plan.h"
#include "engine/operations/sum_traits.h"

namespace matlens {

/// Everything a back end needs. It outlives the Execution made from it.
struct Job {
  Matmul operation;
  Plan plan;
  Operands operands;
  Tensor out;
  RunOptions options;  ///< With `threads` settled.
  Progress* progress = nullptr;

  TensorTypes types() const {
    return {operation.dtype, operands.a.dtype(), operands.b.dtype(),
            operation.epilogue.readsAddend() ? operands.addend.dtype() : operation.dtype,
            out.dtype()};
  }
};

struct RunNotes {
  std::string route;  ///< How the product was computed, in a sentence.
  SumTraits sums;
  std::optional<Transfers> transfers;
};

/// A product made ready to run. Preparing it may look at shapes, but never at values.
class Execution {
 public:
  virtual ~Execution() = default;

  /// Computes the product `calls` times and returns the seconds that took.
  virtual Result<double> time(Index calls) = 0;
  /// Leaves the product in Job::out.
  virtual Result<RunNotes> finish() = 0;
};

struct Backend {
  using Prepare = std::function<Result<std::unique_ptr<Execution>>(const Job&)>;

  std::string name;   ///< "cpu"
  std::string title;  ///< "CPU, tuned"
  /// What it would run on, or why it cannot run.
  std::function<Result<std::string>(const RunOptions&)> probe;
  Prepare prepare;
  bool foreign = false;  ///< It runs a user's kernel, which declares nothing about its sums.
};

std::span<const Backend> builtInBackends();

/// An Execution that times a function on this processor.
std::unique_ptr<Execution> hostExecution(std::string route, std::function<void()> compute,
                                         SumTraits sums = {});

}  // namespace matlens
