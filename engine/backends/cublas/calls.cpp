#include "engine/backends/cublas/calls.h"

#include <algorithm>
#include <numeric>

#include <utility>
#include "engine/core/text.h"

namespace matlens::cublas {
namespace {

/// Past this many calls in a loop, pointer arrays win without being timed.
constexpr Index mostLoopedCalls = 64;
/// cuBLAS cannot see the addresses in a pointer array, so it assumes this alignment.
constexpr Index pointerAlignment = 16;

/// One direction of a matrix.
struct Side {
  Index size, stride;
};

/// The leading dimension with which `down` by `across` is a column-major matrix, if it is one.
std::optional<Index> leadingDimension(Side down, Side across) {
  if (down.size > 1 && down.stride != 1) return std::nullopt;
  if (across.size == 1) return down.size;
  return across.stride >= down.size ? std::optional(across.stride) : std::nullopt;
}

std::optional<Input> describeInput(Source source, Side down, Side across, bool conjugate) {
  // Conjugation comes only with a transpose.
  if (const auto leading = leadingDimension(down, across); leading && !conjugate)
    return Input{source, Op::None, *leading};
  const auto leading = leadingDimension(across, down);
  if (!leading) return std::nullopt;
  return Input{source, conjugate ? Op::Adjoint : Op::Transpose, *leading};
}

/// One matrix product, and the axes over which it repeats.
struct BatchedCall {
  Call call;
  Axes batch;

  bool operator==(const BatchedCall&) const = default;
};

/// `base` has the sources and factors.
std::optional<BatchedCall> describe(const Product& product, Call base) {
  const Axis& row = product.rows[0];
  const Axis& column = product.columns[0];
  const Axis& sum = product.sums[0];
  const auto first = describeInput(base.first.source, {column.size, column.stride.b},
                                   {sum.size, sum.stride.b}, product.conjugateB);
  const auto second = describeInput(base.second.source, {sum.size, sum.stride.a},
                                    {row.size, row.stride.a}, product.conjugateA);
  const auto leadingOut =
      leadingDimension({column.size, column.stride.out}, {row.size, row.stride.out});
  if (!first || !second || !leadingOut) return std::nullopt;
  base.first = *first;
  base.second = *second;
  base.leadingOut = *leadingOut;
  base.m = column.size;
  base.n = row.size;
  base.k = sum.size;
  return BatchedCall{base, product.batch};
}

/// Of the ways to take one row axis and one column axis that cuBLAS can express, the one with the
/// fewest matrices. Taking none always works.
BatchedCall bestLayout(const Product& product, const Call& base) {
  std::vector<BatchedCall> layouts;
  for (const bool swapped : {false, true}) {
    Product oriented = swapped ? swapOperands(product) : product;
    Call call = base;
    if (swapped) std::swap(call.first, call.second);
    oriented.rows.emplace_back();
    oriented.columns.emplace_back();
    for (size_t row = 0; row < oriented.rows.size(); ++row) {
      for (size_t column = 0; column < oriented.columns.size(); ++column) {
        if (auto layout = describe(asPlainMatrices(oriented, row, column), call))
          layouts.push_back(std::move(*layout));
      }
    }
  }
  // A lone vector goes second, where GEMV wants it.
  return std::ranges::min(layouts, {}, [](const BatchedCall& layout) {
    return std::pair(totalSize(layout.batch), layout.batch.empty() && layout.call.n != 1);
  });
}

/// The calls for `items` matrices, `step` apart, in as many pieces as the batch limit needs.
std::vector<Call> inPieces(Call call, Index items, Offsets step) {
  std::vector<Call> calls;
  const Index whole = items / mostItemsPerCall;
  if (whole > 0) {
    calls.push_back(call);
    calls.back().items = mostItemsPerCall;
    if (whole > 1) calls.back().loop.push_back({whole, step * mostItemsPerCall});
  }
  call.items = items % mostItemsPerCall;
  call.start = step * (whole * mostItemsPerCall);
  if (call.items > 0) calls.push_back(call);
  return calls;
}

Strategy strided(BatchedCall layout) {
  auto& [call, batch] = layout;
  const auto longest = std::ranges::max_element(batch, {}, &Axis::size);
  const Axis items = *longest;
  batch.erase(longest);
  call.routine = Routine::StridedBatched;
  call.stride = items.stride;
  call.loop = batch;
  return {batch.empty()
              ? "Strided-batched GEMM"
              : fmt::format("A loop of {} strided-batched GEMMs", formatCount(totalSize(batch))),
          inPieces(call, items.size, items.stride)};
}

void addStrategies(const BatchedCall& layout, DType type, std::vector<Strategy>& strategies) {
  Call call = layout.call;
  if (layout.batch.empty()) {
    if (call.n == 1 && call.second.op != Op::Adjoint && traits(type).bytes > 2) {
      strategies.emplace_back(Strategy{"GEMV", {call}}).calls[0].routine = Routine::Gemv;
    }
    strategies.push_back({"GEMM", {call}});
    return;
  }
  const Strategy looped = strided(layout);
  call.routine = Routine::PointerBatched;
  call.pointers = layout.batch;
  const bool usePointers =
      layout.batch.size() > 1 &&
      std::ranges::all_of(std::array{&Offsets::a, &Offsets::b, &Offsets::out}, [&](auto tensor) {
        return alignment(call, tensor, type) >= pointerAlignment;
      });
  if (usePointers)
    strategies.push_back(
        {"Batched GEMM on pointer arrays", inPieces(call, totalSize(layout.batch), {1, 1, 1, 0})});
  if (!usePointers || totalSize(looped.calls[0].loop) <= mostLoopedCalls)
    strategies.push_back(looped);
}

/// Applies `change` to every axis.
template <class Change>
Product withAxes(Product product, const Change& change) {
  for (Axes* axes : {&product.columns, &product.rows, &product.batch}) {
    std::for_each(axes->rbegin(), axes->rend(), change);
  }
  return product;
}

/// The calls that copy `a` to `out` along these axes, times ones along those where `b` moves.
std::vector<Call> planCopy(const Axes& axes, const Call& base) {
  const BatchedCall layout = bestLayout(fold({axes, {}, {}, {}}), base);
  return layout.batch.empty() ? std::vector{layout.call} : strided(layout).calls;
}

bool spansSums(const Axes& sums, Index Offsets::* tensor) {
  return std::ranges::adjacent_find(sums, [&](const Axis& outer, const Axis& inner) {
           return outer.stride.*tensor != inner.stride.*tensor * inner.size;
         }) == sums.end();
}

/// Lays one operand out anew with its summed axes in a row, and points `product` at the copy.
PackedOperand planPacking(Product& product, Index Offsets::* tensor, Compute compute) {
  const bool isA = tensor == &Offsets::a;
  std::vector<Axis*> inward;
  for (Axes* axes : {&product.batch, &product.rows, &product.columns}) {
    for (Axis& axis : *axes) {
      if (axis.stride.*tensor != 0) inward.push_back(&axis);
    }
  }
  std::ranges::stable_sort(inward, std::greater(),
                           [&](const Axis* axis) { return axis->stride.*tensor; });
  // The sums keep their place, except that cuBLAS can only conjugate B along a contiguous sum.
  auto place = std::ranges::find_if(inward, [&](const Axis* axis) {
    return (isA || !product.conjugateB) &&
           axis->stride.*tensor < product.sums.back().stride.*tensor;
  });
  for (Axis& sum : product.sums) place = inward.insert(place, &sum) + 1;

  PackedOperand packing{isA ? Source::PackedA : Source::PackedB, 1, {}};
  Axes copy;
  std::for_each(inward.rbegin(), inward.rend(), [&](Axis* axis) {
    copy.push_back(
        {axis->size,
         {.a = std::exchange(axis->stride.*tensor, packing.elements), .out = packing.elements}});
    packing.elements *= axis->size;
  });
  packing.calls = planCopy(copy, {.first = {Source::Ones},
                                  .second = {isA ? Source::A : Source::B},
                                  .compute = compute,
                                  .target = packing.target});
  return packing;
}

/// Leaves `product` with one summed axis, along which cuBLAS can conjugate what it must.
void joinSums(Product& product, Compute compute, Call& base, CallPlan& plan) {
  product.sums = fold(product).sums;
  const Axis inner = product.sums.back();
  const bool packsA = !spansSums(product.sums, &Offsets::a);
  const bool stuck = product.conjugateA && product.conjugateB && inner.size > 1 &&
                     inner.stride.b != 1 && (packsA || inner.stride.a != 1);
  if (packsA)
    base.second.source =
        plan.packings.emplace_back(planPacking(product, &Offsets::a, compute)).target;
  if (stuck || !spansSums(product.sums, &Offsets::b))
    base.first.source =
        plan.packings.emplace_back(planPacking(product, &Offsets::b, compute)).target;
  if (!plan.packings.empty()) plan.ones = std::max<Index>(plan.ones, 1);
  product.sums = fold(product).sums;
}

/// C is a matrix of one column, which a row of ones repeats along each axis that it lacks.
void planAddend(const Product& planned, Value factor, Compute compute, CallPlan& plan) {
  Index ones = 1;
  Product product = withAxes(planned, [&](Axis& axis) {
    const bool stretched = axis.stride.addend == 0;
    axis.stride = {axis.stride.addend, stretched ? ones : 0, axis.stride.out, 0};
    if (stretched) ones *= axis.size;
  });
  plan.copiesAddend = ones == 1 && factor == 1.0;
  if (plan.copiesAddend) return;
  plan.ones = ones;
  product.batch.insert(product.batch.end(), {product.rows[0], product.columns[0]});
  plan.stretchAddend = planCopy(
      product.batch,
      {.first = {Source::Ones}, .second = {Source::Addend}, .alpha = factor, .compute = compute});
}

Index countCalls(const Strategy& strategy) {
  Index count = 0;
  for (const Call& call : strategy.calls) count += totalSize(call.loop);
  return count;
}

}  // namespace

Index alignment(const Call& call, Index Offsets::* tensor, DType type) {
  const bool byPointers = call.routine == Routine::PointerBatched;
  Index elements = byPointers ? 0 : std::gcd(call.start.*tensor, call.stride.*tensor);
  for (const Axis& axis : byPointers ? call.pointers : call.loop)
    elements = std::gcd(elements, axis.stride.*tensor);
  return std::gcd(elements * traits(type).bytes, Index{256});
}

CallPlan planCalls(const Matmul& operation, const Plan& plan, GpuMath math) {
  const DType type = operation.dtype;
  const Epilogue& epilogue = operation.epilogue;
  CallPlan calls{.dtype = type,
                 .outBytes = elementCount(plan.shape) * traits(type).bytes,
                 .narrowReductions = math == GpuMath::NarrowSums && traits(type).bytes == 2};
  if (plan.product.isEmpty()) return calls;

  const Compute full = isDoublePrecision(type) ? Compute::Double : Compute::Float;
  if (epilogue.readsAddend())
    planAddend(plan.product, plan.depth == 0 ? epilogue.beta : 1.0, full, calls);
  calls.clearsOut = plan.depth == 0 && !epilogue.readsAddend();
  if (plan.depth == 0) return calls;

  Call base{.first = {Source::B},
            .second = {Source::A},
            .alpha = epilogue.alpha,
            .beta = epilogue.readsAddend() ? epilogue.beta : 0.0,
            .compute = math == GpuMath::Tf32 && traits(type).precision.digits == 24 ? Compute::Tf32
                       : math == GpuMath::NarrowSums && type == DType::F16          ? Compute::Half
                                                                                    : full};
  // C is in Out by now, so its strides must not keep axes from merging.
  Product product = withAxes(plan.product, [](Axis& axis) { axis.stride.addend = 0; });
  joinSums(product, full, base, calls);
  const BatchedCall folded = bestLayout(fold(product), base);
  addStrategies(folded, type, calls.strategies);
  // Folding can leave matrices whose rows lie far apart, so the plain batch is worth timing too.
  if (const BatchedCall plain = bestLayout(product, base);
      !folded.batch.empty() && plain != folded) {
    const size_t before = calls.strategies.size();
    addStrategies(plain, type, calls.strategies);
    for (size_t i = before; i < calls.strategies.size(); ++i)
      calls.strategies[i].title += ", without folding";
  }
  std::ranges::stable_sort(calls.strategies, {}, countCalls);
  return calls;
}

}  // namespace matlens::cublas
