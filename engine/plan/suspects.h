#pragma once

#include "engine/plan/fixes.h"
#include "engine/plan/inference.h"

namespace matlens {

/// Something that multiplies, but is often not what was meant.
struct Suspect {
  std::string_view id;
  std::string message;
  std::optional<Fix> fix;
};

/// The gravest first. There are none unless the shapes multiply.
std::vector<Suspect> findSuspects(const ProblemText& text, const Problem& problem,
                                  const Inference& inference);

}  // namespace matlens
