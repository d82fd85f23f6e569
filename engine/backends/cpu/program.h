#pragma once

#include <memory>

#include "engine/backends/cpu/steps.h"

namespace matlens::cpu {

/// A scheduled product with its scratch memory, ready to run any number of times.
class Program {
 public:
  static Result<std::shared_ptr<Program>> make(const KernelModule& module, const KernelCall& call,
                                               Schedule schedule);
  Program(const KernelModule& module, const KernelCall& call, Schedule schedule,
          std::shared_ptr<std::byte> scratch);

  /// Returns false if split float16 met an infinity or NaN, so that Out is not to be trusted.
  bool run() const;

 private:
  bool makeStepsOf(int thread, const StepSink& sink) const;

  Work work_;
  std::shared_ptr<std::byte> scratch_;
  /// Each thread's steps, if they are few. Otherwise they are made afresh on each run.
  std::vector<std::vector<KernelStep>> recorded_;
};

}  // namespace matlens::cpu
