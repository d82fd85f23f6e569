#include <sys/mman.h>

#include <cstring>
#include <numeric>
#include <set>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cpu/schedule.h"
#include "engine/plan/inference.h"
#include "engine/plan/parse_problem.h"
#include "engine/platform/module.h"
#include "engine/platform/processor.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::test;

namespace {

/// A copy that ends at an unmapped page, or begins at one, so that any stray access crashes.
Tensor guarded(const Tensor& tensor, bool atStart) {
  constexpr Index page = 1 << 16;
  const Index usable = roundUp(tensor.bytes(), page);
  const Index length = usable + 2 * page;
  auto* mapping =
      static_cast<std::byte*>(mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(mapping + page, usable, PROT_READ | PROT_WRITE);
  std::byte* data = mapping + page + (atStart ? 0 : usable - tensor.bytes());
  if (tensor.bytes() > 0) std::memcpy(data, tensor.data(), tensor.bytes());
  return {tensor.dtype(), tensor.shape(), {data, [=](std::byte*) { munmap(mapping, length); }}};
}

TestJob guardedJob(const ProblemText& text) {
  TestJob job = makeJob(text);
  const bool atStart = job.problem.seed % 4 == 3;
  for (Tensor* tensor : {&job.operands.a, &job.operands.b, &job.out})
    *tensor = guarded(*tensor, atStart);
  if (job.problem.readsAddend()) job.operands.addend = guarded(job.operands.addend, atStart);
  return job;
}

/// "wide" has every route of AVX-512 and AMX in portable code, so that any processor tests them.
cpu::Kernels kernelsOf(const std::string& level) {
  if (level != "wide") return must(cpu::loadKernels({.instructions = level}));
  return {static_cast<const cpu::KernelModule*>(must(loadModule("test-wide"))), {64, true, true}};
}

std::string bitsOf(const Tensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.data()), static_cast<size_t>(tensor.bytes())};
}

}  // namespace

class BackendsTest : public QObject {
  Q_OBJECT

  static std::string word(int position) {
    QFETCH_GLOBAL(const QString, variant);
    return variant.section(' ', position, position).toStdString();
  }
  static std::string name() { return word(0); }
  static std::string level() { return word(1); }

  /// Runs the job on each of the back end's routes, not only on the one that it would choose, and
  /// calls `visit` with what it says of each.
  static void forEachRoute(Job job, const std::function<void(const RunNotes&)>& visit) {
    job.options.instructions = level();
    for (size_t rank = 0; rank == 0 || name() == "cpu"; ++rank) {
      auto execution = name() == "cpu" ? cpu::prepare(job, kernelsOf(level()), rank)
                                       : backendNamed(name()).prepare(job);
      if (!execution && rank > 0) return;
      std::memset(job.out.data(), 0xff, job.out.bytes());
      const auto ready = must(std::move(execution));
      must(ready->time(1));
      visit(must(ready->finish()));
    }
  }

  static std::string faultOf(const TestJob& job) {
    std::string fault;
    std::set<std::string> passed;
    forEachRoute(job, [&](const RunNotes& notes) {
      if (!passed.insert(bitsOf(job.out)).second) return;
      const Verdict verdict = judge(job, {notes.sums.truncates, notes.sums.flushes});
      if (verdict.grade != Grade::Pass || verdict.elements != job.out.size())
        fault += notes.route + " " + verdict.message + "\n";
    });
    return fault;
  }

  static std::string faultIn(const ProblemText& text) { return faultOf(guardedJob(text)); }

 private slots:
  void initTestCase_data() {
    QTest::addColumn<QString>("variant");
    QStringList names{"naive", "cpu wide"};
    for (const std::string& each : instructionLevels()) {
      names << "cpu " + QString::fromStdString(each);
      if (each == moduleLevel(each)) names << "eigen " + QString::fromStdString(each);
    }
    for (const QString& each : names) QTest::newRow(qPrintable(each)) << each;
  }

  void givesKnownValues() {
    const TestJob job = makeJob({.a = "3,8", .b = "2,16", .heads = "4", .fill = "arange"});
    forEachRoute(job, [&](const RunNotes&) {
      QCOMPARE(job.out.at(0), Value(16));
      QCOMPARE(job.out.at(4), Value(68));
      QCOMPARE(job.out.at(47), Value(1043));
    });
  }

  void passesOnTinyProblems() { QVERIFY(holdsForProblems(300, 6, faultIn)); }

  void passesOnSmallProblems() { QVERIFY(holdsForProblems(200, 19, faultIn)); }

  void passesOnProblemsOfSeveralTiles() { QVERIFY(holdsForProblems(20, 80, faultIn)); }

  void passesAcrossBlockBoundaries() {
    for (const char* type : {"f32", "f64", "f16", "bf16", "c64"}) {
      for (ProblemText text : std::initializer_list<ProblemText>{
               {.a = "1100,19", .b = "19,21"},
               {.a = "14,1031", .b = "1031,70", .addend = "70", .alpha = "0.5"},
               {.a = "530,51", .b = "33,530", .transposeA = true, .adjointB = true},
               {.a = "3,40", .b = "40,2100"},
               {.a = "2,2301", .b = "9,2301", .transposeB = true},
               {.a = "9001", .b = "9001"},
               {.a = "301,3,3", .b = "301,3,3"},
               {.a = "5,1,13,60", .b = "7,60,9", .addend = "7,1,9"},
               {.a = "1,1,800", .b = "1,100,180", .heads = "8", .kvHeads = "2"},
               {.a = "1,1,360",
                .b = "1,300,90",
                .heads = "8",
                .kvHeads = "2",
                .transposeB = true}}) {
        text.dtype = type;
        const std::string fault = faultIn(text);
        QVERIFY2(fault.empty(), (toArguments(text) + ": " + fault).c_str());
      }
    }
  }

  void passesWithTooManyStepsToRecord() {
    QCOMPARE(faultIn({.a = "3000,2,3,1,2,1,2", .b = "3000,1,1,2,1,2,2", .dtype = "f16"}), "");
  }

  void sumsSixteenBitTypesInFloat32() {
    for (const char* type : {"f16", "bf16"}) {
      const TestJob job = makeJob({.a = "2,4096", .b = "4096,20", .dtype = type, .fill = "ones"});
      forEachRoute(job, [&](const RunNotes&) { QCOMPARE(job.out.at(39), Value(4096)); });
    }
  }

  /// Routes that overlap loads or pad with zeros could carry one into its neighbours.
  void keepsNanAndInfinityInTheirRowAndColumn() {
    for (const DType type : allDTypes) {
      for (const auto& [k, n] : {std::pair<Index, Index>{21, 19}, {7, 3}, {3, 3}}) {
        const TestJob job = makeJob({.a = fmt::format("2,3,{}", k),
                                     .b = fmt::format("2,{},{}", k, n),
                                     .dtype = std::string(traits(type).name),
                                     .fill = "ones"});
        job.operands.a.set(k + 1, HUGE_VAL);
        job.operands.b.set(2 * n - 1, std::nan(""));
        QCOMPARE(faultOf(job), "");
        QVERIFY(!std::isfinite(sizeOf(job.out.at(n))));
        QVERIFY(std::isnan(job.out.at(n - 1).real()));
        QVERIFY(std::isfinite(sizeOf(job.out.at(2 * n))));
      }
    }
  }

  /// A product with 1 widens each value and rounds it back; one with 1.375 has to round.
  void convertsEverySixteenBitValue() {
    for (const DType type : {DType::F16, DType::BF16}) {
      const TestJob job =
          makeJob({.a = "1,1", .b = "1,65536", .dtype = std::string(traits(type).name)});
      auto* bits = reinterpret_cast<std::uint16_t*>(job.operands.b.data());
      std::iota(bits, bits + 65536, 0);
      for (const double factor : {1.0, 1.375}) {
        job.operands.a.set(0, factor);
        std::set<std::string> seen;
        forEachRoute(job, [&](const RunNotes& notes) {
          if (notes.sums.flushes || !seen.insert(bitsOf(job.out)).second) return;
          for (Index i = 0; i < 65536; ++i) {
            const double expected = roundTo(type, factor * job.operands.b.at(i).real()).real();
            const double found = job.out.at(i).real();
            QVERIFY(found == expected || (std::isnan(found) && std::isnan(expected)));
          }
        });
      }
    }
  }

  void keepsSubnormalsUnlessItSaysOtherwise() {
    for (const auto& [type, tiny] :
         {std::pair{"bf16", 0x1p-130}, {"f16", 0x1p-24}, {"f32", 0x1p-140}}) {
      const TestJob job = makeJob({.a = "5,4", .b = "4,7", .dtype = type, .fill = "ones"});
      fillWith(job.operands.a, [value = tiny](Index) { return value; });
      forEachRoute(job, [&, value = tiny](const RunNotes& notes) {
        QVERIFY(!notes.sums.flushes || job.problem.dtype == DType::BF16);
        if (!notes.sums.flushes) QCOMPARE(job.out.at(34), Value(4 * value));
      });
    }
  }

  void accumulatesAcrossSeveralSummedAxes() {
    if (name() == "naive") QSKIP("The reference does not read plans.");
    for (const char* type : {"f32", "f16", "bf16", "c128"}) {
      for (const Index run : {4, 5}) {
        TestJob job = guardedJob({.a = "7,60", .b = "60,18", .dtype = type});
        const Offsets step = job.plan.product.sums[0].stride;
        job.plan.product.sums = {{20 / run, step}, {3, step * 20}, {run, step * (20 / run)}};
        QCOMPARE(faultOf(job), "");
      }
    }
  }

  void givesTheSameBitsOnAnyNumberOfThreads() {
    if (name() == "eigen") QSKIP("Eigen chooses its blocks by the number of threads.");
    for (const ProblemText& text : std::initializer_list<ProblemText>{
             {.a = "131,600", .b = "600,97", .addend = "97", .alpha = "0.3", .beta = "0.7"},
             {.a = "67,70", .b = "70,131", .addend = "131", .alpha = "0.3+0.9i", .dtype = "c64"},
             {.a = "70,130", .b = "130,97", .dtype = "bf16"},
             {.a = "3001,3,3", .b = "3001,3,3"},
             {.a = "1003,700", .b = "700"}}) {
      std::array<std::vector<std::string>, 3> outputs;
      TestJob job = makeJob(text);
      for (const int threads : {1, 2, 5}) {
        job.options.threads = threads;
        forEachRoute(job,
                     [&](const RunNotes&) { outputs[threads / 2].push_back(bitsOf(job.out)); });
      }
      QVERIFY2(std::ranges::count(outputs, outputs[0]) == 3, toArguments(text).c_str());
    }
  }

  void keepsScratchMemorySmall() {
    if (name() != "cpu") QSKIP("Only this back end plans its scratch memory.");
    for (const DType type : allDTypes) {
      for (const ProblemText& text : std::initializer_list<ProblemText>{
               {.a = "90000,80000", .b = "90000,70000", .transposeA = true},
               {.a = "1,4000000", .b = "4000000,3000"},
               {.a = "9000000,3", .b = "3,9000000"},
               {.a = "900,1,700,5,3", .b = "1,800,700,3,4"},
               {.a = "64,8,1048576",
                .b = "64,90000,262144",
                .heads = "4096",
                .kvHeads = "1024",
                .transposeB = true}}) {
        const Product product = must(infer(must(parseProblem(text))).plan).product;
        const cpu::Request request{product, type, true, kernelsOf(level()).isa, 64};
        for (size_t rank = 0; const auto schedule = cpu::makeSchedule(request, rank); ++rank)
          QVERIFY2(schedule->scratchPerThread() < 32 << 20, toArguments(text).c_str());
      }
    }
  }

  void startsThreadsOnlyForEnoughWork() {
    if (name() != "cpu") QSKIP("Only this back end plans its threads.");
    const auto threadsFor = [](const char* shape) {
      const Product product =
          must(infer(must(parseProblem({.a = shape, .b = shape}))).plan).product;
      return cpu::makeSchedule({product, DType::F32, false, kernelsOf(level()).isa, 16})->threads;
    };
    QCOMPARE(threadsFor("8,8,8"), 1);
    QCOMPARE(threadsFor("512,512"), 16);
  }

  void offersEveryRoute() {
    if (level() != "wide") QSKIP("Only this level has them all.");
    const auto chosenFor = [](const ProblemText& text) {
      const TestJob job = makeJob(text);
      return must(must(cpu::prepare(job, kernelsOf("wide")))->finish()).route;
    };
    VERIFY_CONTAINS(chosenFor({.a = "99,2,2", .b = "99,2,2"}), "by shuffles");
    VERIFY_CONTAINS(chosenFor({.a = "99,13,29", .b = "99,29,7"}), "2 terms in each");
    VERIFY_CONTAINS(chosenFor({.a = "99,200", .b = "200"}), "by dot products");
    VERIFY_CONTAINS(chosenFor({.a = "99,8,8", .b = "99,8,8", .dtype = "bf16"}), "bfloat16 pairs");
    VERIFY_CONTAINS(chosenFor({.a = "256,256", .b = "256,256", .dtype = "bf16"}), "by AMX tiles;");
    VERIFY_CONTAINS(chosenFor({.a = "256,256", .b = "256,256", .dtype = "f16"}), "split exactly");
  }

  void trustsAmxOnlyIfItProvesItself() {
    if (level() != "wide") QSKIP("Only this level has AMX on every processor.");
    static const cpu::KernelModule& sound = *kernelsOf("wide").module;
    QVERIFY(cpu::provesAmx(sound));
    cpu::KernelModule broken = sound;
    broken.tile = [](const cpu::TileKind& kind, Index rows, Index columns,
                     Index terms) -> cpu::Kernel {
      if (kind.route == cpu::Route::Amx) return [](const cpu::KernelStep&) {};
      return sound.tile(kind, rows, columns, terms);
    };
    QVERIFY(!cpu::provesAmx(broken));
  }

  void stopsWhenCancelled() {
    TestJob job = makeJob({.a = "64,300", .b = "300,64"});
    Progress cancelled;
    cancelled.cancel();
    job.progress = &cancelled;
    forEachRoute(job, [&](const RunNotes&) { QVERIFY(std::isnan(job.out.at(0).real())); });
  }
};

QTEST_APPLESS_MAIN(BackendsTest)
#include "backends_test.moc"
