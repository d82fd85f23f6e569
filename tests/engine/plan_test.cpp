#include <fstream>

#include "engine/plan/explain.h"
#include "engine/plan/fixes.h"
#include "engine/plan/preview.h"
#include "engine/report/json.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::test;

class PlanTest : public QObject {
  Q_OBJECT

  static Inference inferText(const ProblemText& text) { return infer(must(parseProblem(text))); }
  static Plan planOf(const ProblemText& text) { return must(inferText(text).plan); }
  static Shape sizesOf(const Product& product) {
    return {totalSize(product.batch), totalSize(product.rows), totalSize(product.sums),
            totalSize(product.columns)};
  }

 private slots:
  void agreesWithNumPy() {
    std::ifstream cases(MATLENS_TEST_DATA "/shapes.jsonl");
    int count = 0;
    for (std::string line; std::getline(cases, line); ++count) {
      const Json entry = Json::parse(line);
      const Result<Plan> plan = inferText({.a = entry["a"].dump(),
                                           .b = entry["b"].dump(),
                                           .transposeA = entry["transpose_a"],
                                           .transposeB = entry["transpose_b"]})
                                    .plan;
      QVERIFY2((plan ? Json(plan->shape) : Json()) == entry["expect"]["numpy"], line.c_str());
    }
    QCOMPARE(count, 400);
  }

  void splitsHeadsBothWays() {
    const Plan scores = planOf({.a = "3,24", .b = "24,4", .heads = "4"});
    QCOMPARE(scores.shape, Shape({3, 16}));
    QCOMPARE(scores.split, Split::Rows);
    const Plan values = planOf({.a = "3,8", .b = "2,16", .heads = "4"});
    QCOMPARE(values.shape, Shape({3, 16}));
    QCOMPARE(values.split, Split::Columns);
    QCOMPARE(planOf({.a = "3,8", .b = "2,6", .heads = "4", .kvHeads = "2"}).shape, Shape({3, 12}));
    // With nothing to sum both fit, and the option decides.
    QCOMPARE(planOf({.a = "3,0", .b = "0,8", .heads = "4"}).shape, Shape({3, 32}));
    QCOMPARE(planOf({.a = "3,0", .b = "0,8", .heads = "4", .split = "columns"}).shape,
             Shape({3, 8}));
  }

  void explainsAndMarksEachClash() {
    struct Case {
      ProblemText text;
      const char* cause;
      std::vector<AxisRole> marked;
    };
    using enum AxisRole;
    for (const auto& [text, cause, marked] : std::initializer_list<Case>{
             {{.a = "3,4", .b = "5,6"}, "has 4 elements, but each column of B has 5", {Summed}},
             {{.a = "2,3,4", .b = "7,5,6"}, "A has 2 where B has 7", {Batch, Summed}},
             {{.a = "3,10", .b = "10,4", .heads = "4"}, "10 columns of A", {Summed}},
             {{.a = "3,8", .b = "2,10", .heads = "4"}, "10 columns of B", {Columns}},
             {{.a = "3,8", .b = "3,4", .heads = "4"},
              "8 to be cut by rows or 2 to be cut by columns",
              {Summed}},
             {{.a = "3,8", .b = "8,4", .heads = "4", .kvHeads = "3"}, "shared evenly", {}},
             {{.a = "8", .b = "8,4", .heads = "4"}, "A is a vector", {}},
             {{.a = "[]", .b = "3"}, "A is a scalar", {}},
             {{.a = "3,4", .b = "4,5", .addend = "3"}, "does not stretch", {Columns}},
             {{.a = "3,4", .b = "4,5", .addend = "1,3,5"}, "does not stretch", {}}}) {
      const Inference inference = inferText(text);
      QCOMPARE(refusal(inference.plan).code, ErrorCode::ShapeMismatch);
      VERIFY_CONTAINS(refusal(inference.plan).message, cause);
      std::vector<AxisRole> found;
      for (const AlignedAxis& axis : inference.axes) {
        if (axis.clashes()) found.push_back(axis.role);
      }
      QCOMPARE(found, marked);
    }
  }

  void explainsEachStep() {
    std::string titles;
    for (const Step& step :
         inferText({.a = "2,1,8,3", .b = "5,8,4", .addend = "8", .heads = "2", .transposeA = true})
             .steps) {
      titles += step.title + "; ";
    }
    QCOMPARE(titles, "Transpose A; Broadcast; Split into heads; Multiply; Join; Add C; ");
    VERIFY_CONTAINS(inferText({.a = "4", .b = "4,2", .transposeA = true}).steps[0].text,
                    "does nothing");
  }

  void refusesSizesThatWouldOverflow() {
    for (const ProblemText& text : std::initializer_list<ProblemText>{
             {.a = "4294967296,1", .b = "1,4294967296"},
             {.a = "4294967296,1,1,1", .b = "4294967296,0,1", .transposeB = true},
             {.a = "1,0", .b = "0,4294967296", .heads = "4294967296", .split = "rows"},
             {.a = "4294967296,0", .b = "0,0", .heads = "4294967296"}}) {
      QCOMPARE(refusal(inferText(text).plan).code, ErrorCode::Limit);
    }
    QCOMPARE(planOf({.a = "4096,96,8192,128", .b = "4096,96,128,8192"}).flop,
             4096.0 * 96 * 8192 * 8192 * 256);
  }

  void foldsSharedOperandsIntoLargerMatrices() {
    QCOMPARE(sizesOf(fold(planOf({.a = "512,2,7", .b = "7,9"}).product)), Shape({1, 1024, 7, 9}));
    QCOMPARE(sizesOf(fold(planOf({.a = "3,1,8,5", .b = "4,5,2"}).product)), Shape({1, 24, 5, 8}));
    const Product decode =
        fold(planOf({.a = "1,64", .b = "9,16", .heads = "8", .kvHeads = "2", .transposeB = true})
                 .product);
    QCOMPARE(sizesOf(decode), Shape({2, 4, 8, 9}));
    QCOMPARE(std::ssize(decode.rows), 1);
    QCOMPARE(std::ssize(fold(planOf({.a = "2,3,4,5", .b = "2,3,5,6"}).product).batch), 1);
  }

  void suggestsOnlyFixesThatWork() {
    const ProblemText text{.a = "8,128,64", .b = "8,128,64"};
    const std::vector<Fix> fixes = suggestFixes(text, must(parseProblem(text)));
    QCOMPARE(fixes.at(0).label, "Transpose B → [8, 128, 128]");
    for (const Fix& fix : fixes) QVERIFY(inferText(fix.text).plan);
  }

  void tracesCellsInStoredIndices() {
    const Job job =
        makeJob({.a = "2,3,24", .b = "4,12", .heads = "4", .kvHeads = "2", .transposeB = true});
    const auto names = [&](Cell cell) {
      std::string text;
      for (const Matrix matrix : {Matrix::A, Matrix::B, Matrix::Out}) {
        text += subscript(job.problem, job.plan, matrix, 1, trace(job.plan, cell).in(matrix)) + " ";
      }
      return text;
    };
    QCOMPARE(names({Matrix::Out, 1, 14}), "A[1, 1, 18:24] B[2, 6:12] Out[1, 1, 14] ");
    QCOMPARE(names({Matrix::A, 2, 7}), "A[1, 2, 7] B[:, 1] Out[1, 2, 4:8] ");
    QCOMPARE(names({Matrix::B, 7, 3}), "A[1, :, 13] B[3, 7] Out[1, :, 11] ");
    QCOMPARE(trace(job.plan, {Matrix::B, 7, 3}).heads, 2);
  }

  void previewsWhatTheReferenceComputes() {
    QVERIFY(holdsForProblems(200, 6, [](const ProblemText& text) -> std::string {
      const Job job = makeJob(text);
      const Preview preview(job.problem, job.plan);
      const Region whole{0, 0, job.plan.out.rows, job.plan.out.columns};
      for (Index item = 0; item < job.plan.items(); ++item) {
        job.out.write(item * whole.rows * whole.columns, preview.values(Matrix::Out, item, whole));
      }
      const Verdict verdict = judge(job);
      return verdict.grade == Grade::Pass ? "" : verdict.message;
    }));
  }
};

QTEST_APPLESS_MAIN(PlanTest)
#include "plan_test.moc"
