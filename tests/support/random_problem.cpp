#include "tests/support/random_problem.h"

#include "engine/problem/problem.h"

namespace matlens::test {

ProblemText randomProblem(const Pick& pick, Index largest) {
  const auto oneIn = [&](Index n) { return pick(1, n) == n; };
  const auto side = [&] { return oneIn(40) ? 0 : oneIn(4) ? pick(1, 4) : pick(1, largest); };
  const DType type = allDTypes[pick(0, allDTypes.size() - 1)];
  ProblemText text{.dtype = std::string(traits(type).name),
                   .fill = std::string(fillNames[oneIn(3) ? pick(0, 5) : 0]),
                   .seed = std::to_string(pick(0, 999))};

  const Index kvHeads = oneIn(3) ? pick(1, 3) : 1;
  const Index heads = kvHeads * (oneIn(4) ? pick(1, 3) : 1);
  const bool byRows = heads == 1 || oneIn(2);
  const Index m = side();
  const Index k = side();
  const Index n = side();
  Shape a{m, heads * k};
  Shape b{byRows ? kvHeads * k : k, byRows ? n : kvHeads * n};
  Shape out{m, heads * n};
  if (heads > 1) {
    text.heads = std::to_string(heads);
    text.kvHeads = std::to_string(kvHeads);
    text.split = splitNames[byRows ? 0 : 1];
  }
  const auto turn = [&](Shape& shape, bool& transpose, bool& adjoint) {
    if (!oneIn(2)) return;
    (oneIn(2) ? adjoint : transpose) = true;
    std::swap(shape.front(), shape.back());
  };
  const bool vectorA = heads == 1 && oneIn(8);
  const bool vectorB = heads == 1 && oneIn(8);
  if (vectorA) a = {k};
  if (vectorB) b = {k};
  if (vectorA) out.erase(out.begin());
  if (vectorB) out.pop_back();
  turn(a, text.transposeA, text.adjointA);
  turn(b, text.transposeB, text.adjointB);

  bool growsA = !vectorA;
  bool growsB = !vectorB;
  for (Index axes = pick(0, 3); axes > 0 && (growsA || growsB); --axes) {
    (oneIn(2) ? growsA : growsB) &= !oneIn(3);
    const Index size = oneIn(40) ? 0 : pick(1, 4);
    const Index sizeA = !growsA || oneIn(3) ? 1 : size;
    const Index sizeB = !growsB || oneIn(3) ? 1 : size;
    if (growsA) a.insert(a.begin(), sizeA);
    if (growsB) b.insert(b.begin(), sizeB);
    if (growsA || growsB) out.insert(out.begin(), sizeA == 1 ? sizeB : sizeA);
  }
  text.a = formatShape(a);
  text.b = formatShape(b);

  const auto factor = [&] {
    return isComplex(type) && oneIn(2) ? "0.5-2j" : oneIn(2) ? "-3" : "0.3";
  };
  if (oneIn(4)) text.alpha = factor();
  if (oneIn(4)) {
    out.erase(out.begin(), out.begin() + pick(0, std::ssize(out)));
    for (Index& size : out) size = oneIn(3) ? 1 : size;
    text.addend = formatShape(out);
    text.beta = oneIn(6) ? "0" : oneIn(2) ? "1" : factor();
  }
  return text;
}

}  // namespace matlens::test
