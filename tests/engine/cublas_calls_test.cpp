#include "engine/backends/cublas/listing.h"
#include "engine/plan/inference.h"
#include "engine/plan/parse_problem.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::cublas;
using namespace matlens::test;

class CublasCallsTest : public QObject {
  Q_OBJECT

  static CallPlan callsFor(const ProblemText& text, GpuMath math = GpuMath::Full) {
    const Problem problem = must(parseProblem(text));
    return planCalls(operationOf(problem), must(infer(problem).plan), math);
  }
  static Call firstCall(const ProblemText& text, GpuMath math = GpuMath::Full) {
    return callsFor(text, math).strategies.at(0).calls.at(0);
  }

 private slots:
  void swapsTheOperandsOfARowMajorProduct() {
    const Call call = firstCall({.a = "3,4", .b = "5,4", .dtype = "c64", .adjointB = true});
    QCOMPARE(call.routine, Routine::Gemm);
    QCOMPARE(call.first, Input({Source::B, Op::Adjoint, 4}));
    QCOMPARE(call.second, Input({Source::A, Op::None, 4}));
    QCOMPARE(Shape({call.m, call.n, call.k, call.leadingOut}), Shape({5, 3, 4, 5}));
  }

  void takesTheCheapestRoutine() {
    QCOMPARE(firstCall({.a = "3,4", .b = "4"}).routine, Routine::Gemv);
    QCOMPARE(firstCall({.a = "4", .b = "4,5"}).routine, Routine::Gemv);
    QCOMPARE(firstCall({.a = "3,4", .b = "4", .dtype = "f16"}).routine, Routine::Gemm);
    QCOMPARE(firstCall({.a = "512,2,4", .b = "4,5"}).n, 1024);
    QCOMPARE(firstCall({.a = "2,3,4,5", .b = "2,3,5,6"}).items, 6);
    QCOMPARE(firstCall({.a = "4,5", .b = "7,5,6"}).stride.a, 0);
    QCOMPARE(
        firstCall({.a = "8,128,768", .b = "8,128,768", .heads = "12", .transposeB = true}).routine,
        Routine::PointerBatched);
  }

  void writesHeadsInPlace() {
    const Call call = firstCall({.a = "3,24", .b = "24,4", .heads = "4"});
    QCOMPARE(call.routine, Routine::StridedBatched);
    QCOMPARE(call.stride, Offsets({.a = 6, .b = 24, .out = 4}));
    QCOMPARE(Shape({call.second.leading, call.leadingOut, call.items}), Shape({24, 16, 4}));
    const Call decode = firstCall(
        {.a = "1,4096", .b = "2048,1024", .heads = "32", .kvHeads = "8", .transposeB = true});
    QCOMPARE(Shape({decode.n, decode.items}), Shape({4, 8}));
  }

  void loopsWhereHeadsBreakTheAlignmentOfPointers() {
    const CallPlan plan = callsFor({.a = "512,3,24", .b = "512,24,4", .heads = "4"});
    QCOMPARE(std::ssize(plan.strategies), 1);
    QCOMPARE(plan.strategies[0].title, "A loop of 4 strided-batched GEMMs");
  }

  void coversHugeBatchesAndSizes() {
    const CallPlan plan = callsFor({.a = "200000,8,4", .b = "200000,4,8"});
    Index items = 0;
    for (const Call& call : plan.strategies[0].calls) {
      QVERIFY(call.items <= 65535);
      items += call.items * totalSize(call.loop);
    }
    QCOMPARE(items, 200000);
    QCOMPARE(firstCall({.a = "3,65536,8", .b = "3,8,65536"}).stride.out, Index{1} << 32);
  }

  void narrowsArithmeticOnlyWhenAsked() {
    const ProblemText single{.a = "3,4", .b = "4,5"};
    const ProblemText half{.a = "3,4", .b = "4,5", .dtype = "f16"};
    QCOMPARE(firstCall(single).compute, Compute::Float);
    QCOMPARE(firstCall(half).compute, Compute::Float);
    QCOMPARE(firstCall(single, GpuMath::Tf32).compute, Compute::Tf32);
    QCOMPARE(firstCall(half, GpuMath::NarrowSums).compute, Compute::Half);
    VERIFY_CONTAINS(listCalls(callsFor(half)), "DISALLOW_REDUCED_PRECISION_REDUCTION");
    VERIFY_CONTAINS(listCalls(callsFor(half)), "const float alpha = 1, beta = 0;");
  }

  void writesEmptySumsItself() {
    const CallPlan plan = callsFor({.a = "3,0", .b = "0,5"});
    QVERIFY(plan.clearsOut && plan.strategies.empty());
  }
};

QTEST_APPLESS_MAIN(CublasCallsTest)
#include "cublas_calls_test.moc"
