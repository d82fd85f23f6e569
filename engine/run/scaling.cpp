#include "engine/run/scaling.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/core/stopwatch.h"
#include "engine/core/text.h"
#include "engine/plan/inference.h"
#include "engine/plan/parse_problem.h"
#include "engine/platform/processor.h"
#include "engine/run/run_job.h"

namespace matlens {
namespace {

constexpr double slowCallSeconds = 0.3;  // Keeps a sweep of ten points within a short wait.
constexpr double mostBytes = 1e9;        // Generating more would take longer than timing it.
constexpr int samplesPerPoint = 5;       // The fewest whose median ignores two disturbed ones.

/// The `cpu` back end as a caller without a batched product would use it: one call for each matrix.
class CallLoop : public Execution {
 public:
  CallLoop(const Job& job, cpu::Kernels kernels) : job_(job), item_(job), kernels_(kernels) {
    item_.plan.product.batch.clear();
  }

  Result<double> time(Index calls) override {
    const Axes& batch = job_.plan.product.batch;
    const Stopwatch stopwatch;
    for (Index call = 0; call < calls * totalSize(batch) && !job_.progress->cancelled(); ++call) {
      const Offsets at = offsetsAt(batch, call % totalSize(batch));
      item_.operands.a = from(job_.operands.a, at.a);
      item_.operands.b = from(job_.operands.b, at.b);
      item_.out = from(job_.out, at.out);
      MATLENS_TRY(last_, cpu::prepare(item_, kernels_));
      MATLENS_CHECK(last_->time(1));
    }
    return stopwatch.seconds();
  }

  Result<RunNotes> finish() override { return last_ ? last_->finish() : RunNotes(); }

 private:
  /// Only its address is used.
  static Tensor from(const Tensor& tensor, Index element) {
    std::byte* address = tensor.data() + element * traits(tensor.dtype()).bytes;
    return {tensor.dtype(), {}, {std::shared_ptr<std::byte>(), address}};
  }

  const Job& job_;
  Job item_;
  cpu::Kernels kernels_;
  std::unique_ptr<Execution> last_;
};

std::array<Backend, 2> batchedAndLooped() {
  std::array backends{cpuBackend(), cpuBackend()};
  backends[0].title = "One batched call";
  backends[1].name = "loop";
  backends[1].title = "A loop of calls";
  backends[1].prepare = [](const Job& job) -> Result<std::unique_ptr<Execution>> {
    MATLENS_TRY(const cpu::Kernels kernels, cpu::loadKernels(job.options));
    return std::make_unique<CallLoop>(job, kernels);
  };
  return backends;
}

/// The shapes of a problem as matrices, before any transpose, with one size that can be set.
class Resizable {
 public:
  Resizable(const Problem& problem, const Plan& plan, Varied varied)
      : problem_(problem), plan_(plan), varied_(varied) {
    Shape batch = plan.batch.empty() ? Shape{1} : plan.batch;
    const auto asMatrices = [&](const Operand& operand, const MatrixLayout& matrix) {
      Shape shape(operand.shape.begin(), operand.shape.end() - std::min<Index>(operand.rank(), 2));
      if (shape.size() < batch.size()) shape.insert(shape.begin(), batch.size() - shape.size(), 1);
      shape.insert(shape.end(), {matrix.rows, matrix.columns});
      return shape;
    };
    a_ = asMatrices(problem.a, plan.a);
    b_ = asMatrices(problem.b, plan.b);
    batchAxis_ = std::ranges::max_element(batch) - batch.begin();
    present_ = varied == Varied::Rows      ? plan.a.rows
               : varied == Varied::Terms   ? plan.depth
               : varied == Varied::Columns ? plan.headColumns
                                           : batch[batchAxis_];
  }

  Index present() const { return present_; }

  ProblemText with(Index size) const {
    Shape a = a_;
    Shape b = b_;
    const bool byRows = plan_.split == Split::Rows;
    if (varied_ == Varied::Rows) {
      a.end()[-2] = size;
    } else if (varied_ == Varied::Terms) {
      a.back() = size * plan_.heads;
      b.end()[-2] = size * (byRows ? plan_.kvHeads : 1);
    } else if (varied_ == Varied::Columns) {
      b.back() = size * (byRows ? 1 : plan_.kvHeads);
    } else {
      // An operand that is stretched along the axis stays so.
      for (Shape* shape : {&a, &b}) {
        if ((*shape)[batchAxis_] == present_) (*shape)[batchAxis_] = size;
      }
    }
    const auto isTurned = [](const Operand& operand) {
      return operand.transpose && operand.rank() > 1;
    };
    if (isTurned(problem_.a)) std::swap(a.back(), a.end()[-2]);
    if (isTurned(problem_.b)) std::swap(b.back(), b.end()[-2]);
    return {.a = formatShape(a),
            .b = formatShape(b),
            .heads = std::to_string(plan_.heads),
            .kvHeads = std::to_string(plan_.kvHeads),
            .split = plan_.heads > 1 ? std::string(splitNames[byRows ? 0 : 1]) : "",
            .dtype = std::string(traits(problem_.types().working()).name),
            .transposeA = isTurned(problem_.a),
            .transposeB = isTurned(problem_.b)};
  }

 private:
  const Problem& problem_;
  const Plan& plan_;
  Varied varied_;
  Shape a_, b_;
  Index batchAxis_ = 0, present_ = 1;
};

/// About ten powers of two up to `most`, and the present value.
std::set<Index> valuesAround(Index present, Index most) {
  std::set<Index> values{std::max<Index>(present, 1)};
  for (Index value = 1; value <= most; value *= most > 1024 ? 4 : 2) values.insert(value);
  return values;
}

}  // namespace

Result<Scaling> measureScaling(const Problem& problem, Varied varied, RunOptions options,
                               Progress& progress, std::span<const Backend> backends) {
  MATLENS_TRY(const Plan plan, infer(problem).plan);
  const std::array pair = batchedAndLooped();
  std::vector<std::string> names = options.backends;
  names.insert(names.end(), options.optionalBackends.begin(), options.optionalBackends.end());
  if (varied == Varied::Batching) {
    backends = pair;
    names = {pair[0].name, pair[1].name};
  }
  if (options.threads == 0) options.threads = defaultThreads();
  options.repeats = samplesPerPoint;
  options.keepErrorMaps = false;
  options.backends.clear();

  const Resizable resizable(problem, plan, varied);
  const bool threads = varied == Varied::Threads;
  Scaling scaling{varied, threads ? options.threads : resizable.present()};
  std::set<Index> values = valuesAround(
      scaling.present, threads ? defaultThreads() : std::max<Index>(4 * scaling.present, 256));
  if (threads) values.insert(defaultThreads());
  // The latest rate of each back end predicts its next call. Only one is known to start slow.
  std::map<std::string, double> flopPerSecond{{"naive", 1e9}};
  for (const Index value : values) {
    const ProblemText text = resizable.with(threads ? resizable.present() : value);
    if (threads) options.threads = static_cast<int>(value);
    const Result<Plan> resized =
        parseProblem(text).and_then([](const Problem& p) { return infer(p).plan; });
    if (!resized || resized->bytes > mostBytes) break;
    options.optionalBackends = names;
    std::erase_if(options.optionalBackends, [&](const std::string& name) {
      // More threads only make a call quicker.
      const bool predicts = flopPerSecond.contains(name) && (!threads || name == "naive");
      return predicts && resized->flop / flopPerSecond[name] > slowCallSeconds;
    });
    if (resized->flop == 0) continue;

    const Result<Results> results = runProblem(text, options, progress, backends);
    if (!results && results.error().code == ErrorCode::Cancelled) return Failure(results.error());
    if (!results && scaling.curves.empty()) return Failure(results.error());
    if (!results) break;
    for (const Run& run : results->report.runs) {
      if (run.verdict && run.verdict->grade != Grade::Pass) {
        return fail(ErrorCode::BadArgument, "{} did not pass at {}. {}", run.title,
                    toArguments(text), run.verdict->message);
      }
      const double gflops = run.timing.billionsPerSecond(resized->flop);
      flopPerSecond[run.backend] = 1e9 * gflops;
      auto curve = std::ranges::find(scaling.curves, run.title, &Curve::name);
      if (curve == scaling.curves.end()) curve = scaling.curves.insert(curve, {run.title});
      curve->gflops.emplace_back(value, gflops);
    }
  }
  if (!scaling.curves.empty()) return scaling;
  return fail(ErrorCode::Limit,
              "A sweep needs a product that is not empty and takes under {} at its smallest.",
              formatBytes(mostBytes));
}

}  // namespace matlens
