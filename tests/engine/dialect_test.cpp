#include "engine/plan/dialect.h"
#include "engine/plan/parse_problem.h"

#include <fstream>
#include <set>

#include "engine/plan/frameworks.h"
#include "engine/report/json.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::test;

class DialectTest : public QObject {
  Q_OBJECT

  static ProblemText textOf(const Json& entry, const std::string& dialect) {
    return {.a = entry.value("type_a", "float32") + entry["a"].dump(),
            .b = entry.value("type_b", "float32") + entry["b"].dump(),
            .heads = std::to_string(entry.value("heads", 1)),
            .fill = "arange",
            .transposeA = entry.value("transpose_a", false),
            .transposeB = entry.value("transpose_b", false),
            .dialect = dialect};
  }

  /// The answers of real frameworks that Matlens does not follow. docs/frameworks.md lists them.
  static std::string knownDeparture(const Json& entry, const Problem& problem,
                                    const Result<Plan>& plan, const std::string& file) {
    const bool empty = elementCount(problem.a.shape) * elementCount(problem.b.shape) == 0;
    if (entry["shape"].is_null()) {
      if (plan && rulesOf(problem.dialect).notOnCpu.has(problem.dtype)) return "no CPU kernel";
      return plan && empty && problem.dialect == Dialect::Paddle && file == "paddle-2.6.2"
                 ? "old Paddle refuses empty operands"
                 : "";
    }
    if (plan)
      return problem.dtype == DType::BF16 && entry["type"] == "float32" &&
                     problem.dialect == Dialect::Numpy
                 ? "NumPy widens bfloat16"
                 : "";
    if (problem.dialect == Dialect::One &&
        plan.error().message.starts_with("The summed axes differ"))
      return "ONE does not compare the summed axes";
    if (problem.dialect == Dialect::PaddleV1 && plan.error().message.ends_with("equal slices."))
      return "Paddle leaves columns unwritten";
    const bool isPaddle =
        problem.dialect == Dialect::Paddle || problem.dialect == Dialect::PaddleV1;
    return isPaddle && problem.a.rank() == 3 && problem.a.shape[0] == 0
               ? "Paddle does not check an empty batch"
               : "";
  }

  /// What differs between a recorded answer and Matlens's, on the tuned back end.
  static std::string differences(const Json& entry, const ProblemText& text,
                                 const Result<Plan>& plan) {
    if ((plan ? Json(plan->shape) : Json()) != entry["shape"]) return "the shape";
    if (!plan) return "";
    const TestJob job = makeJob(text);
    if (traits(job.problem.dtype).longName != entry["type"].get<std::string>()) return "the type";
    if (entry.contains("declared") &&
        Json(declaredByPaddle(job.problem, *plan).later) != entry["declared"])
      return "the declared shape";
    execute(backendNamed("cpu"), job);
    double checksum = 0;
    for (Index i = 0; i < job.out.size(); ++i)
      checksum += static_cast<double>(i + 1) * job.out.at(i).real();
    if (checksum != entry["checksum"].get<double>()) return "the values";
    return judge(job).grade == Grade::Pass ? "" : "the verdict";
  }

  static DialectAnswer answerOf(const ProblemText& text, Dialect dialect) {
    return compareDialects(must(parseOpenProblem(text)))[static_cast<size_t>(dialect)];
  }

 private slots:
  void agreesWithTheShapeCases() {
    std::ifstream cases(MATLENS_TEST_DATA "/shapes.jsonl");
    int count = 0;
    for (std::string line; std::getline(cases, line);) {
      const Json entry = Json::parse(line);
      for (const auto& [dialect, expected] : entry["expect"].items()) {
        const Result<Plan> plan = infer(must(parseProblem(textOf(entry, dialect)))).plan;
        QVERIFY2((plan ? Json(plan->shape) : Json()) == expected, (dialect + line).c_str());
        ++count;
      }
    }
    QCOMPARE(count, 2400);
  }

  void agreesWithTheRecordedFrameworks() {
    std::set<Dialect> confirmed;
    std::map<std::string, int> departures;
    for (const auto& file :
         std::filesystem::directory_iterator(MATLENS_TEST_DATA "/../frameworks/recordings")) {
      const std::string name = file.path().stem().string();
      std::ifstream lines(file.path());
      for (std::string line; std::getline(lines, line);) {
        const Json entry = Json::parse(line);
        const ProblemText text = textOf(entry, entry["dialect"]);
        const Problem problem = must(parseProblem(text));
        const Result<Plan> plan = infer(problem).plan;
        VERIFY_CONTAINS(std::string(rulesOf(problem.dialect).confirmedBy),
                        name.substr(name.find('-') + 1));
        if (const std::string departure = knownDeparture(entry, problem, plan, name);
            !departure.empty()) {
          ++departures[departure];
          continue;
        }
        const std::string fault = differences(entry, text, plan);
        QVERIFY2(fault.empty(), fmt::format("{}: {} of {}", name, fault, line).c_str());
        if (plan) confirmed.insert(problem.dialect);
      }
    }
    QCOMPARE(confirmed.size(), dialectNames.size());
    const std::map<std::string, int> expected{{"no CPU kernel", 6},
                                              {"old Paddle refuses empty operands", 7},
                                              {"NumPy widens bfloat16", 1},
                                              {"ONE does not compare the summed axes", 2},
                                              {"Paddle leaves columns unwritten", 1},
                                              {"Paddle does not check an empty batch", 2}};
    QCOMPARE(Json(departures).dump(), Json(expected).dump());
  }

  void showsWhatPaddleDeclares() {
    const auto declared = [](const char* a, const char* b) {
      const Problem problem = must(parseProblem({.a = a, .b = b}));
      const auto [in2020, later] = declaredByPaddle(problem, must(infer(problem).plan));
      return formatShape(in2020) + formatShape(later);
    };
    QCOMPARE(declared("3,1,6,6", "1,2,6,9"), "[3, 1, 6, 9][3, 2, 6, 9]");
    QCOMPARE(declared("3,1,5,2", "4,2,5"), "[3, 1, 5, 5][3, 1, 5, 5]");
    QCOMPARE(declared("5", "5"), "[1][]");
  }

  void explainsEachFramework() {
    const ProblemText text{.a = "3,1,5,2", .b = "4,5,2", .transposeB = true};
    VERIFY_CONTAINS(answerOf(text, Dialect::Paddle).reason, "declares [3, 1, 5, 5]");
    VERIFY_CONTAINS(answerOf(text, Dialect::Paddle).details.at(1).text,
                    "B: height 2, width 5, stride 10, batch size 4, transpose true");
    VERIFY_CONTAINS(answerOf(text, Dialect::Tflite).details.at(0).text,
                    "[1, 3, 1, 5, 2] and B [1, 1, 4, 5, 2]. Three loops of 1, 3 and 4");
    VERIFY_CONTAINS(answerOf(text, Dialect::TorchBmm).reason, "A has rank 4");
    QVERIFY(answerOf(text, Dialect::Onnx).agrees && !answerOf(text, Dialect::PaddleV1).agrees);
    QVERIFY(
        !answerOf({.a = "3", .b = "3", .transposeA = true, .transposeB = true}, Dialect::PaddleV1)
             .agrees);
    QVERIFY(answerOf({.a = "2,3,4,5", .b = "2,3,5,6"}, Dialect::PaddleV1).agrees);
    QCOMPARE(answerOf({.a = "P,4,5", .b = "Q,5,6"}, Dialect::TorchBmm).reason, "Only if P = Q.");
  }
};

QTEST_APPLESS_MAIN(DialectTest)
#include "dialect_test.moc"
