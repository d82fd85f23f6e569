#include <QTemporaryDir>
#include <random>
#include <set>

#include "engine/io/stored_bytes.h"
#include "engine/plan/memory_layout.h"
#include "engine/plan/parse_problem.h"
#include "engine/platform/atomic_file.h"
#include "tests/fuzz/parsers.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::test;

class PortingTest : public QObject {
  Q_OBJECT

  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): the same on every run.

  std::string mutated(std::string bytes) {
    for (size_t edits = 1 + random_() % 3; edits > 0 && !bytes.empty(); --edits) {
      const size_t at = random_() % bytes.size(), length = 1 + random_() % 8;
      switch (random_() % 5) {
        case 0:
          bytes[at] = static_cast<char>(random_());
          break;
        case 1:
          bytes.erase(at, length);
          break;
        case 2:
          bytes.insert(at, bytes.substr(random_() % bytes.size(), length));
          break;
        case 3:
          bytes.insert(at, 2 * length, '9');
          break;
        default:
          bytes[at] = bytes[random_() % bytes.size()];
      }
    }
    return bytes;
  }

  /// What is wrong with a footprint, judged by listing the region's elements one by one.
  static std::string compare(const Problem& problem, const Plan& plan, Index item,
                             const TensorLayout& tensor) {
    const MatrixLayout& layout = layoutOf(plan, tensor.matrix);
    const Index start = ownItem(problem, plan, tensor.matrix, item) * layout.rows * layout.columns;
    const Index bytes = traits(problem.dtype).bytes;
    const auto& [top, left, rows, columns] = tensor.region;
    std::set<Index> expected, lines, actual;
    for (Index row = top; row < top + rows; ++row) {
      for (Index column = left; column < left + columns; ++column) {
        const Index offset = start + row * layout.rowStride + column * layout.columnStride;
        if (cellAt(plan, tensor.matrix, offset) != Cell{tensor.matrix, row, column}) return "cell";
        expected.insert(offset);
        lines.insert(offset * bytes / cacheLineBytes);
      }
    }
    const Footprint& footprint = tensor.footprint;
    for (Index i = 0; i < footprint.size(); ++i) {
      actual.insert(footprint.first + i / footprint.length * footprint.stride +
                    i % footprint.length);
    }
    if (actual != expected) return "elements";
    return footprint.cacheLines(bytes) == std::ssize(lines) ? "" : "cache lines";
  }

 private slots:
  void parsersSurviveMutatedInput() {
    for (const std::string& seed : parserSeeds()) {
      QVERIFY2(feedParsers(seed) > 0, seed.c_str());
      for (int round = 0; round < 300; ++round) feedParsers(mutated(seed));
      for (size_t length = 0; length < seed.size(); ++length) feedParsers(seed.substr(0, length));
    }
  }

  void aMutatedArchiveIsRefusedOrUnchanged() {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("a.npz").toStdString();
    const TestJob job = makeJob({.a = "7,9", .b = "9"});
    must(saveTensor(path, job.operands.a));
    const std::string whole = must(readStart(path, 1 << 20));
    int refused = 0;
    for (int round = 0; round < 100; ++round) {
      const std::string name = fmt::format("{}{}.npz", path, round);
      must(writeFile(name, mutated(whole)));
      const auto tensor = openTensor(name).and_then(
          [&](const TensorFile& file) { return loadTensor(file, DType::F32, *job.progress); });
      refused += !tensor;
      QVERIFY(!tensor ||
              std::memcmp(tensor->data(), job.operands.a.data(), job.operands.a.bytes()) == 0);
    }
    QVERIFY(refused > 50);
  }

  void printedValuesKnowTheirRounding() {
    const auto errorOf = [](const char* text, double value) {
      return must(openTensor(text)).printed.errorAt(value);
    };
    QCOMPARE(errorOf("[[1, 2], [3000, 4]]", 3000), 0.0);
    QCOMPARE(errorOf("[[0.5, 1.25]]", 0.5), 0.0);
    QCOMPARE(errorOf("tensor([12.5000, 0.0012])", 0.0012), 5e-5);
    QCOMPARE(errorOf("tensor([12.5000, 0.0012])", 12.5), 5e-5);
    QCOMPARE(errorOf("tensor([1.2346e+03, 1.2346e-03])", 1234.6), 5e-2);
    QCOMPARE(errorOf("tensor([1.2346e+03, 1.2346e-03])", 1.2346e-3), 5e-8);
    QCOMPARE(errorOf("tensor([1.2346e+07, 2.5000e+08])", 1.2346e7), 5e2);
    QCOMPARE(errorOf("tensor([0.0000, 0.0000])", 0), 5e-5);
    QCOMPARE(errorOf("tensor([0.1235+0.0000j])", 0.1235), std::hypot(5e-5, 5e-5));
    QCOMPARE(errorOf("tensor([0.7002], dtype=torch.float16)", 0.7001953125), 0.0);
    QCOMPARE(errorOf("[np.float32(0.1), np.float32(123.5)]", 0.1F), 0.0);
    QCOMPARE(errorOf("array([1.5, 2.25], dtype=float32)", 1.5), 0.0);
    // pandas gives each column its own format.
    QCOMPARE(errorOf("          a             b\n0  0.000123  1.234568e-09", 0.000123), 5e-7);

    // A mask's huge entries say nothing about its other values.
    const auto errorInMask = [&](const char* row, double value) {
      std::string rows;
      for (int i = 0; i < 40; ++i) rows += fmt::format("{}\n", row);
      return errorOf(rows.c_str(), value);
    };
    for (const char* row : {"0.0000e+00, -3.4028e+38", "0, -1e9", "0., -1.e+09", "0, -3.40282e+38",
                            "0.0, -3.4028235e+38", "0.e+00, -1.e+09"}) {
      QVERIFY2(errorInMask(row, 0) == 0, row);
    }
    QCOMPARE(errorInMask("0.0000e+00, -3.4028e+38", -3.4028e38), 5e33);
    QCOMPARE(errorInMask("1, -1e9", 1), 0.0);
    QCOMPARE(errorInMask("1, -3.40282e+38", 1), 5e-6);
    QCOMPARE(errorInMask("457, 1.23e+04", 457), 0.5);

    std::normal_distribution<double> normal;
    for (const char* form : {"{:.2f}", "{:.4f}", "{:g}", "{:.3e}", "{:.12g}"}) {
      std::vector<double> values(60);
      std::string text;
      for (double& value : values) {
        value = normal(random_) * std::pow(10.0, random_() % 4) / 100;
        text += fmt::format(fmt::runtime(form), value) + "\n";
      }
      const TensorFile file = must(openTensor(text));
      ElementReader reader(file);
      double largestShare = 0;
      for (Index i = 0; i < std::ssize(values); ++i) {
        largestShare = std::max(
            largestShare, std::abs(reader.at(i) - values[i]) / file.printed.errorAt(reader.at(i)));
      }
      QVERIFY2(largestShare > 0.8 && largestShare <= 1.001, form);
    }
  }

  void loadedValuesAllowForBothRoundings() {
    std::normal_distribution<double> normal;
    Progress progress;
    for (const DType type : {DType::F32, DType::F16, DType::BF16}) {
      for (const char* form : {"{:.2f}", "{:.4f}", "{:g}", "{:.2e}", "{:.6e}"}) {
        // The first values print as a power of ten, which their type may hold just below it.
        std::vector<double> values{0.010004, 0.0010004, 0.10004};
        while (values.size() < 4000)
          values.push_back(normal(random_) * std::pow(10.0, random_() % 7) / 1e4);
        std::string text;
        for (double& value : values) {
          value = roundTo(type, value).real();
          text += fmt::format(fmt::runtime(form), value) + "\n";
        }
        const Tensor loaded = must(loadTensor(must(openTensor("x\n" + text)), type, progress));
        for (Index i = 0; i < loaded.size(); ++i) {
          const double error = std::abs(loaded.at(i) - values[i]);
          QVERIFY2(error <= loaded.printed().errorAt(loaded.at(i)) * (1 + 1e-9), form);
        }
      }
    }
  }

  void aThreadThatRunsOutOfMemoryFailsItsJob() {
    Progress progress;
    const auto work = [](Index begin, Index /*end*/) {
      if (begin == 7) throw std::bad_alloc();
    };
    QVERIFY(refusal(forEachRange(100, 1, 2, progress, work)).code == ErrorCode::Limit);
  }

  void aFileThatChangesIsReadAgain() {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("a.csv").toStdString();
    for (const int value : {1, 2, 3}) {
      must(writeFile(path, std::to_string(value)));
      if (value > 1) QTest::qSleep(60);
      QCOMPARE(ElementReader(must(openTensor(path))).at(0).real(), value);
    }
    QVERIFY(must(openTensor(path)).held.bytes == must(openTensor(path)).held.bytes);
    QVERIFY(must(openTensor("[[1, 2]]")) == must(openTensor("[[1,2]]")));
    QVERIFY(must(openTensor("[[1, 2]]")) != must(openTensor("[[1, 3]]")));
  }

  void footprintsHoldExactlyTheSelectedElements() {
    QVERIFY(holdsForProblems(100, 20, [&](const ProblemText& text) -> std::string {
      const Problem problem = must(parseProblem(text));
      const Plan plan = must(infer(problem).plan);
      if (!hasMemory(plan)) return {};
      const auto any = [&](Index count) { return static_cast<Index>(random_() % count); };
      for (size_t part = 0; part < partNames.size(); ++part) {
        const auto matrix = static_cast<Matrix>(any(3));
        const Cell cell{matrix, any(layoutOf(plan, matrix).rows),
                        any(layoutOf(plan, matrix).columns)};
        const Index item = any(plan.items());
        for (const TensorLayout& tensor :
             memoryLayout(problem, plan, item, cell, static_cast<Part>(part))) {
          const std::string fault = compare(problem, plan, item, tensor);
          if (!fault.empty()) return tensor.subscript + ": wrong " + fault;
        }
      }
      return {};
    }));
  }
};

QTEST_GUILESS_MAIN(PortingTest)
#include "porting_test.moc"
