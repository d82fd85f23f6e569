// The built-in back ends as contestants.

#include <algorithm>

#include "tests/kernels/contestant.h"

namespace matlens::bench {

Ways waysOf(std::string_view name, const Job& job) {
  Ways ways;
  ways.push_back(std::ranges::find(builtInBackends(), name, &Backend::name)->prepare(job).value());
  return ways;
}

}  // namespace matlens::bench
