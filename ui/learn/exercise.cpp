#include "ui/learn/exercise.h"

#include <algorithm>

#include "engine/plan/parse_problem.h"

namespace matlens::learn {
namespace {

constexpr size_t shapeChoices = 3;

/// Operands that multiply, after their transposes.
struct Draft {
  Shape a, b;
  Index heads = 1, kvHeads = 1;
  bool transposeA = false, transposeB = false;
};

bool oneIn(unsigned count, std::mt19937& random) { return random() % count == 0; }

Shape joined(Shape first, const Shape& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Shape turned(Shape shape) {
  if (shape.size() > 1) std::swap(shape.back(), shape[shape.size() - 2]);
  return shape;
}

Shape batchOf(const Shape& shape) {
  return {shape.begin(), shape.end() - std::min<Index>(std::ssize(shape), 2)};
}

Draft draft(Topic topic, std::mt19937& random) {
  // All sizes differ, so that each can be followed into the answer.
  Shape sizes{2, 3, 4, 5, 6, 7, 8};
  std::ranges::shuffle(sizes, random);
  const auto [m, k, n, p, q] = std::array{sizes[0], sizes[1], sizes[2], sizes[3], sizes[4]};
  const auto pick = [&](const std::vector<Draft>& drafts) {
    return drafts[random() % drafts.size()];
  };
  Draft chosen{{m, k}, {k, n}};
  if (topic == Topic::Vectors)
    return pick({{{k}, {k, n}},
                 {{m, k}, {k}},
                 {{k}, {k}},
                 {{k}, {p, k, n}},
                 {{p, m, k}, {k}},
                 {{1, k}, {k}}});
  if (topic == Topic::Broadcasting) {
    chosen = pick({{{p}, {p}},
                   {{p}, {}},
                   {{1}, {p}},
                   {{p, 1}, {q}},
                   {{p, q}, {q}},
                   {{p, 1}, {1, q}},
                   {{q}, {p, 1}}});
    chosen = {joined(chosen.a, {m, k}), joined(chosen.b, {k, n})};
  }
  if (topic == Topic::Heads) {
    const Index h = oneIn(2, random) ? 2 : 4;
    chosen = pick({{{m, h * k}, {h * k, n}, h, h},
                   {{m, h * k}, {k, h * n}, h, h},
                   {{p, m, h * k}, {p, h * k, n}, h, h},
                   {{m, 4 * k}, {2 * k, n}, 4, 2}});
  }
  chosen.transposeA = topic == Topic::Matrices && oneIn(4, random);
  chosen.transposeB = oneIn(3, random);
  return chosen;
}

/// Makes one of the mistakes that people make. It may still multiply.
Draft spoiled(Draft draft, std::mt19937& random) {
  if (draft.a.size() > 2 && draft.b.size() > 2 && oneIn(2, random)) {
    draft.b[draft.b.size() - 3] = 9;
  } else if (draft.b.size() > 1) {
    draft.b = turned(draft.b);
  } else {
    draft.b[0] += 1;
  }
  return draft;
}

Exercise pose(const Draft& draft) {
  const auto typed = [](const Shape& shape) {
    const std::string text = formatShape(shape);
    return text.substr(1, text.size() - 2);
  };
  const ProblemText text{
      .a = typed(draft.transposeA ? turned(draft.a) : draft.a),
      .b = typed(draft.transposeB ? turned(draft.b) : draft.b),
      .heads = draft.heads > 1 ? std::to_string(draft.heads) : "",
      .kvHeads = draft.kvHeads < draft.heads ? std::to_string(draft.kvHeads) : "",
      .fill = "integers",
      .transposeA = draft.transposeA,
      .transposeB = draft.transposeB};
  return {text, std::make_shared<const Snapshot>(text, parseProblem(text).value())};
}

/// Likeliest first. Some may be right, or the same.
std::vector<Shape> misreadings(const Draft& draft, const Plan& plan) {
  const Shape matrix{plan.out.rows, plan.out.columns};
  const auto with = [&](const Shape& axes) { return joined(plan.batch, axes); };
  return {with(matrix),                                        // Keeps a vector's added axis.
          with({plan.out.rows, plan.headColumns}),             // Adds the heads up.
          with({plan.out.rows, plan.b.columns * plan.heads}),  // Forgets that B is cut.
          joined(batchOf(draft.a), matrix),
          joined(joined(batchOf(draft.a), batchOf(draft.b)), matrix),
          turned(plan.shape),
          with({plan.out.rows, plan.a.columns}),
          with({plan.depth, plan.depth}),
          with({plan.depth})};
}

}  // namespace

Exercise makeExercise(Topic topic, std::mt19937& random) {
  const Draft sound = draft(topic, random);
  const Plan plan = *pose(sound).snapshot->plan();
  Exercise exercise = pose(oneIn(5, random) ? spoiled(sound, random) : sound);
  const Plan* posed = exercise.snapshot->plan();
  std::vector<Shape>& shapes = exercise.shapes = {(posed != nullptr ? *posed : plan).shape};
  for (const Shape& shape : misreadings(sound, plan)) {
    if (shapes.size() < shapeChoices && std::ranges::count(shapes, shape) == 0)
      shapes.push_back(shape);
  }
  std::ranges::shuffle(shapes, random);
  exercise.answer = static_cast<int>(
      (posed != nullptr ? std::ranges::find(shapes, posed->shape) : shapes.end()) - shapes.begin());
  return exercise;
}

}  // namespace matlens::learn
