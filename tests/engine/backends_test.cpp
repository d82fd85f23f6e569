#include <sys/mman.h>

#include <cstring>

#include "engine/backends/cpu/cpu_module.h"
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

/// A back end at one instruction level. "wide" has the tiles of AVX-512 in portable code, so that
/// their geometry is tested on any processor.
Backend variant(const QString& name) {
  const std::string level = name.section(' ', 1).toStdString();
  Backend backend = backendNamed(name.section(' ', 0, 0).toStdString());
  backend.prepare = [level, prepare = backend.prepare](const Job& job) {
    if (level == "wide")
      return cpu::prepare(job, *static_cast<const cpu::Module*>(must(loadModule("test-wide"))));
    Job forced = job;
    forced.options.instructions = level;
    return prepare(level.empty() ? job : forced);
  };
  return backend;
}

}  // namespace

class BackendsTest : public QObject {
  Q_OBJECT

  static Backend backend() {
    QFETCH_GLOBAL(const QString, name);
    return variant(name);
  }

  static std::string faultIn(const ProblemText& text) {
    Job job = makeJob(text);
    const bool atStart = job.problem.seed % 4 == 3;
    for (Tensor* tensor : {&job.operands.a, &job.operands.b, &job.out})
      *tensor = guarded(*tensor, atStart);
    if (job.problem.readsAddend()) job.operands.addend = guarded(job.operands.addend, atStart);
    execute(backend(), job);
    const Verdict verdict = judge(job);
    return verdict.grade == Grade::Pass && verdict.elements == job.out.size() ? ""
                                                                              : verdict.message;
  }

 private slots:
  void initTestCase_data() {
    QTest::addColumn<QString>("name");
    QStringList names{"naive", "cpu wide"};
    for (const std::string& level : instructionLevels())
      names << "cpu " + QString::fromStdString(level) << "eigen " + QString::fromStdString(level);
    for (const QString& name : names) QTest::newRow(qPrintable(name)) << name;
  }

  void givesKnownValues() {
    const Job job = makeJob({.a = "3,8", .b = "2,16", .heads = "4", .fill = "arange"});
    execute(backend(), job);
    QCOMPARE(job.out.at(0), Value(16));
    QCOMPARE(job.out.at(4), Value(68));
    QCOMPARE(job.out.at(47), Value(1043));
  }

  void passesOnSmallProblems() { QVERIFY(holdsForProblems(400, 19, faultIn)); }

  void passesOnProblemsOfSeveralTiles() { QVERIFY(holdsForProblems(40, 80, faultIn)); }

  void passesAcrossBlockBoundaries() {
    for (const char* type : {"f32", "f64", "bf16", "c64"}) {
      for (ProblemText text : std::initializer_list<ProblemText>{
               {.a = "1100,19", .b = "19,21"},
               {.a = "14,1030", .b = "1030,270", .addend = "270", .alpha = "0.5"},
               {.a = "530,51", .b = "33,530", .transposeA = true, .adjointB = true},
               {.a = "3,70", .b = "70,2100"},
               {.a = "2,4500", .b = "9,4500", .transposeB = true},
               {.a = "9001", .b = "9001"},
               {.a = "700,3,3", .b = "700,3,3"},
               {.a = "5,1,13,300", .b = "7,300,9", .addend = "7,1,9"},
               {.a = "2,1,2400", .b = "2,300,60", .heads = "8", .kvHeads = "2"}}) {
        text.dtype = type;
        QVERIFY2(faultIn(text).empty(), toArguments(text).c_str());
      }
    }
  }

  void sumsSixteenBitTypesInFloat32() {
    for (const char* type : {"f16", "bf16"}) {
      const Job job = makeJob({.a = "2,4096", .b = "4096,20", .dtype = type, .fill = "ones"});
      execute(backend(), job);
      QCOMPARE(job.out.at(39), Value(4096));
    }
  }

  void propagatesNanAndInfinity() {
    for (const DType type : allDTypes) {
      const Job job = makeJob(
          {.a = "9,21", .b = "21,19", .dtype = std::string(traits(type).name), .fill = "integers"});
      job.operands.a.set(20, HUGE_VAL);
      job.operands.b.set(18, std::nan(""));
      execute(backend(), job);
      QCOMPARE(judge(job).grade, Grade::Pass);
      QVERIFY(!std::isfinite(sizeOf(job.out.at(3))));
      QVERIFY(std::isnan(job.out.at(37).real()));
      QVERIFY(std::isfinite(sizeOf(job.out.at(36))));
    }
  }

  void accumulatesAcrossSeveralSummedAxes() {
    if (backend().name == "naive") QSKIP("The reference does not read plans.");
    for (const char* type : {"f32", "f16", "c128"}) {
      Job job = makeJob({.a = "7,60", .b = "60,18", .dtype = type});
      const Offsets step = job.plan.product.sums[0].stride;
      job.plan.product.sums = {{5, step}, {3, step * 20}, {4, step * 5}};
      execute(backend(), job);
      QCOMPARE(judge(job).grade, Grade::Pass);
    }
  }

  void givesTheSameBitsOnAnyNumberOfThreads() {
    if (backend().name == "eigen") QSKIP("Eigen chooses its blocks by the number of threads.");
    for (const ProblemText& text : std::initializer_list<ProblemText>{
             {.a = "131,300", .b = "300,97"}, {.a = "1003,700", .b = "700"}}) {
      std::vector<std::string> outputs;
      for (const int threads : {1, 2, 5}) {
        Job job = makeJob(text);
        job.options.threads = threads;
        execute(backend(), job);
        outputs.emplace_back(reinterpret_cast<const char*>(job.out.data()), job.out.bytes());
      }
      QCOMPARE(std::ranges::count(outputs, outputs[0]), 3);
    }
  }

  void stopsWhenCancelled() {
    Job job = makeJob({.a = "64,300", .b = "300,64"});
    Progress cancelled;
    cancelled.cancel();
    job.progress = &cancelled;
    execute(backend(), job);
    QVERIFY(std::isnan(job.out.at(0).real()));
  }
};

QTEST_APPLESS_MAIN(BackendsTest)
#include "backends_test.moc"
