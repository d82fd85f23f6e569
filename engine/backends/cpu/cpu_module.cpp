// Carries out a Schedule. Compiled once per instruction level.

#include "engine/backends/cpu/cpu_module.h"

#include "engine/backends/cpu/tiles.h"
#include "engine/platform/module.h"

namespace matlens::cpu {
namespace {

struct Range {
  Index first, count;
};

/// Calls `visit(position, length, offsets)` for each stretch of a range that one stride serves.
template <class Visitor>
void forEachRun(const Axes& axes, Range range, const Visitor& visit) {
  if (axes.size() == 1) return visit(0, range.count, axes[0].stride * range.first);
  const Index run = axes.back().size;
  for (Index done = 0; done < range.count;) {
    const Index length = std::min(run - (range.first + done) % run, range.count - done);
    visit(done, length, offsetsAt(axes, range.first + done));
    done += length;
  }
}

/// One thread's share of the tasks.
///
/// Complex products run on the real kernels: a row of A is read as 2K reals, and each element b of
/// packed B becomes the two rows b and i·b, which also takes care of conjugation.
template <class Stored>
class Worker {
  using T = AccumulatorOf<Stored>;
  using Real = typename Eigen::NumTraits<T>::Real;
  using Stride = Index Offsets::*;
  static constexpr Index parts = sizeof(T) / sizeof(Real);
  static constexpr Index panelColumns = tileVectors * lanes<T>;

 public:
  Worker(const KernelCall& call, const Schedule& schedule, T* scratch)
      : call_(call),
        s_(schedule),
        p_(schedule.product),
        packedB_(scratch),
        packedA_(packedB_ + s_.items * s_.packedB),
        buffer_(packedA_ + s_.items * s_.packedA) {}

  void run(Index begin, Index end) {
    const Index m = totalSize(p_.rows);
    const Index n = totalSize(p_.columns);
    const Index across = ceilDiv(n, s_.columns);
    const Index down = ceilDiv(m, s_.rows);
    const Index others = totalSize(s_.otherBatch);
    // Whichever batch axes lie closest in Out vary fastest.
    const Index groups = ceilDiv(s_.itemAxis.size, s_.items);
    const bool itemsInner =
        s_.otherBatch.empty() || s_.itemAxis.stride.out < s_.otherBatch.back().stride.out;
    for (Index task = begin; task < end && !call_.progress->cancelled(); ++task) {
      const Index left = task % across * s_.columns;
      const Index top = task / across % down * s_.rows;
      const Index step = task / across / down;
      const Index item = (itemsInner ? step % groups : step / others) * s_.items;
      base_ = offsetsAt(s_.otherBatch, itemsInner ? step / groups : step % others) +
              s_.itemAxis.stride * item;
      items_ = std::min(s_.items, s_.itemAxis.size - item);
      multiplyBlock({top, std::min(s_.rows, m - top)}, {left, std::min(s_.columns, n - left)});
    }
  }

 private:
  void multiplyBlock(Range rows, Range columns) {
    const Index k = totalSize(p_.sums);
    for (Index first = 0; first == 0 || (first < k && !call_.progress->cancelled());
         first += s_.depth) {
      const Range terms{first, std::min(s_.depth, k - first)};
      const auto [b, panelStride] = prepareB(terms, columns);
      for (Index top = 0; top < rows.count; top += stripRows) {
        const Range strip{rows.first + top, std::min(stripRows, rows.count - top)};
        const Stack<T> sums =
            s_.bufferOut
                ? Stack<T>{buffer_, s_.buffered, columns.count, 1}.at(k > s_.depth ? top : 0, 0)
                : inPlace<T>(call_.out, &Offsets::out, p_.rows, strip, p_.columns, columns);
        multiplyTiles<Real>(s_.route,
                            {asReal(prepareA(strip, terms)), b, asReal(sums), items_,
                             terms.count * parts, 0, first > 0},
                            strip.count, columns.count * parts, panelStride);
        if (first + s_.depth >= k) finish(sums, strip, columns);
      }
    }
  }

  Stack<const T> prepareA(Range rows, Range terms) {
    if (!s_.packA) return inPlace<const T>(call_.a, &Offsets::a, p_.rows, rows, p_.sums, terms);
    const Stack<T> packed{packedA_, s_.packedA, terms.count, 1};
    pack(call_.a, &Offsets::a, p_.rows, rows, p_.sums, terms, packed);
    return {packed.data, packed.itemStride, packed.rowStride, 1};
  }

  /// B as real panels, and the distance between panels.
  std::pair<Stack<const Real>, Index> prepareB(Range terms, Range columns) {
    const bool outer = s_.route == Route::Outer;
    if (!s_.packB) {
      const auto b =
          asReal(inPlace<const T>(call_.b, &Offsets::b, p_.sums, terms, p_.columns, columns));
      return {b, outer ? panelColumns : dotColumns * b.columnStride};
    }
    const Real* data = reinterpret_cast<const Real*>(packedB_);
    if (!outer) {
      const Stack<T> packed{packedB_, s_.packedB, terms.count * parts, 1};
      pack(call_.b, &Offsets::b, p_.columns, columns, p_.sums, terms, packed);
      expandComplex(packed, columns.count, terms.count, terms.count);
      const Index length = terms.count * parts;
      return {{data, s_.packedB * parts, 1, length}, dotColumns * length};
    }
    const Index width = std::min(panelColumns, roundUp(columns.count, lanes<T>));
    const Index panelSize = width * terms.count * parts;
    for (Index left = 0; left < columns.count; left += width) {
      const Range panel{columns.first + left, std::min(width, columns.count - left)};
      const Stack<T> packed{packedB_ + left / width * panelSize, s_.packedB, width * parts, 1};
      pack(call_.b, &Offsets::b, p_.sums, terms, p_.columns, panel, packed);
      expandComplex(packed, terms.count, panel.count, width);
    }
    return {{data, s_.packedB * parts, width * parts, 1}, panelSize * parts};
  }

  /// Turns each packed element into its 2×2 real matrix; the second half goes `gap` further on.
  void expandComplex(Stack<T> packed, Index rows, Index columns, Index gap) const {
    if constexpr (parts == 2) {
      const Real signA = p_.conjugateA ? -1 : 1;
      const Real signB = p_.conjugateB ? -1 : 1;
      // The dot route reads the same 2×2 matrix by columns.
      const bool outer = s_.route == Route::Outer;
      const Real upper = outer ? signB : -signA * signB;
      const Real lower = outer ? -signA * signB : signB;
      for (Index item = 0; item < items_; ++item) {
        for (Index i = 0; i < rows; ++i) {
          Real* __restrict first =
              reinterpret_cast<Real*>(packed.at(i, 0).data + item * packed.itemStride);
          Real* __restrict second = first + 2 * gap;
          for (Index j = 0; j < 2 * columns; j += 2) {
            second[j] = lower * first[j + 1];
            second[j + 1] = signA * first[j];
            first[j + 1] *= upper;
          }
        }
      }
    }
  }

  /// Applies alpha and the addend, and rounds buffered sums into Out.
  void finish(Stack<T> sums, Range rows, Range columns) const {
    if (!call_.scales() && !s_.bufferOut) return;
    forEachPiece(
        p_.rows, rows, p_.columns, columns, [&](Index i, Index j, Extent extent, Offsets at) {
          const Stack<T> piece = sums.at(i, j);
          if (call_.scales()) scale(piece, extent, at);
          if (!s_.bufferOut) return;
          copy<T, Stored>({piece.data, piece.itemStride, piece.rowStride, 1},
                          stack<Stored>(call_.out, &Offsets::out, at, p_.rows, p_.columns), extent);
        });
  }

  void scale(Stack<T> sums, Extent extent, Offsets at) const {
    const T alpha = fromValue<T>(call_.alpha);
    const T beta = fromValue<T>(call_.beta);
    const auto addend =
        stack<const Stored>(call_.addend, &Offsets::addend, at, p_.rows, p_.columns);
    for (Index item = 0; item < extent.items; ++item) {
      for (Index i = 0; i < extent.rows; ++i) {
        T* __restrict row = sums.at(i, 0).data + item * sums.itemStride;
        for (Index j = 0; j < extent.columns; ++j) row[j] *= alpha;
        if (call_.addend == nullptr) continue;
        const Stored* term = addend.at(i, 0).data + item * addend.itemStride;
        for (Index j = 0; j < extent.columns; ++j)
          row[j] += beta * static_cast<T>(term[j * addend.columnStride]);
      }
    }
  }

  void pack(const std::byte* tensor, Stride stride, const Axes& rowAxes, Range rows,
            const Axes& columnAxes, Range columns, Stack<T> packed) const {
    forEachPiece(rowAxes, rows, columnAxes, columns,
                 [&](Index i, Index j, Extent extent, Offsets at) {
                   copy(stack<const Stored>(tensor, stride, at, rowAxes, columnAxes),
                        packed.at(i, j), extent);
                 });
  }

  /// Cuts a block of folded axes into plain strided matrices.
  template <class Visitor>
  void forEachPiece(const Axes& rowAxes, Range rows, const Axes& columnAxes, Range columns,
                    const Visitor& visit) const {
    if (rows.count == 0 || columns.count == 0) return;
    forEachRun(rowAxes, rows, [&](Index i, Index height, Offsets rowAt) {
      forEachRun(columnAxes, columns, [&](Index j, Index width, Offsets columnAt) {
        visit(i, j, Extent{items_, height, width}, base_ + rowAt + columnAt);
      });
    });
  }

  template <class U, class Byte>
  Stack<U> stack(Byte* tensor, Stride stride, Offsets at, const Axes& rowAxes,
                 const Axes& columnAxes) const {
    const Axis& column = columnAxes.back();
    return {reinterpret_cast<U*>(tensor) + at.*stride, s_.itemAxis.stride.*stride,
            rowAxes.back().stride.*stride, column.size == 1 ? 1 : column.stride.*stride};
  }

  template <class U, class Byte>
  Stack<U> inPlace(Byte* tensor, Stride stride, const Axes& rowAxes, Range rows,
                   const Axes& columnAxes, Range columns) const {
    const Offsets at =
        base_ + rowAxes[0].stride * rows.first + columnAxes[0].stride * columns.first;
    return stack<U>(tensor, stride, at, rowAxes, columnAxes);
  }

  /// Complex columns are contiguous wherever this is used.
  template <class U>
  static auto asReal(Stack<U> matrices) {
    using Part = std::conditional_t<std::is_const_v<U>, const Real, Real>;
    return Stack<Part>{reinterpret_cast<Part*>(matrices.data), matrices.itemStride * parts,
                       matrices.rowStride * parts, matrices.columnStride};
  }

  const KernelCall& call_;
  const Schedule& s_;
  const Product& p_;
  T* packedB_;
  T* packedA_;
  T* buffer_;
  Offsets base_;
  Index items_ = 1;
};

void multiply(const KernelCall& call, const Schedule& schedule, std::byte* scratch) {
  visitDType(call.dtype, [&]<class Stored>() {
    shareEvenly(schedule.tasks(), schedule.threads, [&](int thread, Index begin, Index end) {
      auto* own =
          reinterpret_cast<AccumulatorOf<Stored>*>(scratch) + thread * schedule.scratchPerThread();
      Worker<Stored>(call, schedule, own).run(begin, end);
    });
  });
}

}  // namespace
}  // namespace matlens::cpu

MATLENS_MODULE_ENTRY {
  using namespace matlens::cpu;
  static constexpr Module module{{vectorBytes, tileVectors}, multiply};
  return &module;
}
