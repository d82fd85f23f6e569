#include "engine/backends/cublas/cublas_backend.h"

#include "engine/platform/module.h"
#include "tests/gpu/conformance.h"
#include "tests/gpu/cuda_stand_in.h"
#include "tests/support/jobs.h"

// Here the module's own objects are linked in, with the stand-in in place of CUDA.
MATLENS_MODULE_ENTRY;

using namespace matlens;
using namespace matlens::test;

class CublasBackendTest : public QObject {
  Q_OBJECT

  static Backend backend() {
    return cublasBackend([]() -> Result<const cublas::CudaModule*> {
      return static_cast<const cublas::CudaModule*>(matlensModule());
    });
  }

  static Result<Run> run(const ProblemText& text, const GpuOptions& gpu = {}) {
    Progress progress;
    const std::array backends{backend()};
    const RunOptions options{.backends = {"cublas"}, .warmUp = false, .gpu = gpu};
    return runProblem(text, options, progress, backends).map([](const Results& results) {
      return results.report.runs[0];
    });
  }

  static std::string reasonAgainst(const GpuOptions& gpu = {}) {
    const Error error = refusal(run({.a = "30,40", .b = "40,50"}, gpu));
    return error.code == ErrorCode::Unavailable ? error.message : "";
  }

 private slots:
  void init() { standIn() = {}; }

  void cleanup() {
    QVERIFY2(standIn().refusals.empty(),
             standIn().refusals.empty() ? "" : standIn().refusals[0].c_str());
    QCOMPARE(standIn().liveBytes, 0);
    QCOMPARE(standIn().liveHandles, 0);
  }

  void conforms() { QVERIFY(checkConformance(backend(), Scale::Small)); }

  void writesMoreThanTwoBillionElements() {
    if (!qEnvironmentVariableIsSet("MATLENS_LARGE_TESTS"))
      QSKIP("It needs 10 GB and minutes: set MATLENS_LARGE_TESTS=1.");
    TestJob job = makeJob({.a = "3,27000,1", .b = "3,1,27000", .dtype = "f16"});
    job.options.gpu.contender = 0;
    execute(backend(), job);
    QCOMPARE(judge(job).grade, Grade::Pass);
  }

  void keepsTheFastestStrategy() {
    const ProblemText heads{.a = "2,4,8", .b = "2,8,4", .heads = "2"};
    for (const auto& [routine, title] :
         {std::pair("GemmBatched", "pointer arrays"),
          std::pair("Strided", "strided-batched GEMMs, the fastest of 3"),
          std::pair("LtMatmul", "cuBLASLt")}) {
      standIn().fastest = routine;
      VERIFY_CONTAINS(must(run(heads)).route, title);
      VERIFY_CONTAINS(standIn().lastRoutine, routine);
    }
  }

  void timesWithEventsAndTransfersApart() {
    const Run warm = must(run({.a = "3,4", .b = "4,5"}));
    QVERIFY(std::abs(warm.timing.median() - 1e-2) < 1e-6);
    QVERIFY(warm.transfers->uploadSeconds > 0 && warm.transfers->downloadSeconds > 0);
    QVERIFY(standIn().clearedBytes < 1 << 16);
    // Emptying the cache takes the stand-in a second, which must not be counted.
    QVERIFY(std::abs(must(run({.a = "3,4", .b = "4,5"}, {.coldCache = true})).timing.median() -
                     1e-2) < 1e-6);
    QVERIFY(standIn().clearedBytes > 2 << 17);
  }

  void showsWhatNarrowArithmeticCosts() {
    const Run tf32 = must(run({.a = "8,256", .b = "256,8"}, {.math = GpuMath::Tf32}));
    QCOMPARE(tf32.verdict->grade, Grade::Imprecise);
    QCOMPARE(tf32.verdict->diagnoses.at(0).id, "narrow-inputs");
    for (const char* type : {"f16", "bf16"}) {
      const Run sums =
          must(run({.a = "8,1024", .b = "1024,8", .dtype = type}, {.math = GpuMath::NarrowSums}));
      QCOMPARE(sums.verdict->grade, Grade::Imprecise);
      QCOMPARE(sums.verdict->diagnoses.at(0).id, "narrow-accumulator");
    }
    VERIFY_CONTAINS(must(run({.a = "3", .b = "3", .dtype = "f64"}, {.math = GpuMath::Tf32})).route,
                    "does not apply");
  }

  void choosesAmongSeveralGpus() {
    standIn().devices = 2;
    VERIFY_CONTAINS(must(run({.a = "3", .b = "3"}, {.device = 1})).device,
                    "GPU 1: Stand-in, 17.2 GB (also GPU 0");
    QCOMPARE(standIn().device, 1);
    VERIFY_CONTAINS(reasonAgainst({.device = 2}), "There is no GPU 2");
  }

  void saysPlainlyWhatIsMissing() {
    standIn() = {.hasDriver = false};
    VERIFY_CONTAINS(reasonAgainst(), "No NVIDIA driver");
    standIn() = {.devices = 0};
    VERIFY_CONTAINS(reasonAgainst(), "No NVIDIA GPU");
    standIn() = {.memory = 1000000};
    VERIFY_CONTAINS(reasonAgainst(), "needs 33.6 MB on the GPU, but only 1 MB");
    standIn() = {.failing = "cublas"};
    VERIFY_CONTAINS(reasonAgainst(), "cuBLAS failed while multiplying");
  }

  void carriesOnWhenOneStrategyFails() {
    standIn().failing = "GemmEx";
    QCOMPARE(must(run({.a = "3,4", .b = "4,5"})).verdict->grade, Grade::Pass);
  }
};

QTEST_APPLESS_MAIN(CublasBackendTest)
#include "cublas_backend_test.moc"
