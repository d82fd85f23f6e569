#include "engine/run/timing.h"

#include <algorithm>

#include "engine/core/stopwatch.h"

namespace matlens {
namespace {

constexpr double warmUpSeconds = 0.02;   // Caches, thread pools and clock speed settle.
constexpr double sampleSeconds = 50e-6;  // A thousand times the cost of reading the clock.
constexpr double budgetSeconds = 0.15;   // A run of four back ends still answers within a second.
constexpr double slowCallSeconds = 2;    // Warming up is lost in a call this long.
constexpr Index mostCallsPerSample = 4096;  // Ends the doubling for a call that does nothing.
constexpr size_t mostSamples = 200;         // More would only lengthen the document.

}  // namespace

Result<Timing> measure(Execution& execution, const RunOptions& options, Progress& progress) {
  const int repeats = options.repeats;
  Timing timing;
  const auto sample = [&]() -> Result<double> {
    MATLENS_TRY(const double seconds, execution.time(timing.callsPerSample));
    MATLENS_CHECK(progress.check());
    return seconds;
  };

  const Stopwatch warmUp;
  MATLENS_TRY(double seconds, sample());
  if (!options.warmUp || (repeats == 0 && seconds > slowCallSeconds)) return Timing{{seconds}};
  const auto isTooShort = [&] {
    return seconds < sampleSeconds && timing.callsPerSample < mostCallsPerSample;
  };
  while (isTooShort() || warmUp.seconds() < warmUpSeconds) {
    if (isTooShort()) timing.callsPerSample *= 2;
    MATLENS_TRY(seconds, sample());
  }

  const double fewest = seconds > budgetSeconds ? 3 : 7;
  const Stopwatch elapsed;
  double done = 0;
  while (done < 1) {
    MATLENS_TRY(seconds, sample());
    timing.samples.push_back(seconds / static_cast<double>(timing.callsPerSample));
    const auto taken = static_cast<double>(timing.samples.size());
    done = repeats > 0 ? taken / repeats
                       : std::max(taken / mostSamples,
                                  std::min(taken / fewest, elapsed.seconds() / budgetSeconds));
    progress.setFraction(done);
  }
  return timing;
}

}  // namespace matlens
