#pragma once

#include "engine/verify/evidence.h"

namespace matlens {

/// What an explanation has fitted to the evidence and replayed.
struct Finding {
  Cause cause;
  Fit fit;
  std::string message;
  /// For a lower precision, the method under which every element must then be right.
  std::optional<Method> method;

  Grade grade() const;
  Diagnosis diagnosis() const { return {std::string(nameOf(cause)), message}; }
};
using Findings = std::vector<Finding>;

/// One way to account for an output's errors. A new one is a file and a row in explanation.cpp.
struct Explanation {
  enum class Kind {
    Arithmetic,  ///< A lower precision. It is looked for within the allowance too.
    Structure,   ///< A fault that is looked for within the allowance too.
    Fault,       ///< One that is looked for only where elements are wrong.
  };
  Kind kind;
  Findings (*explain)(const Evidence&);
};

/// All that the explanations find, by how much each reproduces and then by how simple it is.
Findings explain(const Evidence& evidence, bool withPrecisions = true);

/// The finding of a hypothesis that Evidence::fitOf has replayed, if it fits at all.
Findings replayed(const Evidence& evidence, Fit fit, Cause cause, const std::string& message);

}  // namespace matlens
