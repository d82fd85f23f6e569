// Chooses the GPU, moves the tensors, and times the calls.

#include <fmt/format.h>

#include <algorithm>

#include "engine/backends/cublas/cublas_backend.h"
#include "engine/backends/cublas/launcher.h"
#include "engine/core/assert.h"
#include "engine/core/stopwatch.h"
#include "engine/core/text.h"
#include "engine/platform/module.h"

namespace matlens::cublas {
namespace {

constexpr Index workspaceBytes = 32 << 20;
constexpr Index transferChunk = 256 << 20;  // Cancel is seen between chunks.

Result<cudaDeviceProp> propertiesOf(int device) {
  cudaDeviceProp properties{};
  MATLENS_CHECK(check(cudaGetDeviceProperties(&properties, device), "asking about the GPU"));
  return properties;
}

Result<std::string> probe(const GpuOptions& options) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary) {
    return fail(ErrorCode::Unavailable, "No NVIDIA driver for CUDA {} or later was found.",
                CUDART_VERSION / 1000);
  }
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0))
    return fail(ErrorCode::Unavailable, "No NVIDIA GPU was found.");
  MATLENS_CHECK(check(status, "looking for a GPU"));

  std::vector<std::string> names;
  for (int device = 0; device < count; ++device) {
    MATLENS_TRY(const cudaDeviceProp properties, propertiesOf(device));
    names.push_back(fmt::format("GPU {}: {}, {}", device, properties.name,
                                formatBytes(static_cast<double>(properties.totalGlobalMem))));
  }
  if (options.device >= count) {
    return fail(ErrorCode::Unavailable, "There is no GPU {}. This machine has {}.", options.device,
                fmt::join(names, "; "));
  }
  const std::string chosen = names[options.device];
  names.erase(names.begin() + options.device);
  return names.empty() ? chosen : fmt::format("{} (also {})", chosen, fmt::join(names, "; "));
}

class GpuExecution : public Execution {
 public:
  explicit GpuExecution(const Job& job)
      : job_(job), plan_(planCalls(job.operation, job.plan, job.options.gpu.math)) {}

  Result<void> prepare() {
    MATLENS_ASSERT(job_.types().areAlike() && job_.plan.product.isWellFormed());
    MATLENS_CHECK(open());
    MATLENS_CHECK(allocate());
    MATLENS_CHECK(upload());
    MATLENS_TRY(copies_.emplace_back(), bindCalls(device_, plan_.stretchAddend));
    for (const PackedOperand& packing : plan_.packings) {
      MATLENS_TRY(copies_.emplace_back(), bindCalls(device_, packing.calls));
    }
    MATLENS_CHECK(chooseStrategy());
    // What the strategies that lost have written must not hide a fault in the one that won.
    return fill(device_.out, 0xff);
  }

  Result<double> time(Index calls) override {
    if (!job_.options.gpu.coldCache) return timeTogether(calls);
    double seconds = 0;
    for (Index call = 0; call < calls; ++call) {
      MATLENS_CHECK(fill(cacheFlush_, 0));
      MATLENS_TRY(const double one, timeTogether(1));
      seconds += one;
    }
    return seconds;
  }

  Result<RunNotes> finish() override {
    const Stopwatch stopwatch;
    MATLENS_CHECK(inChunks(job_.out.bytes(), [&](Index at, Index bytes) {
      return check(
          cudaMemcpy(job_.out.data() + at, device_.out.data() + at, bytes, cudaMemcpyDeviceToHost),
          "downloading");
    }));
    const bool tf32 =
        !plan_.strategies.empty() && plan_.strategies[0].calls[0].compute == Compute::Tf32;
    const bool asked = job_.options.gpu.math != GpuMath::Full;
    return RunNotes{fmt::format("{}{}; {} cache.", route_,
                                tf32                     ? "; TF32 inputs allowed"
                                : plan_.narrowReductions ? "; 16-bit sums allowed"
                                : asked ? "; the narrower arithmetic does not apply to this type"
                                        : "",
                                job_.options.gpu.coldCache ? "cold" : "warm"),
                    {.truncates = tf32 || traits(plan_.dtype).bytes == 2},
                    Transfers{uploadSeconds_, stopwatch.seconds()}};
  }

 private:
  Result<void> open() {
    device_.dtype = plan_.dtype;
    MATLENS_CHECK(check(cudaSetDevice(job_.options.gpu.device), "opening the GPU"));
    MATLENS_CHECK(make(device_.blas, "starting", cublasCreate));
    MATLENS_CHECK(make(device_.lt, "starting", cublasLtCreate));
    const cublasMath_t mode = plan_.narrowReductions
                                  ? CUBLAS_DEFAULT_MATH
                                  : CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    MATLENS_CHECK(check(cublasSetMathMode(device_.blas.get(), mode), "starting"));
    for (auto* event : {&start_, &stop_}) {
      MATLENS_CHECK(
          make(*event, "making an event", [](cudaEvent_t* made) { return cudaEventCreate(made); }));
    }
    return {};
  }

  Result<void> allocate() {
    MATLENS_TRY(const cudaDeviceProp properties, propertiesOf(job_.options.gpu.device));
    std::vector<std::pair<DeviceMemory*, Index>> wanted{
        {&device_.source(Source::A), job_.operands.a.bytes()},
        {&device_.source(Source::B), job_.operands.b.bytes()},
        {&device_.source(Source::Addend), job_.operands.addend.bytes()},
        {&device_.source(Source::Ones), plan_.ones * traits(plan_.dtype).bytes},
        {&device_.out, plan_.outBytes},
        {&device_.workspace, workspaceBytes},
        {&cacheFlush_, job_.options.gpu.coldCache ? Index{2} * properties.l2CacheSize : 0}};
    for (const auto& [target, elements, calls] : plan_.packings)
      wanted.emplace_back(&device_.source(target), elements * traits(plan_.dtype).bytes);
    double needed = 0;
    for (const auto& [memory, bytes] : wanted) needed += static_cast<double>(bytes);
    size_t free = 0;
    size_t total = 0;
    MATLENS_CHECK(check(cudaMemGetInfo(&free, &total), "asking about the GPU"));
    if (needed > static_cast<double>(free)) {
      return fail(ErrorCode::Unavailable,
                  "This run needs {} on the GPU, but only {} of its {} is free.",
                  formatBytes(needed), formatBytes(static_cast<double>(free)),
                  formatBytes(static_cast<double>(total)));
    }
    for (const auto& [memory, bytes] : wanted) MATLENS_CHECK(memory->allocate(bytes));
    return {};
  }

  Result<void> inChunks(Index bytes, const std::function<Result<void>(Index, Index)>& transfer,
                        Index chunk = transferChunk) const {
    for (Index at = 0; at < bytes; at += chunk) {
      MATLENS_CHECK(job_.progress->check());
      MATLENS_CHECK(transfer(at, std::min(chunk, bytes - at)));
    }
    return {};
  }

  Result<void> upload() {
    const Stopwatch stopwatch;
    const auto send = [&](Source source, const Tensor& tensor) {
      return inChunks(tensor.bytes(), [&](Index at, Index bytes) {
        return device_.source(source).upload(tensor.data() + at, bytes, at);
      });
    };
    MATLENS_CHECK(send(Source::A, job_.operands.a));
    MATLENS_CHECK(send(Source::B, job_.operands.b));
    MATLENS_CHECK(send(Source::Addend, job_.operands.addend));
    uploadSeconds_ = stopwatch.seconds();

    MATLENS_TRY(const Tensor ones,
                Tensor::allocate(plan_.dtype, {std::min<Index>(plan_.ones, 1 << 18)}));
    ones.write(0, std::vector<Value>(ones.size(), 1.0));
    const DeviceMemory& memory = device_.source(Source::Ones);
    return inChunks(
        memory.bytes(),
        [&](Index at, Index bytes) { return memory.upload(ones.data(), bytes, at); }, ones.bytes());
  }

  static Result<void> fill(const DeviceMemory& memory, int byte) {
    if (memory.bytes() == 0) return {};
    return check(cudaMemsetAsync(memory.data(), byte, memory.bytes(), nullptr), "filling memory");
  }

  /// Everything that one product takes.
  Result<void> launch() const {
    if (plan_.clearsOut) MATLENS_CHECK(fill(device_.out, 0));
    if (plan_.copiesAddend) {
      const std::byte* addend = device_.sources[static_cast<size_t>(Source::Addend)].data();
      MATLENS_CHECK(check(cudaMemcpyAsync(device_.out.data(), addend, plan_.outBytes,
                                          cudaMemcpyDeviceToDevice, nullptr),
                          "copying C"));
    }
    for (const Launch& copy : copies_) MATLENS_CHECK(copy());
    return multiply_ ? multiply_() : Result<void>();
  }

  Result<double> timeTogether(Index calls) const {
    MATLENS_CHECK(check(cudaEventRecord(start_.get(), nullptr), "timing"));
    for (Index call = 0; call < calls; ++call) MATLENS_CHECK(launch());
    MATLENS_CHECK(check(cudaEventRecord(stop_.get(), nullptr), "timing"));
    MATLENS_CHECK(check(cudaEventSynchronize(stop_.get()), "running the product"));
    float milliseconds = 0;
    MATLENS_CHECK(check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "timing"));
    return milliseconds / 1e3;
  }

  /// Seconds per call. The first call loads the kernel, so it is not counted.
  Result<double> audition() {
    MATLENS_CHECK(time(1));
    MATLENS_TRY(const double rough, time(1));
    const Index calls = static_cast<Index>(std::clamp(2e-3 / std::max(rough, 1e-9), 1.0, 20.0));
    if (calls == 1) return rough;
    return time(calls).map([&](double seconds) { return seconds / static_cast<double>(calls); });
  }

  Result<void> chooseStrategy() {
    struct Contender {
      std::string title;
      Result<Launch> launch;
      Result<double> seconds = 0;
    };
    std::vector<Contender> contenders;
    for (const auto& [title, calls] : plan_.strategies) {
      contenders.push_back({title, bindCalls(device_, calls)});
      int number = 0;
      for (Launch& each : bindLtCalls(device_, calls, plan_.narrowReductions)) {
        contenders.push_back(
            {fmt::format("{}, as cuBLASLt's suggestion {}", title, ++number), std::move(each)});
      }
    }
    if (const auto forced = job_.options.gpu.contender) {
      if (*forced >= std::max<size_t>(contenders.size(), 1))
        return inField<void>("contender",
                             fail(ErrorCode::BadArgument, "There is no such contender."));
      if (!contenders.empty()) contenders = {contenders[*forced]};
    }
    if (contenders.empty()) return {};
    // One that cuBLAS refuses simply loses, unless they all do.
    for (auto& [title, bound, seconds] : contenders) {
      MATLENS_CHECK(job_.progress->check());
      multiply_ = bound.value_or(Launch());
      seconds = !bound ? Failure(bound.error()) : contenders.size() > 1 ? audition() : 0;
    }
    const Contender& best = *std::ranges::min_element(
        contenders, {}, [](const Contender& each) { return each.seconds.value_or(HUGE_VAL); });
    MATLENS_CHECK(best.seconds);
    multiply_ = *best.launch;
    route_ =
        best.title +
        (contenders.size() > 1 ? fmt::format(", the fastest of {} tried", contenders.size()) : "");
    if (!plan_.packings.empty())
      route_ += fmt::format("; {} copied first, to join the summed axes",
                            countOf(std::ssize(plan_.packings), "operand"));
    return {};
  }

  const Job& job_;
  CallPlan plan_;
  Device device_;
  DeviceMemory cacheFlush_;
  Owned<cudaEvent_t, cudaEventDestroy> start_, stop_;
  std::vector<Launch> copies_;
  Launch multiply_;
  std::string route_ = "No sums to compute";
  double uploadSeconds_ = 0;
};

Result<std::unique_ptr<Execution>> prepare(const Job& job) {
  auto execution = std::make_unique<GpuExecution>(job);
  MATLENS_CHECK(execution->prepare());
  return execution;
}

}  // namespace
}  // namespace matlens::cublas

MATLENS_MODULE_ENTRY {
  static constexpr matlens::cublas::CudaModule module{matlens::cublas::probe,
                                                      matlens::cublas::prepare};
  return &module;
}
