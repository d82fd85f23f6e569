#include "engine/gradient/gradient.h"
#include "engine/plan/parse_problem.h"

#include <fstream>

#include "engine/gradient/backward.h"
#include "engine/gradient/explain_gradient.h"
#include "engine/operations/product/product_oracle.h"
#include "engine/platform/processor.h"
#include "engine/report/json.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::test;

class GradientTest : public QObject {
  Q_OBJECT

  Progress progress_;

  GradientInputs load(const ProblemText& text, const std::string& outGradient = {}) {
    return must(loadGradientInputs(text, outGradient, 1, progress_));
  }

  std::array<Results, 2> run(const GradientInputs& inputs, const std::string& instructions = {}) {
    return must(runGradients(inputs,
                             {.backends = {"cpu", "eigen", "naive"},
                              .threads = 2,
                              .warmUp = false,
                              .instructions = instructions},
                             progress_));
  }

  static std::string faultsIn(const std::array<Results, 2>& results) {
    for (size_t i = 0; i < results.size(); ++i) {
      for (const Run& each : results[i].report.runs) {
        if (each.verdict->grade != Grade::Pass)
          return fmt::format("{} on {}: {}", gradientNames[i], each.backend, each.verdict->message);
      }
    }
    return "";
  }

  /// Re Σ conj(dOut)·Out, whose slopes the gradients are.
  static double loss(const GradientInputs& inputs) {
    const Reference forward(
        std::make_shared<ProductOracle>(operationOf(inputs.problem), inputs.operands));
    double sum = 0;
    for (Index i = 0; i < inputs.outGradient.size(); ++i)
      sum += (std::conj(inputs.outGradient.at(i)) * forward.at(i, Progress()).value).real();
    return sum;
  }

  static double slope(const GradientInputs& inputs, const Tensor& operand, Index element,
                      Value direction) {
    constexpr double step = 0x1p-4;
    const Value held = operand.at(element);
    operand.set(element, held + step * direction);
    const double above = loss(inputs);
    operand.set(element, held - step * direction);
    const double below = loss(inputs);
    operand.set(element, held);
    return (above - below) / (2 * step);
  }

  std::string differsFromSlopes(ProblemText text) {
    text.dtype = text.dtype.starts_with('c') ? "c128" : "f64";
    text.fill = "normal";
    const GradientInputs inputs = load(text);
    const auto results = run(inputs);
    for (size_t i = 0; i < results.size(); ++i) {
      const Tensor& operand = i == 0 ? inputs.operands.a : inputs.operands.b;
      const Tensor& gradient = results[i].outputs[0];
      if (gradient.shape() != operand.shape()) return "a wrong shape";
      for (Index element = 0; element < operand.size(); element += 1 + operand.size() / 6) {
        const Value expected{
            slope(inputs, operand, element, 1),
            isComplex(operand.dtype()) ? slope(inputs, operand, element, {0, 1}) : 0};
        if (!(std::abs(gradient.at(element) - expected) < 1e-8))
          return fmt::format("{} at {}", gradientNames[i], element);
      }
    }
    return faultsIn(results);
  }

 private slots:
  void passesOnEveryBackEnd() {
    for (const std::string& level : instructionLevels()) {
      QVERIFY(holdsForProblems(
          120, 20, [&](const ProblemText& text) { return faultsIn(run(load(text), level)); }));
    }
  }

  void roundsOnceOverManySummedAxes() {
    // A float16 total that took one item at a time would stop growing at 2048.
    const auto results = run(load({.a = "2,3", .b = "4096,3,1", .dtype = "f16", .fill = "ones"}));
    for (const Tensor& gradient : results[0].outputs) QCOMPARE(gradient.at(5), Value(4096));
  }

  void matchesFiniteDifferences() {
    QVERIFY(
        holdsForProblems(80, 4, [&](const ProblemText& text) { return differsFromSlopes(text); }));
    for (ProblemText text : std::initializer_list<ProblemText>{
             {.a = "2,3,4,5", .b = "3,2,5,2"},
             {.a = "3", .b = "2,1,4", .transposeA = true},
             {.a = "3", .b = "4", .transposeA = true, .transposeB = true},
             {.a = "5", .b = "5"}}) {
      text.dialect = "paddle-v1";
      QCOMPARE(differsFromSlopes(text), "");
    }
  }

  void matchesRecordedAutograd() {
    int count = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(MATLENS_TEST_DATA "/../frameworks/gradients")) {
      std::ifstream lines(file.path());
      for (std::string line; std::getline(lines, line); ++count) {
        const Json entry = Json::parse(line);
        const GradientInputs inputs = load(problemFromJson(entry["problem"]));
        Index salt = 1;
        for (const Tensor& tensor : {inputs.operands.a, inputs.operands.b, inputs.outGradient}) {
          fillWith(tensor, [&](Index i) {
            const Index square = (i + salt) * (i + salt);
            return Value(static_cast<double>(square % 11 - 5),
                         static_cast<double>(square % 13 - 5));
          });
          salt += 3;
        }
        const auto results = run(inputs);
        for (size_t i = 0; i < results.size(); ++i) {
          for (const Tensor& gradient : results[i].outputs) {
            std::vector<double> parts(gradient.size() * traits(gradient.dtype()).parts);
            gradient.read(0, 1, gradient.size(), parts.data());
            QVERIFY2(parts == entry["gradients"][i].get<std::vector<double>>(), line.c_str());
          }
        }
      }
    }
    QVERIFY(count >= 150);
  }

  void failsAGradientThatSkipsTheSumOrTheConjugate() {
    const GradientInputs inputs = load({.a = "4,3,5", .b = "5,6", .dtype = "c64"});
    const Tensor right = run(inputs)[1].outputs[0];
    const auto gradeOf = [&](const Tensor& gradient) {
      return must(verifyGradient(inputs, Role::B, {gradient, {}}, 1, progress_)).grade;
    };
    QCOMPARE(gradeOf(right), Grade::Pass);
    QCOMPARE(gradeOf(inputs.operands.a), Grade::Fail);
    for (const auto& [terms, conjugates, grade] :
         {std::tuple(12, true, Grade::Pass), std::tuple(3, true, Grade::Fail),
          std::tuple(12, false, Grade::Fail)}) {
      fillWith(right, [&, rows = terms, conjugate = conjugates](Index i) {
        Value sum;
        for (Index row = 0; row < rows; ++row) {
          const Value a = inputs.operands.a.at(row * 5 + i / 6);
          sum += (conjugate ? std::conj(a) : a) * inputs.outGradient.at(row * 6 + i % 6);
        }
        return sum;
      });
      QCOMPARE(gradeOf(right), grade);
    }
  }

  void takesDOutOnlyInTheShapeOfOut() {
    const ProblemText text{.a = "n=2,3", .b = "3,2", .addend = "2"};
    QCOMPARE(load(text, "[[1,2],[3,4]]").outGradient.at(2), Value(3));
    QCOMPARE(load(text, "n,2").outGradient.shape(), Shape({2, 2}));
    VERIFY_CONTAINS(refusal(loadGradientInputs(text, "2,3", 1, progress_)).message,
                    "but Out has [2, 2]");
  }

  void foldsABatchForFreeWhereOneStrideSpansIt() {
    const Problem linear = must(parseProblem({.a = "batch=8,16,4", .b = "4,5"}));
    const GradientStory story = explainGradient(linear, infer(linear), Role::B);
    QCOMPARE(story.formula, "dB = Aᵀ · dOut");
    VERIFY_CONTAINS(story.steps.at(1).text, "axis 0 (batch=8)");
    VERIFY_CONTAINS(story.steps.at(2).text, "8 × 16 = 128. One stride spans it");
    const Problem shared = must(parseProblem({.a = "16,4", .b = "8,4,5"}));
    QCOMPARE(std::ssize(fold(planBackward(shared, must(infer(shared).plan), Role::A).product).sums),
             2);
  }
};

QTEST_APPLESS_MAIN(GradientTest)
#include "gradient_test.moc"
