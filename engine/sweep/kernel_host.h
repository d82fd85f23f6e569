#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "engine/platform/child_process.h"
#include "engine/sweep/kernel_choice.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// The child process that holds a foreign kernel: app/kernel_host.cpp or resources/kernel_host.py.
/// Tensors lie in shared memory, and each request and reply is one line of JSON.
///
///     {open: {path, function, torch, threads}}  ->  {device, simple, gradients} or {refused}
///     {problem, poison, calls: 1}               ->  calls it once, and leaves the outputs
///     {calls}                                   ->  times it on the last problem
///
/// The reply to a call has `seconds`, `unsupported`, `raised`, `status`, `shape` or `type`.
class KernelHost {
 public:
  struct Abilities {
    std::string device;   ///< "matmul in Python 3.11.2, NumPy 1.24.2"
    bool simple = false;  ///< It has only matlens_gemm.
    bool gradients = false;
  };
  struct Call {
    double seconds = 0;
    std::optional<Diagnosis> finding;  ///< If there is one, there is no output.
  };

  /// With `threads` above 0, the child's OMP_NUM_THREADS is set to it.
  KernelHost(KernelChoice choice, int threads);

  /// Loads the kernel, unless its process is still running.
  Result<void> start(const Progress& progress);
  /// Allows more time for more `work`, in multiplications. Fails as Unavailable if the kernel
  /// declines the problem. After a crash or a hang, the next call starts a new process.
  Result<Call> call(const nlohmann::json& request, double work, const Progress& progress);

  const KernelChoice& choice() const { return choice_; }
  const Abilities& abilities() const { return abilities_; }
  SharedMemory& memory() { return memory_; }
  /// The end of what the kernel printed during the last call.
  const std::string& printed() const { return printed_; }
  /// While `hurried`, a hang is assumed after several times the slowest call so far.
  void setHurried(bool hurried) { hurried_ = hurried; }

 private:
  Result<ChildProcess::Reply> ask(const nlohmann::json& request, double seconds,
                                  const Progress& progress);

  KernelChoice choice_;
  int threads_;
  Abilities abilities_;
  SharedMemory memory_;
  std::unique_ptr<ChildProcess> child_;
  std::string printed_;
  double slowestCall_ = 0;
  bool hurried_ = false;
};

/// Valid UTF-8 without control characters but for tabs and line ends: fit for a terminal or XML.
std::string printable(const std::string& text);

}  // namespace matlens
