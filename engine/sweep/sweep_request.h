#pragma once

#include "engine/backends/options.h"
#include "engine/sweep/case.h"

namespace matlens {

/// A sweep as it was typed, in the window or on the command line. An empty field takes its default.
struct SweepText {
  /// Its types, which may be a list, its dialect, arithmetic and seed. With A and B, the one case.
  ProblemText problem;
  KernelText kernel;  ///< Without a name, the back ends of the RunOptions are tested.
  std::string with, without, multiple, cases, shard;
};

struct SweepRequest {
  std::optional<KernelChoice> kernel;
  RunOptions options;
  Scope scope;
  std::optional<Case> given;
  Index cases = 400;
  std::uint64_t seed = 0;
  Index shard = 0, shards = 1;
};

/// What is tested unless the user narrows or widens it.
Features defaultFeatures(bool foreign);

Result<SweepRequest> parseSweep(const SweepText& text, const RunOptions& options);

}  // namespace matlens
