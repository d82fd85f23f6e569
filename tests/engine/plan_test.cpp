#include <fmt/format.h>

#include "engine/plan/explain.h"
#include "engine/plan/fixes.h"
#include "engine/plan/parse_problem.h"
#include "engine/plan/preview.h"
#include "engine/plan/suspects.h"
#include "engine/plan/unknowns.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::test;

class PlanTest : public QObject {
  Q_OBJECT

  static Inference inferText(const ProblemText& text) {
    return infer(must(parseOpenProblem(text)));
  }
  static Plan planOf(const ProblemText& text) { return must(inferText(text).plan); }
  static Shape sizesOf(const Product& product) {
    return {totalSize(product.batch), totalSize(product.rows), totalSize(product.sums),
            totalSize(product.columns)};
  }

  static std::vector<Fix> fixesFor(const ProblemText& text) {
    return suggestFixes(text, must(parseOpenProblem(text)));
  }
  static std::string suspectsIn(const ProblemText& text) {
    std::string found;
    for (const Suspect& suspect : findSuspects(text, must(parseOpenProblem(text)), inferText(text)))
      found += fmt::format("{}: {}", suspect.id, suspect.fix.value_or(Fix()).label);
    return found;
  }

 private slots:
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

  void infersUnknownSizes() {
    struct Case {
      ProblemText text;
      const char* shape;
      const char* conditions;
    };
    for (const auto& [text, shape, conditions] : std::initializer_list<Case>{
             {{.a = "B,T,H*D", .b = "B,S,D*H", .heads = "H", .transposeB = true},
              "[B, T, H*S]",
              ""},
             {{.a = "B,T,H*S", .b = "B,S,G*D", .heads = "H", .kvHeads = "G"},
              "[B, T, H*D]",
              "H is a multiple of G"},
             {{.a = "T,4*D", .b = "D,N", .heads = "4"}, "[T, N]", "N is a multiple of 4"},
             {{.a = "T,E", .b = "768,N", .heads = "12"}, "[T, 12*N]", "E = 768"},
             {{.a = "T,E", .b = "E,N", .heads = "12"}, "[T, 12*N]", "E is a multiple of 12"},
             {{.a = "T,H*D", .b = "769,N"}, "[T, N]", "H*D = 769"},
             {{.a = "T,D*D", .b = "49,N"}, "[T, N]", "D*D = 49"},
             {{.a = "T,6*D", .b = "35*E,N"}, "[T, N]", "6*D = 35*E"},
             {{.a = "T,D", .b = "0,N"}, "[T, N]", "D = 0"},
             {{.a = "None,3,4", .b = "8,-1,?"}, "[8, 3, ?3]", "? is 8 or 1; ?2 = 4"},
             {{.a = "P,3,4", .b = "Q,4,5"}, "[max(P, Q), 3, 5]", "P = Q, or either is 1"},
             {{.a = "P,P,3,4", .b = "5,7,4,5"}, "[5, 7, 3, 5]", "P is 5 or 1; P is 7 or 1"},
             {{.a = "M,4", .b = "4,5", .addend = "3,N"}, "[M, 5]", "N is 5 or 1; M = 3"},
             {{.a = "P,Q,3,4", .b = "6,4,5", .dialect = "paddle-v1"}, "[P, Q, 3, 5]", "P*Q = 6"}}) {
      const Inference inference = inferText(text);
      QCOMPARE(formatSizes(must(inference.plan).symbols), shape);
      QCOMPARE(describeConditions(inference.conditions), conditions);
    }
  }

  void refusesUnknownsThatNoSizeSatisfies() {
    VERIFY_CONTAINS(refusal(inferText({.a = "T,3*D", .b = "64,5"}).plan).message,
                    "has 3*D elements");
    VERIFY_CONTAINS(refusal(inferText({.a = "D,2,D", .b = "5,7,3"}).plan).message,
                    "D is 5 or 1; D = 7");
  }

  /// Hiding sizes of a problem that multiplies leaves one that can, and binding them restores it.
  void findsStandInsWheneverThereAreSome() {
    QVERIFY(holdsForProblems(300, 9, [](const ProblemText& text) -> std::string {
      const Problem problem = must(parseProblem(text));
      ProblemText open = text;
      std::map<std::string, Index> hidden;
      for (const auto& [field, operand] :
           {std::pair(&open.a, problem.a), std::pair(&open.b, problem.b)}) {
        field->clear();
        for (const Index size : operand.shape) {
          const std::string name = fmt::format("{}{}", field == &open.a ? "a" : "b", field->size());
          const bool hides = size > 0 && (size + std::ssize(*field)) % 3 != 0;
          if (hides) hidden[name] = size;
          *field += (hides ? name : std::to_string(size)) + ",";
        }
      }
      if (!inferText(open).plan) return "no stand-ins for " + toArguments(open);
      for (const auto& [name, size] : hidden) open = withSize(open, name, size);
      return planOf(open).shape == planOf(text).shape ? "" : "another shape";
    }));
  }

  void ranksTheLikeliestFixFirst() {
    for (const auto& [text, best] : std::initializer_list<std::pair<ProblemText, const char*>>{
             {{.a = "8,128,64", .b = "8,128,64"}, "Transpose B → [8, 128, 128]"},
             {{.a = "seq=128,d=64", .b = "seq,n=32"}, "Transpose A → [64, 32]"},
             {{.a = "3,4", .b = "5,3"}, "Swap A and B → [5, 4]"},
             {{.a = "n=8,12,4,5", .b = "n,5,6"}, "Add an axis to B: [n, 1, 5, 6] → [8, 12, 4, 6]"},
             {{.a = "8,128,12,64", .b = "8,256,12,64"},
              "Permute both by (0, 2, 1, 3) and transpose B → [8, 12, 128, 256]"},
             {{.a = "128,8,64", .b = "8,64,32"}, "Permute A to [8, 128, 64] → [8, 128, 32]"},
             {{.a = "2,32,10,64", .b = "2,8,64,10"},
              "Let groups of 4 in A share one matrix of B → [2, 8, 4, 10, 10]"},
             {{.a = "3,768", .b = "768,5", .heads = "11"}, "Use 12 heads → [3, 60]"},
             {{.a = "3,4096", .b = "1024,5", .heads = "32"}, "Use 8 key/value heads → [3, 160]"},
             {{.a = "2,3,4,5", .b = "6,5,7"},
              "Reshape B to [2, 3, 5, 7], as paddle-v1 pairs it → [2, 3, 4, 7]"},
             {{.a = "8,3,4", .b = "4,5", .dialect = "torch-bmm"}, "Use torch.matmul → [8, 3, 5]"},
             {{.a = "f16[3,4]", .b = "f32[4,5]", .dialect = "torch"}, "Cast to float32 → [3, 5]"},
             {{.a = "3,4", .b = "4,5", .addend = "3"}, "Add an axis to C: [3, 1] → [3, 5]"},
             {{.a = "B,T,64", .b = "B,128,64"}, "Transpose B → [B, T, 128]"},
             {{.a = "32,10", .b = "20,5"}, "Resize B to [10, 5] → [32, 5]"}}) {
      const std::vector<Fix> fixes = fixesFor(text);
      QCOMPARE(fixes.at(0).label, best);
      for (const Fix& fix : fixes) QVERIFY(inferText(fix.text).plan);
    }
    QVERIFY(fixesFor({.a = "3,4", .b = "4,5"}).empty());
  }

  void neverReplacesValuesByAShape() {
    for (const Fix& fix : fixesFor({.a = "2,4,5", .b = "[[1,2,3],[4,5,6]]"}))
      QVERIFY(fix.text.b.starts_with("[["));
  }

  void pointsOutSuspectProducts() {
    QCOMPARE(suspectsIn({.a = "8,16,64", .b = "64,64"}), "square: Transpose B → [8, 16, 64]");
    QCOMPARE(suspectsIn({.a = "8,1,4,5", .b = "8,5,6"}),
             "broadcast: Drop an axis of A: [8, 4, 5] → [8, 4, 6]");
    QCOMPARE(suspectsIn({.a = "seq=64,d=64", .b = "seq,d"}), "names: Transpose B → [64, 64]");
    QCOMPARE(suspectsIn({.a = "B,T,D", .b = "B,S,D"}), "names: Transpose B → [B, T, S]");
    QCOMPARE(suspectsIn({.a = "4,4,2,3", .b = "4,3,5"}),
             "alignment: Add an axis to B: [4, 1, 3, 5] → [4, 4, 2, 5]");
    QCOMPARE(suspectsIn({.a = "1,1,2,3", .b = "4,3,5", .dialect = "paddle"}), "declared: ");
    QCOMPARE(suspectsIn({.a = "8,16,in=64", .b = "in,out=64"}), "");
    QCOMPARE(suspectsIn({.a = "8,16,64", .b = "64,32"}), "");
  }

  void tracesPaddlesLegacyPairing() {
    const TestJob flat = makeJob({.a = "2,3,4,5", .b = "3,2,5,7", .dialect = "paddle-v1"});
    QCOMPARE(subscript(flat.problem, flat.plan, Matrix::B, 3, {0, 1, 5, 1}), "B[1, 1, :, 1]");
    const TestJob outer = makeJob(
        {.a = "3", .b = "4", .transposeA = true, .transposeB = true, .dialect = "paddle-v1"});
    QCOMPARE(subscript(outer.problem, outer.plan, Matrix::A, 0, {2, 0, 1, 1}), "A[2]");
  }

  void tracesCellsInStoredIndices() {
    const TestJob job =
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
      const TestJob job = makeJob(text);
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
