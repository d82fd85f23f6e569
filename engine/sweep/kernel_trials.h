#pragma once

#include "engine/backends/backend.h"
#include "engine/sweep/arena.h"
#include "engine/sweep/kernel_host.h"

namespace matlens {

/// What calling a kernel has shown, beyond the values of its output.
struct Observations {
  std::optional<Diagnosis> finding;
  bool hasOutput = false;  ///< Not after a crash, for one.
  bool timed = false;      ///< Every timed call ran without a finding.
  std::string printed;     ///< By the first call, or by the one that failed.

  /// A finding fails the kernel whatever its values are, and comes first among the diagnoses.
  Verdict amend(Verdict verdict) const;
};

/// Calls a foreign kernel on one problem, with different poisons in and around its buffers. Where
/// the output changes with the poison, that tells what the kernel read.
class KernelTrials {
 public:
  using Judge = std::function<Result<Grade>(const std::vector<Tensor>&)>;
  struct Task {
    KernelLayout layout = KernelLayout::RowMajor;
    std::optional<Tensor> dout;   ///< With it, the kernel is asked for the gradients.
    std::vector<Tensor> outputs;  ///< Out, or dA and dB. They get the values to be verified.
    Judge judge;
  };

  KernelTrials(KernelHost& host, const Problem& problem, const Job& job, Task task);

  /// Makes the first call, or later as many as are asked for. After a finding it makes none.
  Result<double> time(Index calls);
  /// Makes the remaining trials. `time` must have been called.
  Result<Observations> finish();

 private:
  /// Without a layout, transposed operands are contiguous too.
  Result<Arena> arrange(std::optional<KernelLayout> layout) const;
  nlohmann::json describe(const Arena& arena) const;
  Result<void> call(const nlohmann::json& request, Index calls);
  /// Returns whether there is still no finding.
  Result<bool> trial(Arena& arena, Poison outputs, Poison guards);
  void keep(const Arena& arena) const;

  Result<void> varyOutputs();
  Result<void> varyGuards();
  Result<void> varyLayout();

  KernelHost& host_;
  const Problem& problem_;
  const Job& job_;
  Task task_;
  std::optional<Arena> arena_;
  Observations seen_;
  double seconds_ = 0;  ///< Of the last call.
};

}  // namespace matlens
