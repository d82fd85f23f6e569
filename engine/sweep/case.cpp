#include "engine/sweep/case.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/plan/inference.h"
#include "engine/plan/parse_problem.h"

namespace matlens {
namespace {

constexpr Index largestOrdinarySize = 1024;  // Four of the largest tiles.

Shape shapeOf(const Case::Side& side, Index rows, Index columns) {
  Shape shape = side.batch;
  if (side.op != Op::None) std::swap(rows, columns);
  shape.insert(shape.end(), {rows, columns});
  return shape;
}

std::string typed(const Shape& shape) {
  return shape.empty() ? "[]" : fmt::format("{}", fmt::join(shape, ","));
}

template <class Enum, size_t count>
std::string nameUnlessFirst(Enum value, const std::array<std::string_view, count>& names) {
  return value == Enum() ? "" : std::string(names[static_cast<size_t>(value)]);
}

/// Without the addend, whose shape follows from that of Out.
ProblemText textOf(const Case& c) {
  ProblemText text{.a = typed(c.shapeA()), .b = typed(c.shapeB())};
  text.transposeA = c.a.op == Op::Transpose;
  text.transposeB = c.b.op == Op::Transpose;
  text.adjointA = c.a.op == Op::Adjoint;
  text.adjointB = c.b.op == Op::Adjoint;
  if (c.heads > 1) {
    text.heads = std::to_string(c.heads);
    if (c.kvHeads != c.heads) text.kvHeads = std::to_string(c.kvHeads);
    text.split = splitNames[static_cast<size_t>(c.split)];
  }
  text.alpha = c.alpha;
  if (c.addend) text.beta = c.beta;
  if (c.dtype != DType::F32) text.dtype = traits(c.dtype).name;
  text.fill = nameUnlessFirst(c.fill, fillNames);
  if (c.seed != 0) text.seed = std::to_string(c.seed);
  return text;
}

Case::Side sideOf(const Operand& operand) {
  if (operand.rank() == 1) return {.vector = true};
  return {{operand.shape.begin(), operand.shape.end() - 2},
          operand.conjugate   ? Op::Adjoint
          : operand.transpose ? Op::Transpose
                              : Op::None};
}

}  // namespace

Shape Case::shapeA() const { return a.vector ? Shape{k} : shapeOf(a, m, heads * k); }

Shape Case::shapeB() const {
  if (b.vector) return {k};
  return split == Split::Rows ? shapeOf(b, kvHeads * k, n) : shapeOf(b, k, kvHeads * n);
}

Shape Case::batch() const {
  const bool fromA = a.batch.size() >= b.batch.size();
  Shape axes = fromA ? a.batch : b.batch;
  const Shape& other = fromA ? b.batch : a.batch;
  std::transform(other.rbegin(), other.rend(), axes.rbegin(), axes.rbegin(),
                 [](Index x, Index y) { return x == 1 ? y : x; });
  return axes;
}

double Case::work() const {
  return static_cast<double>(elementCount(batch()) * heads * m * n) *
         static_cast<double>(std::max<Index>(k, 1));
}

Features Case::features() const {
  const Index items = elementCount(batch());
  Features used;
  used.put(Feature::Batches, !batch().empty());
  used.put(Feature::Broadcasts, a.batch != b.batch);
  used.put(Feature::Vectors, a.vector || b.vector);
  used.put(Feature::Empty, std::min({m, k, n, items}) == 0);
  used.put(Feature::Transposes, a.op != Op::None || b.op != Op::None);
  used.put(Feature::Layouts, layout != KernelLayout::RowMajor);
  used.put(Feature::Special, fill == Fill::Special);
  used.put(Feature::Large, std::max({m, k, n, items}) > largestOrdinarySize);
  used.put(Feature::Heads, heads > 1);
  used.put(Feature::Scaling, !alpha.empty() || addend);
  used.put(Feature::Gradients, gradients);
  used.put(Feature::Huge, items * heads * m * n > Index{1} << 28);  // 1 GB in float32.
  return used;
}

std::string Case::describe() const {
  std::vector<std::string> parts{
      fmt::format("{} × {}", formatShape(shapeA()), formatShape(shapeB())),
      std::string(traits(dtype).name)};
  for (const auto& [name, op] : {std::pair('A', a.op), std::pair('B', b.op)}) {
    if (op == Op::None) continue;
    parts.push_back(fmt::format("{} {}", name, op == Op::Adjoint ? "adjoint" : "transposed"));
  }
  if (heads > 1) parts.push_back(countOf(heads, "head"));
  if (kvHeads != heads) parts.push_back(countOf(kvHeads, "key/value head"));
  if (!alpha.empty()) parts.push_back("alpha " + alpha);
  if (addend) parts.push_back(beta.empty() ? "an addend" : "beta " + beta);
  parts.push_back(nameUnlessFirst(layout, layoutNames));
  if (fill != Fill::Normal) parts.push_back("fill " + nameUnlessFirst(fill, fillNames));
  if (gradients) parts.emplace_back("gradients");
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::optional<ProblemText> Scope::admit(const Case& sample) const {
  const Features used = sample.features();
  // A foreign kernel sees views, so its gradients would be those of the views.
  if ((used & ~features).any() || (foreign && sample.gradients && used.has(Feature::Transposes)) ||
      sample.m % multiples[0] != 0 || sample.k % multiples[1] != 0 ||
      sample.n % multiples[2] != 0) {
    return std::nullopt;
  }
  ProblemText text = textOf(sample);
  text.dialect = dialect;
  text.arithmetic = arithmetic;
  const Result<Plan> plan =
      parseProblem(text).and_then([](const Problem& problem) { return infer(problem).plan; });
  if (!plan) return std::nullopt;
  if (!sample.addend) return text;
  Shape shape;
  for (size_t back = std::min(sample.addend->size(), plan->shape.size()); back > 0; --back) {
    shape.push_back(*(sample.addend->end() - back) ? *(plan->shape.end() - back) : 1);
  }
  text.addend = typed(shape);
  return text;
}

Result<Case> caseOf(const ProblemText& text) {
  MATLENS_TRY(const Problem given, parseProblem(text));
  MATLENS_CHECK(checkOneType(given));
  MATLENS_TRY(const Plan plan, infer(given).plan);
  if (given.a.file || given.b.file || (given.addend && given.addend->file)) {
    return fail(ErrorCode::BadArgument,
                "A sweep makes its own data, so it takes shapes. For your own values, use `run`.");
  }
  const Problem problem = asNumpy(given);
  Case sample{.m = plan.out.rows,
              .k = plan.depth,
              .n = plan.headColumns,
              .a = sideOf(problem.a),
              .b = sideOf(problem.b),
              .fill = problem.fill,
              .heads = plan.heads,
              .kvHeads = plan.kvHeads,
              .split = plan.split,
              .alpha = text.alpha,
              .beta = text.beta,
              .dtype = problem.dtype,
              .seed = problem.seed,
              .kind = "given"};
  if (problem.addend) {
    sample.addend.emplace();
    for (const Index size : problem.addend->shape) sample.addend->push_back(size != 1);
  }
  return sample;
}

}  // namespace matlens
