#pragma once

#include <thread>

#include "engine/sweep/kernel_host.h"
#include "engine/sweep/sweep.h"

namespace matlens {

/// What a sweep tests: a foreign kernel, or some of our back ends side by side.
class SweepTarget {
 public:
  SweepTarget(const SweepRequest& request, const Progress& owner);

  /// Loads or probes it, narrows the scope to what it can be given, and says so in the report.
  Result<void> open(SweepReport& report);
  const Scope& scope() const { return scope_; }
  /// The case must be within the scope.
  Result<Outcome> run(const Case& sample);
  void setHurried(bool hurried);

 private:
  Result<void> openKernel(SweepReport& report);
  Result<void> openBackends(SweepReport& report);
  Result<void> runProduct(Outcome& outcome);
  Result<void> runGradients(Outcome& outcome);
  void record(const std::string& source, const Verdict& verdict, Outcome& outcome) const;

  Scope scope_;
  RunOptions options_;
  bool given_;
  std::optional<KernelHost> host_;
  /// Each case reports its own stages here, which would hide those of the sweep.
  Progress progress_;
  std::jthread relay_;  ///< Passes the owner's cancellation on.
};

}  // namespace matlens
