#pragma once

#include <QString>
#include <vector>

#include "engine/problem/problem_text.h"

namespace matlens {

struct Example {
  QString name;
  ProblemText text;
  bool first = false;  ///< The one that a newcomer sees.
};

const std::vector<Example>& examples();
const ProblemText& firstExample();

}  // namespace matlens
