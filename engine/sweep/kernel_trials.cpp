#include "engine/sweep/kernel_trials.h"

#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "engine/core/text.h"

namespace matlens {
namespace {

using nlohmann::json;
using Tensors = std::vector<Tensor>;

bool isNan(Value value) { return std::isnan(value.real()) || std::isnan(value.imag()); }

bool sameBits(const Tensor& x, const Tensor& y) {
  return x.size() == 0 || std::memcmp(x.data(), y.data(), x.bytes()) == 0;
}

/// Counts the NaN elements of `tensors` that `counts(tensor, element)` accepts.
template <class Test>
Result<Index> countNan(const Tensors& tensors, const Job& job, const Test& counts) {
  constexpr Index chunk = 4096;  // Its doubles stay in the cache.
  std::atomic<Index> count = 0;
  for (size_t t = 0; t < tensors.size(); ++t) {
    const Index parts = traits(tensors[t].dtype()).parts;
    const auto scan = [&](Index begin, Index end) {
      std::vector<double> values((end - begin) * parts);
      tensors[t].read(begin, 1, end - begin, values.data());
      Index found = 0;
      for (Index i = 0; i < end - begin; ++i) {
        const bool nan = isNan({values[i * parts], values[(i + 1) * parts - 1]});
        found += nan && counts(t, begin + i) ? 1 : 0;
      }
      count += found;
    };
    MATLENS_CHECK(forEachRange(tensors[t].size(), chunk, 1, *job.progress, scan));
  }
  return count.load();
}

/// Elements that were NaN and are now numbers, other than the finite poison left as it was.
Result<Index> countCured(const Tensors& before, const Tensors& after, const Job& job) {
  const Index size = traits(job.operation.dtype).bytes;
  return countNan(before, job, [&](size_t t, Index element) {
    const std::byte* bytes = after[t].data() + element * size;
    return std::count(bytes, bytes + size, static_cast<std::byte>(Poison::Finite)) < size &&
           !isNan(after[t].at(element));
  });
}

}  // namespace

Verdict Observations::amend(Verdict verdict) const {
  if (!finding) return verdict;
  // Poison in the output has a known cause here, and guesses from the values would mislead.
  if (!hasOutput || finding->id == "stale-output" || finding->id == "strides")
    verdict.diagnoses = {};
  if (!hasOutput) {
    verdict.message = "There is no output to verify.";
  } else if (verdict.grade == Grade::Pass) {
    verdict.message = "The call is faulty, whatever its values.";
  }
  verdict.grade = Grade::Fail;
  verdict.blindSpots = {};
  verdict.diagnoses.insert(verdict.diagnoses.begin(), *finding);
  return verdict;
}

KernelTrials::KernelTrials(KernelHost& host, const Problem& problem, const Job& job, Task task)
    : host_(host), problem_(problem), job_(job), task_(std::move(task)) {}

Result<Arena> KernelTrials::arrange(std::optional<KernelLayout> layout) const {
  const Problem& problem = problem_;
  const bool simple = host_.abilities().simple && !task_.dout;
  if (simple && (problem.dtype != DType::F32 || problem.heads > 1 || problem.alpha != 1.0 ||
                 problem.addend || task_.layout != KernelLayout::RowMajor)) {
    return fail(ErrorCode::Unavailable,
                "matlens_gemm takes row-major float32 products without heads, alpha or an addend. "
                "For others, define matlens_matmul.");
  }
  Arena arena(host_.memory(), problem.dtype);
  if (simple) layout.reset();
  MATLENS_CHECK(arena.addOperand("a", problem.a, job_.operands.a, layout));
  MATLENS_CHECK(arena.addOperand("b", problem.b, job_.operands.b, layout));
  if (task_.dout) {
    MATLENS_CHECK(arena.addOperand("dout", {job_.plan.shape}, *task_.dout, KernelLayout::RowMajor));
    arena.addOutput("da", problem.a.shape);
    arena.addOutput("db", problem.b.shape);
    return arena;
  }
  if (problem.readsAddend()) {
    MATLENS_CHECK(
        arena.addOperand("c", *problem.addend, job_.operands.addend, KernelLayout::RowMajor));
  } else if (problem.addend) {
    arena.addUnread("c", problem.addend->shape);
  }
  arena.addOutput("out", job_.plan.shape);
  return arena;
}

json KernelTrials::describe(const Arena& arena) const {
  const Problem& problem = problem_;
  const Plan& plan = job_.plan;
  const Value beta = problem.addend && !task_.dout ? problem.beta : 0;
  json batch = json::array();
  for (const auto& [size, stride] : plan.product.batch) {
    if (size != 1) batch.push_back({size, stride.a, stride.b, stride.out});
  }
  return {{"bytes", arena.bytes()},
          {"tensors", arena.describe()},
          {"dtype", traits(problem.dtype).longName},
          {"alpha", {problem.alpha.real(), problem.alpha.imag()}},
          {"beta", {beta.real(), beta.imag()}},
          {"heads", plan.heads},
          {"kv_heads", plan.kvHeads},
          {"split", splitNames[static_cast<size_t>(plan.split)]},
          {"threads", job_.options.threads},
          {"mnk", {plan.out.rows, plan.out.columns, plan.depth}},
          {"batch", batch}};
}

Result<void> KernelTrials::call(const json& request, Index calls) {
  const double work = job_.plan.flop / 2 + static_cast<double>(elementCount(job_.plan.shape));
  MATLENS_TRY(const auto done,
              host_.call(request, work * static_cast<double>(calls), *job_.progress));
  seconds_ = done.seconds;
  if (done.finding) seen_ = {.finding = done.finding, .printed = host_.printed()};
  return {};
}

Result<bool> KernelTrials::trial(Arena& arena, Poison outputs, Poison guards) {
  MATLENS_CHECK(arena.fill(outputs, guards));
  MATLENS_CHECK(call({{"problem", describe(arena)}, {"poison", outputs}, {"calls", 1}}, 1));
  if (seen_.finding) return false;
  if (!std::exchange(seen_.hasOutput, true)) {
    seen_.printed = host_.printed();
    keep(arena);
  }
  seen_.finding = arena.inspect();
  return !seen_.finding;
}

void KernelTrials::keep(const Arena& arena) const {
  const Tensors latest = arena.outputs();
  for (size_t t = 0; t < latest.size(); ++t) {
    std::copy_n(latest[t].data(), latest[t].bytes(), task_.outputs[t].data());
  }
}

Result<double> KernelTrials::time(Index calls) {
  if (seen_.finding) return 0;
  if (arena_) {
    MATLENS_CHECK(call({{"calls", calls}}, calls));
    if (!seen_.finding) seen_.finding = arena_->inspect();
    return seconds_;
  }
  MATLENS_TRY(arena_, arrange(task_.layout));
  MATLENS_CHECK(trial(*arena_, Poison::Nan, Poison::Nan));
  return seconds_ * static_cast<double>(calls);
}

Result<void> KernelTrials::varyOutputs() {
  MATLENS_TRY(bool clean, trial(*arena_, Poison::Finite, Poison::Nan));
  if (!clean || std::ranges::equal(task_.outputs, arena_->outputs(), sameBits)) return {};

  MATLENS_TRY(const Index cured, countCured(task_.outputs, arena_->outputs(), job_));
  if (cured == 0) {
    // Sums in a varying order may differ from call to call, but each must be right.
    MATLENS_TRY(const Grade first, task_.judge(task_.outputs));
    if (first == Grade::Pass) keep(*arena_);
    return {};
  }
  MATLENS_TRY(clean, trial(*arena_, Poison::Zero, Poison::Nan));
  if (!clean) return {};
  MATLENS_TRY(const Grade fromZeros, task_.judge(arena_->outputs()));
  if (fromZeros == Grade::Fail) {
    keep(*arena_);  // There is another fault, which NaN would hide.
    return {};
  }
  const bool unread = problem_.addend && !problem_.readsAddend();
  seen_.finding = {
      "stale-output",
      fmt::format("What {} held before the call leaks into {}. The result is right only if that "
                  "memory starts as zeros.",
                  unread ? "the output, or C with beta 0," : "the output",
                  countOf(cured, "element"))};
  return {};
}

Result<void> KernelTrials::varyGuards() {
  MATLENS_TRY(const Index nans, countNan(task_.outputs, job_, [](size_t, Index) { return true; }));
  if (nans == 0) return {};
  MATLENS_TRY(const bool clean, trial(*arena_, Poison::Nan, Poison::Zero));
  if (!clean) return {};
  MATLENS_TRY(const Index cured, countCured(task_.outputs, arena_->outputs(), job_));
  if (cured == 0) return {};
  keep(*arena_);
  seen_.finding = {"out-of-bounds",
                   fmt::format("The kernel reads outside its operands: what lies beside them in "
                               "memory changes {} of the result.",
                               countOf(cured, "element"))};
  return {};
}

Result<void> KernelTrials::varyLayout() {
  const bool transposed = problem_.a.transpose || problem_.b.transpose;
  if (task_.layout == KernelLayout::RowMajor && !transposed) return {};
  MATLENS_TRY(const Grade asGiven, task_.judge(task_.outputs));
  if (asGiven != Grade::Fail) return {};
  MATLENS_TRY(Arena plain, arrange(std::nullopt));
  MATLENS_TRY(const bool clean, trial(plain, Poison::Nan, Poison::Nan));
  if (!clean) return {};
  MATLENS_TRY(const Grade rowMajor, task_.judge(plain.outputs()));
  if (rowMajor == Grade::Fail) return {};
  seen_.finding = {
      "strides",
      fmt::format("The result is wrong with {} operands, and right when the same values are "
                  "row-major and contiguous: the kernel does not follow their strides.",
                  task_.layout == KernelLayout::RowMajor
                      ? "transposed"
                      : layoutNames[static_cast<size_t>(task_.layout)])};
  return {};
}

Result<Observations> KernelTrials::finish() {
  seen_.timed = !seen_.finding;
  for (const auto vary :
       {&KernelTrials::varyOutputs, &KernelTrials::varyLayout, &KernelTrials::varyGuards}) {
    if (!seen_.finding && job_.options.verify) MATLENS_CHECK((this->*vary)());
  }
  return seen_;
}

}  // namespace matlens
