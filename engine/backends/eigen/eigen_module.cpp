// Compiled once per instruction level.

#include "engine/backends/eigen/eigen_backend.h"

#include <omp.h>

#include "engine/core/scalar.h"
#include "engine/platform/module.h"

namespace matlens {
namespace {

/// Larger matrices are multiplied in blocks, which bounds the copies that 16-bit types need and the
/// time before a cancellation is seen.
constexpr Index blockSize = 1024;
/// Below this many multiply-adds, starting threads costs more than it saves.
constexpr double parallelWork = 1 << 15;

template <class T, int Order = Eigen::RowMajor>
using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Order>;
template <class T, int Order = Eigen::RowMajor>
using InputMap = Eigen::Map<const Dense<T, Order>, 0, Eigen::OuterStride<>>;
template <class T>
using OutputMap = Eigen::Map<Dense<T>, 0, Eigen::OuterStride<>>;

template <class T>
struct Strided {
  const T* data;
  Index rows, columns, rowStride, columnStride;

  auto map() const {
    using Stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    return Eigen::Map<const Dense<T>, 0, Stride>(data, rows, columns,
                                                 Stride(rowStride, columnStride));
  }
  bool isRowMajor() const { return columnStride == 1 || columns == 1; }
  bool isColumnMajor() const { return rowStride == 1 || rows == 1; }

  /// Calls `visit` with a view that Eigen multiplies without a copy.
  template <class Visitor>
  void withView(const Visitor& visit) const {
    if (isRowMajor()) {
      visit(InputMap<T>(data, rows, columns, rows == 1 ? columns : rowStride));
    } else {
      visit(InputMap<T, Eigen::ColMajor>(data, rows, columns, columnStride));
    }
  }
};

template <class T>
void addProduct(const Strided<T>& a, const Strided<T>& b, OutputMap<T>& sums) {
  a.withView([&](const auto& left) {
    b.withView([&](const auto& right) { sums.noalias() += left * right; });
  });
}

template <class Stored>
class Multiplier {
  using T = AccumulatorOf<Stored>;
  static constexpr bool native = std::is_same_v<T, Stored>;

 public:
  Multiplier(const KernelCall& call, const Product& product)
      : call_(call), product_(product), row_(product.rows[0]), column_(product.columns[0]) {}

  void multiplyBlock(Offsets at, Index rows, Index columns) {
    Stored* out = reinterpret_cast<Stored*>(call_.out) + at.out;
    const bool inPlace = native && (column_.stride.out == 1 || columns == 1);
    if (!inPlace) sums_.resize(rows, columns);
    OutputMap<T> sums(inPlace ? reinterpret_cast<T*>(out) : sums_.data(), rows, columns,
                      inPlace && rows > 1 ? row_.stride.out : columns);
    sums.setZero();

    const Axis& sum = product_.sums.back();
    const auto outerSums = std::span(product_.sums).first(product_.sums.size() - 1);
    for (Index outer = 0; outer < totalSize(outerSums); ++outer) {
      for (Index k = 0; k < sum.size && !call_.progress->cancelled(); k += blockSize) {
        const Offsets from = at + offsetsAt(outerSums, outer) + sum.stride * k;
        const Index depth = std::min(blockSize, sum.size - k);
        addProduct(widen({stored(call_.a) + from.a, rows, depth, row_.stride.a, sum.stride.a},
                         product_.conjugateA, a_),
                   widen({stored(call_.b) + from.b, depth, columns, sum.stride.b, column_.stride.b},
                         product_.conjugateB, b_),
                   sums);
      }
    }

    call_.epilogue.template apply<T>(sums, [&] {
      const Strided<Stored> addend{stored(call_.addend) + at.addend, rows, columns,
                                   row_.stride.addend, column_.stride.addend};
      return addend.map().template cast<T>();
    });
    for (Index i = 0; !inPlace && i < rows; ++i) {
      for (Index j = 0; j < columns; ++j) {
        out[i * row_.stride.out + j * column_.stride.out] = static_cast<Stored>(sums(i, j));
      }
    }
  }

 private:
  static const Stored* stored(const std::byte* data) {
    return reinterpret_cast<const Stored*>(data);
  }

  /// The operand itself where Eigen can read it in place, and else a copy in the type of the sums.
  static Strided<T> widen(const Strided<Stored>& matrix, bool conjugate, Dense<T>& copy) {
    if constexpr (native) {
      if (!conjugate && (matrix.isRowMajor() || matrix.isColumnMajor())) return matrix;
    }
    const bool turned = !matrix.isRowMajor();
    const Strided<Stored> source = turned
                                       ? Strided<Stored>{matrix.data, matrix.columns, matrix.rows,
                                                         matrix.columnStride, matrix.rowStride}
                                       : matrix;
    if (source.isRowMajor()) {
      copy = InputMap<Stored>(source.data, source.rows, source.columns, source.rowStride)
                 .template cast<T>();
    } else {
      copy = source.map().template cast<T>();
    }
    if (conjugate) copy = copy.conjugate();
    return {copy.data(), matrix.rows, matrix.columns, turned ? 1 : copy.cols(),
            turned ? copy.cols() : 1};
  }

  const KernelCall& call_;
  const Product& product_;
  Axis row_, column_;
  Dense<T> a_, b_, sums_;
};

void multiply(const KernelCall& call, const Product& product, int threads) {
  const Axis& row = product.rows[0];
  const Axis& column = product.columns[0];
  const Index down = ceilDiv(row.size, blockSize);
  const Index across = ceilDiv(column.size, blockSize);
  const Index blocks = totalSize(product.batch) * down * across;
  const double work = static_cast<double>(totalSize(product.batch) * row.size * column.size) *
                      static_cast<double>(totalSize(product.sums));
  // Many matrices are shared among the threads; within a few, Eigen shares out the work itself.
  const bool shareBlocks = blocks >= threads && work >= parallelWork;
  // Eigen follows this count, which is the thread's own. Its setNbThreads would race with other
  // runs.
  const int usualThreads = omp_get_max_threads();
  omp_set_num_threads(threads);
  visitDType(call.dtype, [&]<class Stored>() {
    shareEvenly(blocks, shareBlocks ? threads : 1, [&](int /*thread*/, Index begin, Index end) {
      Multiplier<Stored> multiplier(call, product);
      for (Index block = begin; block < end && !call.progress->cancelled(); ++block) {
        const Index left = block % across * blockSize;
        const Index top = block / across % down * blockSize;
        multiplier.multiplyBlock(offsetsAt(product.batch, block / across / down) +
                                     row.stride * top + column.stride * left,
                                 std::min(blockSize, row.size - top),
                                 std::min(blockSize, column.size - left));
      }
    });
  });
  omp_set_num_threads(usualThreads);
}

}  // namespace
}  // namespace matlens

MATLENS_MODULE_ENTRY {
  static constexpr matlens::EigenModule module{
      EIGEN_MAKESTRING(EIGEN_WORLD_VERSION) "." EIGEN_MAKESTRING(EIGEN_MAJOR_VERSION),
      matlens::multiply};
  return &module;
}
