#include <numeric>

#include "engine/api/eigen.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::test;

namespace {

/// A tensor's elements with its axes in the opposite order and reversed, among NaN.
class Scattered {
 public:
  explicit Scattered(const Tensor& tensor) : shape_(tensor.shape()) {
    Index extent = 2;
    for (const Index size : shape_) {
      strides_.push_back(-extent);
      extent = extent * std::max<Index>(size, 1) + 1;
    }
    memory_ = must(Tensor::allocate(tensor.dtype(), {extent}));
    fillWith(memory_, [](Index) { return Value(NAN, NAN); });
    for (Index i = 0; i < tensor.size(); ++i) {
      const Shape position = unravel(i, shape_);
      memory_.set(
          std::inner_product(position.begin(), position.end(), strides_.begin(), extent - 1),
          tensor.at(i));
    }
  }

  StridedBuffer buffer() const {
    const std::byte* last = memory_.data() + memory_.bytes() - traits(memory_.dtype()).bytes;
    return {memory_.dtype(), last, shape_, strides_};
  }

 private:
  Shape shape_, strides_;
  Tensor memory_;
};

Result<Verdict> checkScattered(const TestJob& job) {
  const Matmul& matmul = job.operation;
  const Scattered a(job.operands.a.reshaped(matmul.a.shape)),
      b(job.operands.b.reshaped(matmul.b.shape)), out(job.out);
  CheckOptions options{.transposeA = matmul.a.transpose && !matmul.a.conjugate,
                       .transposeB = matmul.b.transpose && !matmul.b.conjugate,
                       .adjointA = matmul.a.conjugate,
                       .adjointB = matmul.b.conjugate,
                       .heads = matmul.heads,
                       .kvHeads = matmul.kvHeads,
                       .split = matmul.split,
                       .alpha = matmul.epilogue.alpha,
                       .beta = matmul.epilogue.beta};
  std::optional<Scattered> addend;
  if (matmul.epilogue.readsAddend()) options.addend = addend.emplace(job.operands.addend).buffer();
  return checkProduct(a.buffer(), b.buffer(), out.buffer(), options);
}

}  // namespace

class LibraryTest : public QObject {
  Q_OBJECT

 private slots:
  void readsBorrowedMemoryAtAnyStep() {
    const Tensor plain = must(Tensor::allocate(DType::C64, {3, 1, 4, 5}));
    fillWith(plain, [](Index i) { return Value(static_cast<double>(i), -1); });
    const Scattered scattered(plain);
    const auto [type, data, shape, strides] = scattered.buffer();
    const Tensor borrowed = Tensor::borrow(type, shape, strides, data).reshaped({6, 10});
    QCOMPARE(static_cast<const void*>(borrowed.data()), data);
    for (Index step = 1; step <= 21; ++step) {
      const Index count = ceilDiv(plain.size() - 2, step);
      std::vector<double> expected(2 * count), found(2 * count);
      plain.read(2, step, count, expected.data());
      borrowed.read(2, step, count, found.data());
      QCOMPARE(found, expected);
    }
  }

  void judgesStridedBuffers() {
    QVERIFY(holdsForProblems(150, 7, [](const ProblemText& text) -> std::string {
      const TestJob job = makeJob(text);
      execute(backendNamed("cpu"), job);
      std::string failure = describeFailure(checkScattered(job));
      if (!failure.empty() || job.out.size() == 0) return failure;
      const Index element = static_cast<Index>(job.problem.seed) % job.out.size();
      const Value right = job.out.at(element);
      job.out.set(element, std::isfinite(sizeOf(right)) ? right + 1.0 + sizeOf(right) / 4 : 0);
      const Verdict verdict = must(checkScattered(job));
      return verdict.grade == Grade::Fail && verdict.share.element == element ? "" : "missed";
    }));
  }

  void judgesEachTensorInItsOwnType() {
    const TestJob job = makeJob({.a = "9,70",
                                 .b = "70,11",
                                 .addend = "11",
                                 .dtype = "bf16",
                                 .dtypeAddend = "f32",
                                 .outDtype = "f32"});
    execute(backendNamed("cpu"), job);
    QCOMPARE(describeFailure(checkScattered(job)), "");
    // A kernel that rounds its sums to the type of its inputs has not given a float32 result.
    fillWith(job.out, [&](Index i) { return roundTo(DType::BF16, job.out.at(i)); });
    QVERIFY(must(checkScattered(job)).grade != Grade::Pass);
  }

  void takesEigensTypes() {
    const Eigen::MatrixXf whole = Eigen::MatrixXf::Random(30, 40);
    const Eigen::Matrix<Eigen::half, -1, -1, Eigen::RowMajor> b = whole.cast<Eigen::half>();
    const auto a = whole.block(2, 3, 30 - 2, 30).transpose().leftCols(20);
    const Eigen::MatrixXf out = a.lazyProduct(b.topRows(20).cast<float>());
    QCOMPARE(describeFailure(checkProduct(a, b.topRows(20), out)), "");
    QCOMPARE(describeFailure(checkProduct(a.row(4), b.topRows(20), out.row(4))), "");
    QCOMPARE(describeFailure(checkProduct(a, b.col(7).head(20), out.col(7))), "");
    QCOMPARE(must(checkProduct(a, b.bottomRows(20), out)).grade, Grade::Fail);
  }

  void refusesWhatIsNoProduct() {
    const std::array<float, 6> values{1, 2, 3, 4, 5, 6};
    const std::complex<float> complex;
    const float* data = values.data();
    const StridedBuffer square(data, {2, 2});
    QCOMPARE(refusal(checkProduct({data, {2, 3}}, square, square)).code, ErrorCode::ShapeMismatch);
    QCOMPARE(refusal(checkProduct({data, {}}, square, square)).code, ErrorCode::ShapeMismatch);
    QCOMPARE(refusal(checkProduct({data, {2, -1}}, square, square)).field, "a");
    QCOMPARE(refusal(checkProduct(square, {data, {2, 2}, {1}}, square)).field, "b");
    QCOMPARE(refusal(checkProduct(square, square, {DType::F32, nullptr, {2, 2}})).field, "out");
    QCOMPARE(refusal(checkProduct(square, square, {data, {1LL << 40, 1LL << 40}})).code,
             ErrorCode::Limit);
    QCOMPARE(refusal(checkProduct(square, square, square, {.heads = 0})).field, "heads");
    QCOMPARE(refusal(checkProduct(square, square, square, {.alpha = NAN})).field, "alpha");
    VERIFY_CONTAINS(describeFailure(checkProduct(square, {&complex, {2, 1}, {0, 0}}, square)),
                    "only real types, or only complex");
    QCOMPARE(must(checkProduct(square, square, {data, {2, 3}})).grade, Grade::Fail);
  }
};

QTEST_APPLESS_MAIN(LibraryTest)
#include "library_test.moc"
