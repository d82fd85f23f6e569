#include <random>

#include "tests/support/kernels.h"

using namespace matlens;
using namespace matlens::test;

// Right kernels in many orders of summation, and kernels with a lower precision, on many kinds of
// data. tests/cli/test_check.py has the structural faults, and NumPy's and PyTorch's outputs.
namespace {

struct Data {
  std::string name;
  std::function<double(Index k, bool ofB)> value;
  bool constant = false;
};

std::vector<Data> kindsOfData(DType type, std::mt19937& random) {
  const auto normal = [&random] { return std::normal_distribution()(random); };
  const Precision& precision = traits(type).precision;
  // Products near the least normal number, and sums near the largest.
  const double tiny = std::ldexp(1, precision.minExponent / 2 - 2);
  const double large = std::ldexp(1, precision.maxExponent / 2 - 4);
  std::vector<Data> kinds{
      {"normal", [=](Index, bool) { return normal(); }},
      {"same-sign", [=](Index, bool) { return std::abs(normal()); }},
      {"alternating",
       [=](Index k, bool ofB) { return (ofB && k % 2 == 1 ? -1 : 1) * (1 + normal() / 8); }},
      {"tiny", [=](Index, bool) { return tiny * normal(); }},
      {"large", [=](Index, bool) { return large * normal(); }},
      {"heavy-tailed", [&random](Index, bool) {
         return std::clamp(std::cauchy_distribution()(random), -200.0, 200.0);
       }}};
  for (int i = 0; i < 6; ++i) {
    const double constant = std::exp(normal());
    const double sign = i % 3 == 0 ? -1 : 1;
    kinds.push_back({fmt::format("constant {}", constant),
                     [=](Index k, bool ofB) { return constant * (ofB && k % 2 == 1 ? sign : 1); },
                     true});
  }
  return kinds;
}

TestJob jobOn(const Data& data, DType type, Index side, Index depth, bool scaled,
              const char* arithmetic = "") {
  const TestJob job = makeJob({.a = formatShape({side, depth}),
                               .b = formatShape({depth, side}),
                               .addend = scaled ? formatShape({side, side}) : "",
                               .alpha = scaled ? "-0.7" : "",
                               .beta = scaled ? "1.3" : "",
                               .dtype = std::string(traits(type).name),
                               .arithmetic = arithmetic});
  const auto valueAt = [&](Index k, bool ofB) {
    return Value(data.value(k, ofB), isComplex(type) ? data.value(k, false) / 2 : 0);
  };
  fillWith(job.operands.a, [&](Index i) { return valueAt(i % depth, false); });
  fillWith(job.operands.b, [&](Index i) { return valueAt(i / side, true); });
  return job;
}

std::vector<Kernel> rightKernels(DType type) {
  const DType sums = traits(type).accumulator;
  std::vector<Kernel> kernels{summing(sums),
                              summing(sums, 1, 1, true),
                              reversed(summing(sums)),
                              pairwise(sums),
                              summing(sums, 1, 2),
                              summing(sums, 1, 8, true),
                              summing(sums, 1, 64),
                              summing(sums, 4, 3),
                              summing(sums, 16, 4096),
                              summing(sums, 248, 4096),
                              summing(sums, 1000, 4096)};
  if (traits(type).bytes == 2) kernels.push_back(truncating());
  return kernels;
}

struct Narrowing {
  DType type;
  const char* declared;
  const char* id;
  Kernel kernel;
};

std::vector<Narrowing> narrowings() {
  constexpr Precision tf32{11, -126, 127};
  const auto to = [](DType type) {
    return std::bind_front(&Precision::round, traits(type).precision);
  };
  const Kernel single = summing(DType::C64, 16, 4);
  std::vector<Narrowing> list{
      {DType::F32, "tf32", "narrow-inputs",
       withInputs([=](double x) { return tf32.round(x); }, truncating())},
      {DType::F32, "tf32", "narrow-inputs",
       withInputs([=](double x) { return tf32.truncate(x); }, single)},
      {DType::C64, "tf32", "narrow-inputs",
       withInputs([=](double x) { return tf32.round(x); }, single)},
      {DType::F32, "bf16-inputs", "narrow-inputs", withInputs(to(DType::BF16), single)},
      {DType::F64, nullptr, "narrow-inputs", withInputs(to(DType::F32), single)}};
  for (const auto& [type, declared] :
       {std::pair(DType::F16, "f16-sums"), std::pair(DType::BF16, "bf16-sums")}) {
    for (const Kernel& kernel : {summing(type, 1, 1, true), reversed(summing(type)),
                                 summing(type, 1, 4, true), summing(type, 32, 4096)}) {
      list.push_back({type, declared, "narrow-accumulator", kernel});
    }
  }
  return list;
}

}  // namespace

class CorpusTest : public QObject {
  Q_OBJECT

  std::mt19937 random_{static_cast<unsigned>(qEnvironmentVariableIntValue("MATLENS_TEST_SEED"))};

 private slots:
  void raisesNoFalseAlarm() {
    int outputs = 0;
    for (const DType type : allDTypes) {
      const std::vector<Kernel> kernels = rightKernels(type);
      for (const Index depth : {1, 2, 7, 64, 259, 4100, 65536}) {
        for (const Data& data : kindsOfData(type, random_)) {
          const TestJob job = jobOn(data, type,
                                    data.constant || depth > 5000 ? 1
                                    : depth > 100                 ? 2
                                                                  : 7,
                                    depth, random_() % 3 == 0);
          for (size_t k = 0; k < kernels.size(); ++k) {
            if (depth > 5000 && random_() % 4 != 0) continue;
            computeWith(job, kernels[k]);
            const Verdict verdict = judgeForeign(job);
            QVERIFY2(verdict.grade == Grade::Pass,
                     fmt::format("{}, K {}, {}, kernel {}: {}", traits(type).name, depth, data.name,
                                 k, verdict.message)
                         .c_str());
            ++outputs;
          }
        }
      }
    }
    qInfo("%d right outputs passed", outputs);
  }

  void namesLowerPrecisionsAndAcceptsThemOnceDeclared() {
    int outputs = 0, named = 0;
    for (const auto& [type, declared, id, kernel] : narrowings()) {
      for (const Index depth : {48, 259, 1536}) {
        for (const Data& data : kindsOfData(type, random_)) {
          if (data.constant || data.name == "tiny" || data.name == "large") continue;
          TestJob job = jobOn(data, type, 6, depth, false, declared != nullptr ? declared : "");
          computeWith(job, kernel);
          const std::string label =
              fmt::format("{} as {}, K {}, {}", traits(type).name, id, depth, data.name);
          const Verdict asDeclared = judgeForeign(job);
          QVERIFY2(declared == nullptr || asDeclared.grade == Grade::Pass,
                   (label + ": " + asDeclared.message + firstDiagnosis(asDeclared)).c_str());

          const Intended intended = std::exchange(job.problem.intended, Intended::Full);
          const Verdict verdict = judgeForeign(job);
          QVERIFY2(verdict.grade != Grade::Pass, label.c_str());
          ++outputs;
          if (verdict.grade == Grade::Imprecise && firstDiagnosis(verdict) == id) {
            ++named;
          } else {
            qInfo("%s: %s", label.c_str(), firstDiagnosis(verdict).c_str());
          }

          job.problem.intended = intended;
          fillWith(job.out, [](Index) { return 0; });
          QVERIFY2(judgeForeign(job).grade == Grade::Fail, label.c_str());
        }
      }
    }
    qInfo("%d of %d lower precisions named", named, outputs);
    QCOMPARE(named, outputs);
  }

  void namesPartsThatWereRoundedApart() {
    const TestJob job = makeJob({.a = "9,120", .b = "120,9", .dtype = "f16"});
    computeWith(job, [](const TermFactors& factors) {
      Value total;
      for (auto part = factors.begin(); part != factors.end(); part += 40)
        total += roundTo(DType::F16, summing(DType::F32)({part, part + 40}));
      return total;
    });
    const Verdict verdict = judgeForeign(job);
    QCOMPARE(verdict.grade, Grade::Imprecise);
    VERIFY_CONTAINS(verdict.diagnoses.at(0).message, "made in 3 parts, each rounded to float16");
  }

  void findsFaultsUnderDeclaredArithmetic() {
    for (const auto& [type, declared, id, kernel] : narrowings()) {
      if (declared == nullptr) continue;
      const TestJob job = jobOn(kindsOfData(type, random_)[0], type, 8, 67, false, declared);
      computeWith(job, [&, &narrow = kernel](TermFactors factors) {
        factors.resize(64);
        return narrow(factors);
      });
      const Verdict verdict = judgeForeign(job);
      QCOMPARE(verdict.grade, Grade::Fail);
      QCOMPARE(firstDiagnosis(verdict), "k-tail");
    }
  }

  void acceptsFlushedSubnormalsOnlyIfDeclaredOrForeign() {
    const TestJob job = makeJob({.a = "4,8", .b = "8,4", .dtype = "bf16"});
    fillWith(job.operands.a, [](Index i) { return i % 2 == 0 ? 0x1.8p-128 : 0x1.4p-126; });
    fillWith(job.operands.b, [](Index) { return 1e30; });
    computeWith(job,
                withInputs([](double x) { return x < 0x1p-126 ? 0 : x; }, summing(DType::F32)));
    QVERIFY(judge(job).grade != Grade::Pass);
    QCOMPARE(judge(job, {.flushes = true}).grade, Grade::Pass);
    VERIFY_CONTAINS(judgeForeign(job).message, "subnormals");
  }
};

QTEST_APPLESS_MAIN(CorpusTest)
#include "corpus_test.moc"
