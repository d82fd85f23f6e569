// Times one contestant for tests/bench/workloads.py, which writes one request a line:
//
//     load <tab> a=8,4,4 <tab> ...   answered by "ready <tab> how" or "failed <tab> why"
//     time                           answered by the seconds of one call

#include "tests/kernels/contestant.h"

#include <cstring>
#include <iostream>
#include <sstream>

#include "engine/core/stopwatch.h"
#include "engine/plan/parse_problem.h"
#include "engine/problem/operands.h"
#include "engine/problem/problem_text.h"
#include "engine/run/checking.h"
#include "engine/run/run_job.h"
#include "engine/run/timing.h"

using namespace matlens;

namespace {

/// The median over a short turn, after the caches and threads have woken. contestant.py agrees.
Result<double> timeTurn(Execution& execution) {
  constexpr double warmUpSeconds = 0.003;
  constexpr double turnSeconds = 0.01;
  Timing timing;
  for (const Stopwatch clock; clock.seconds() < warmUpSeconds;) MATLENS_CHECK(execution.time(1));
  for (const Stopwatch clock; clock.seconds() < turnSeconds;) {
    MATLENS_TRY(const double seconds, execution.time(1));
    timing.samples.push_back(seconds);
  }
  return timing.median();
}

ProblemText readProblem(const std::string& line) {
  ProblemText text;
  std::istringstream fields(line);
  for (std::string field; std::getline(fields, field, '\t');) {
    const std::string name = field.substr(0, field.find('='));
    for (const auto& known : textFields) {
      if (known.name == name) text.*known.member = field.substr(name.size() + 1);
    }
    for (const auto& known : flagFields) text.*known.member |= known.name == name;
  }
  return text;
}

class Contestant {
 public:
  explicit Contestant(std::string name) : name_(std::move(name)) {}

  Result<std::string> load(const ProblemText& text) {
    fastest_.reset();
    MATLENS_TRY(problem_, parseProblem(text));
    MATLENS_TRY(job_, planJob(problem_, {}, progress_));
    MATLENS_TRY(job_.operands, loadOperands(problem_, job_.options.threads, progress_));
    MATLENS_TRY(job_.out, Tensor::allocate(problem_.dtype, job_.plan.shape));
    double best = HUGE_VAL;
    for (auto& way : bench::waysOf(name_, job_)) {
      MATLENS_TRY(const double seconds, timeTurn(*way));
      if (seconds < best) fastest_ = std::move(way);
      best = std::min(best, seconds);
    }
    if (!fastest_) return fail(ErrorCode::Unavailable, "It has no such product.");
    return check();
  }

  Result<double> time() { return timeTurn(*fastest_); }

 private:
  Result<std::string> check() {
    std::memset(job_.out.data(), 0xff, job_.out.bytes());
    MATLENS_CHECK(fastest_->time(1));
    MATLENS_TRY(const RunNotes notes, fastest_->finish());
    MATLENS_TRY(const Verdict verdict,
                verifyProduct(job_.operation, job_.operands, {job_.out, {notes.sums}},
                              job_.options.threads, progress_));
    if (verdict.grade == Grade::Pass) return notes.route;
    return fail(ErrorCode::BadArgument, "{}: {}", notes.route, verdict.message);
  }

  std::string name_;
  Progress progress_;
  Problem problem_;
  Job job_;
  std::unique_ptr<Execution> fastest_;
};

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  Contestant contestant(count > 1 ? arguments[1] : "cpu");
  for (std::string line; std::getline(std::cin, line); std::cout.flush()) {
    if (line == "time") {
      std::cout << contestant.time().value() << '\n';
    } else if (const auto loaded = contestant.load(readProblem(line))) {
      std::cout << "ready\t" << *loaded << '\n';
    } else {
      const bool unable = loaded.error().code == ErrorCode::Unavailable;
      std::cout << (unable ? "unable\t" : "failed\t") << loaded.error().message << '\n';
    }
  }
}
