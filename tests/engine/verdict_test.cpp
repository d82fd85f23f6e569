#include "engine/verify/error_pool.h"
#include "tests/support/kernels.h"

using namespace matlens;
using namespace matlens::test;

namespace {

TestJob plainJob(Index depth, const char* fill, const char* type = "f32", Index side = 8) {
  return makeJob({.a = formatShape({side, depth}),
                  .b = formatShape({depth, side}),
                  .dtype = type,
                  .fill = fill});
}

TestJob computed(const ProblemText& text) {
  TestJob job = makeJob(text);
  execute(backendNamed("cpu"), job);
  return job;
}

}  // namespace

class VerdictTest : public QObject {
  Q_OBJECT

 private slots:
  void roundsAsTheProcessorDoes() {
    const Precision& single = traits(DType::F32).precision;
    for (int exponent = -152; exponent < 130; ++exponent) {
      // Quarters of a step, from just below a power of two to just above it: ties go both ways.
      for (int quarters = -9; quarters <= 9; ++quarters) {
        const double value = -std::ldexp(1 + quarters * 0x1p-25, exponent);
        QVERIFY2(single.round(value) == static_cast<float>(value),
                 fmt::format("{:a}", value).c_str());
      }
    }
  }

  void failsBrokenKernels() {
    const std::vector<std::function<void(Job&)>> faults{
        [](Job& job) { --job.plan.product.sums[0].size; },
        [](Job& job) { --job.plan.product.columns[0].size; },
        [](Job& job) { --job.plan.product.batch[0].size; },
        [](Job& job) { job.plan.product.batch[0].stride.b = 0; },
        [](Job& job) {
          std::swap(job.plan.product.batch[1].stride.b, job.plan.product.batch[2].stride.b);
        },
        [](Job& job) {
          std::swap(job.plan.product.sums[0].stride.b, job.plan.product.columns[0].stride.b);
        },
        [](Job& job) { job.plan.product.rows[0].stride.addend = 0; },
        [](Job& job) { job.operation.epilogue.alpha = 1.03; },
        [](Job& job) { job.operation.epilogue.beta = 0; },
        [](Job& job) { job.operation.epilogue.alpha = 0; }};
    for (const DType type : allDTypes) {
      for (size_t fault = 0; fault < faults.size(); ++fault) {
        const TestJob job = makeJob({.a = "3,9,132",
                                     .b = "3,66,33",
                                     .addend = "9,132",
                                     .heads = "4",
                                     .kvHeads = "2",
                                     .dtype = std::string(traits(type).name)});
        Job broken = job;
        faults[fault](broken);
        execute(backendNamed("cpu"), broken);
        QVERIFY2(judge(job).grade == Grade::Fail,
                 fmt::format("{}, fault {}", traits(type).name, fault).c_str());
      }
    }
  }

  void failsADroppedConjugate() {
    const TestJob job = makeJob({.a = "3,2", .b = "4,2", .dtype = "c64", .adjointB = true});
    Job broken = job;
    broken.plan.product.conjugateB = false;
    execute(backendNamed("cpu"), broken);
    QCOMPARE(judge(job).grade, Grade::Fail);
  }

  void findsOneWrongElementAnywhere() {
    QVERIFY(holdsForProblems(200, 12, [](const ProblemText& text) -> std::string {
      const TestJob job = computed(text);
      if (job.out.size() == 0) return "";
      const Index element =
          job.out.size() - 1 - static_cast<Index>(job.problem.seed) % job.out.size();
      const Value right = job.out.at(element);
      job.out.set(element, std::isfinite(sizeOf(right)) ? right + 1.0 + sizeOf(right) / 4 : 0);
      const Verdict verdict = judge(job);
      return verdict.grade == Grade::Fail && verdict.beyond == 1 && verdict.share.element == element
                 ? ""
                 : "missed: " + verdict.message;
    }));
  }

  void measuresTheErrorOfAnElement() {
    const TestJob job = computed({.a = "2,4,16", .b = "16,4", .alpha = "0.5", .fill = "ones"});
    job.out.set(27, 8 + 0x1p-10);
    const Verdict verdict = judge(job);
    QCOMPARE(verdict.absolute.value, 0x1p-10);
    QCOMPARE(verdict.relative.value, 0x1p-13);
    QCOMPARE(verdict.ulps.value, 1024.0);
    QCOMPARE(verdict.ulps.element, 27);
    QCOMPARE(verdict.histogram[0], 31);
    VERIFY_CONTAINS(verdict.message, "Out[1, 2, 3]");
  }

  void wantsIntegerSumsExact() {
    const TestJob job = computed({.a = "2,300", .b = "300,2", .fill = "ones"});
    job.out.set(3, std::nextafter(300.0F, 0.0F));
    QCOMPARE(judge(job).grade, Grade::Fail);
  }

  void judgesDoublesAgainstAWiderReference() {
    const TestJob job = makeJob({.a = "3", .b = "3", .dtype = "f64", .fill = "ones"});
    job.operands.a.write(0, std::vector<Value>{1, 0x1p-70, -1});
    job.out.set(0, 0);
    QCOMPARE(judge(job).absolute.value, 0x1p-70);
  }

  void callsNarrowInputsImprecise() {
    constexpr Precision tf32{11, -126, 127};
    const Kernel single = summing(DType::F32, 256, 64);
    // Same-sign data at K = 4100 hides TF32 within every element's allowance.
    for (const auto& [depth, fill] :
         {std::pair(64, "normal"), std::pair(1536, "normal"), std::pair(4100, "uniform")}) {
      const TestJob job = plainJob(depth, fill);
      for (const auto& [kernel, name] : std::initializer_list<std::pair<Kernel, const char*>>{
               {withInputs([&](double x) { return tf32.round(x); }, single), "rounded to TF32"},
               {withInputs([&](double x) { return tf32.truncate(x); }, single),
                "truncated to TF32"},
               {withInputs(std::bind_front(&Precision::round, traits(DType::BF16).precision),
                           single),
                "rounded to bfloat16"}}) {
        computeWith(job, kernel);
        const Verdict verdict = judge(job);
        QCOMPARE(verdict.grade, Grade::Imprecise);
        VERIFY_CONTAINS(verdict.diagnoses.at(0).message, name);
      }
      job.out.set(9, 1e3);
      QCOMPARE(judge(job).grade, Grade::Fail);
    }
  }

  void callsFloat32InPlaceOfFloat64Imprecise() {
    const TestJob job = plainJob(100, "normal", "f64");
    computeWith(job, summing(DType::F32));
    QCOMPARE(judge(job).grade, Grade::Imprecise);
  }

  void callsNarrowSumsImpreciseButNotZeros() {
    for (const char* fill : {"ones", "normal"}) {
      const TestJob job = plainJob(4096, fill, "f16");
      computeWith(job, summing(DType::F16, 1, 1, true));
      QCOMPARE(judge(job).grade, Grade::Imprecise);
      QCOMPARE(judge(job).diagnoses.at(0).id, "narrow-accumulator");
      fillWith(job.out, [](Index) { return 0; });
      QCOMPARE(judge(job).grade, Grade::Fail);
    }
  }

  void wantsNanAndInfinityWhereTheReferenceHasThem() {
    for (const char* type : {"f32", "f64"}) {
      const TestJob job = makeJob({.a = "2", .b = "2", .dtype = type, .fill = "ones"});
      const auto grade = [&](double a, double output) {
        job.operands.a.set(0, a);
        job.out.set(0, output);
        return judge(job).grade;
      };
      const double nan = std::nan("");
      QCOMPARE(grade(HUGE_VAL, HUGE_VAL), Grade::Pass);
      QCOMPARE(grade(nan, nan), Grade::Pass);
      for (const auto& [a, output] :
           std::initializer_list<std::pair<double, double>>{{HUGE_VAL, -HUGE_VAL},
                                                            {HUGE_VAL, nan},
                                                            {HUGE_VAL, 1},
                                                            {nan, 1},
                                                            {nan, HUGE_VAL},
                                                            {1, nan},
                                                            {1, HUGE_VAL}}) {
        QCOMPARE(grade(a, output), Grade::Fail);
      }
    }
  }

  void reportsSumsThatOverflowInSomeOrders() {
    for (const auto& [type, huge] : {std::pair("f32", 3e38), std::pair("f64", 1.5e308)}) {
      const TestJob job = makeJob({.a = "3", .b = "3", .dtype = type, .fill = "ones"});
      job.operands.a.write(0, std::vector<Value>{huge, huge, -huge});
      for (const auto& [output, grade] :
           {std::pair(huge, Grade::Pass), std::pair(HUGE_VAL, Grade::Pass),
            std::pair(1.0, Grade::Fail)}) {
        job.out.set(0, output);
        QCOMPARE(judge(job).grade, grade);
      }
    }
    const TestJob half = computed({.a = "70000", .b = "70000", .dtype = "f16", .fill = "ones"});
    QCOMPARE(judge(half).grade, Grade::Pass);
    VERIFY_CONTAINS(judge(half).message, "overflows");
    half.out.set(0, std::nan(""));
    QCOMPARE(judge(half).grade, Grade::Fail);
  }

  void keepsTheLimitBetweenLevels() {
    QCOMPARE(levelOf(0), 0);
    QCOMPARE(levelOf(1e-300), 1);
    QCOMPARE(levelOf(1), limitLevel);
    QCOMPARE(levelOf(std::nextafter(1.0, 2.0)), limitLevel + 1);
    QCOMPARE(levelOf(HUGE_VAL), 255);
    for (int level = 0; level < 256; ++level) QCOMPARE(levelOf(shareOf(level)), level);
  }

  void poolsTheWorstOfEachBlock() {
    for (const Index columns : {3, 700}) {
      std::vector<ErrorLevel> levels(1000 * columns, 5);
      levels[777 * columns + columns - 1] = 200;
      const auto pooled =
          poolErrors(levels.data(), columns, evenEdges(0, 1000, 4), evenEdges(0, columns, 2));
      QCOMPARE(pooled, std::vector<ErrorLevel>({5, 5, 5, 5, 5, 5, 5, 200}));
    }
  }
};

QTEST_APPLESS_MAIN(VerdictTest)
#include "verdict_test.moc"
