#include "ui/learn/animation/storyboard.h"

#include "engine/core/text.h"
#include "ui/base/strings.h"

namespace matlens::learn {
namespace {

constexpr double readingSeconds = 1.2;  // The pause between two chapters.

class Narrator {
 public:
  explicit Narrator(const TileSet& tileSet)
      : tileSet_(tileSet), problem_(tileSet.problem()), plan_(tileSet.plan()) {}

  Chapter tell(AnimationPhase phase) const {
    switch (phase) {
      case AnimationPhase::Operands:
        return {phase, tr("The operands"), operands()};
      case AnimationPhase::Transpose:
        return {phase, tr("Turn"), (turn(Matrix::A) + " " + turn(Matrix::B)).trimmed()};
      case AnimationPhase::Broadcast:
        return {phase, stretches().isEmpty() ? tr("Pair the batch items") : tr("Broadcast"),
                batch()};
      case AnimationPhase::Heads:
        return {phase, tr("Split into heads"), heads()};
      case AnimationPhase::Sum:
        return {phase, tr("A row meets a column"),
                tr("One cell of Out takes a row of A and a column of B, multiplies them pair by "
                   "pair, and adds up the %1.")
                    .arg(count(plan_.depth, "product"))};
      case AnimationPhase::Multiply:
        return {phase, tr("Every row meets every column"), multiply()};
      case AnimationPhase::Join:
        return {phase, tr("Join the heads"),
                tr("The heads' results stand side by side and are not added: %1 × %2 = %3.")
                    .arg(plan_.heads)
                    .arg(plan_.headColumns)
                    .arg(count(plan_.out.columns, "column"))};
      case AnimationPhase::Result:
        break;
    }
    return {phase, tr("The result"), result()};
  }

 private:
  static QString count(Index number, std::string_view noun) { return qt(countOf(number, noun)); }

  QString operand(Matrix matrix) const {
    const Shape& shape = (matrix == Matrix::A ? problem_.a : problem_.b).shape;
    if (shape.size() == 1) return tr("a vector of %1").arg(count(shape[0], "element"));
    const Index items = elementCount(ownBatch(problem_, plan_, matrix));
    return (items == 1 ? tr("a matrix") : tr("%1 matrices").arg(qt(formatCount(items)))) +
           tr(" of %1 and %2")
               .arg(count(shape[shape.size() - 2], "row"), count(shape.back(), "column"));
  }

  QString operands() const {
    const auto cut = [](const Excerpt& excerpt) {
      return std::ranges::count(excerpt, omitted) > 0;
    };
    const bool dots = std::ranges::any_of(tileSet_.tiles(), [&](const MatrixTile& tile) {
      return tile.rows.empty() || cut(tile.rows) || cut(tile.columns);
    });
    return tr("A is %1. B is %2.").arg(operand(Matrix::A), operand(Matrix::B)) +
           (dots ? tr(" Dots stand for what is not drawn.") : "");
  }

  QString turn(Matrix matrix) const {
    if (!tileSet_.turns(matrix)) return {};
    const Operand& operand = matrix == Matrix::A ? problem_.a : problem_.b;
    const QString text =
        operand.rank() == 1 ? tr("The vector %1 counts as one column.")
        : operand.conjugate && isComplex(problem_.dtype)
            ? tr("The rows of %1 are read as columns, and conjugated.")
            : tr("The rows of %1 are read as columns: two strides swap, and no data moves.");
    return text.arg(nameOf(matrix));
  }

  QString stretches() const {
    QString text;
    for (const Matrix matrix : {Matrix::A, Matrix::B}) {
      const Index own = elementCount(ownBatch(problem_, plan_, matrix));
      if (own == plan_.items()) continue;
      text += (own == 1 ? tr(" %1 is read %2.") : tr(" Each matrix of %1 is read %2."))
                  .arg(nameOf(matrix), count(plan_.items() / own, "time"));
    }
    return text;
  }

  QString batch() const {
    const QString shared = stretches();
    return tr("The batch is %1, so there are %2.")
               .arg(qt(formatShape(plan_.batch)), count(plan_.items(), "pair")) +
           (shared.isEmpty() ? tr(" Each has its own A and B.")
                             : shared + tr(" A dashed matrix is the same memory, not a copy."));
  }

  QString heads() const {
    const Index group = plan_.heads / plan_.kvHeads;
    return (plan_.items() > 1 ? tr("Follow the first pair. ") : "") +
           tr("Each of the %1 takes %2 of A and %3 of B.")
               .arg(count(plan_.heads, "head"), count(plan_.depth, "column"),
                    plan_.split == Split::Rows ? count(plan_.depth, "row")
                                               : count(plan_.headColumns, "column")) +
           (group > 1 ? tr(" %1 neighbouring heads share each slice of B.").arg(group) : "");
  }

  QString multiply() const {
    const Index products = plan_.items() * plan_.heads;
    return tr("[%1, %2] × [%2, %3] gives [%1, %3]: the axis of %2 is summed away.")
               .arg(plan_.out.rows)
               .arg(plan_.depth)
               .arg(plan_.headColumns) +
           (products > 1 ? tr(" The %1 do not depend on each other, so they can run at once.")
                               .arg(count(products, "product"))
                         : "");
  }

  QString result() const {
    const bool vector = problem_.a.rank() == 1 || problem_.b.rank() == 1;
    return tr("Out is %1: %2 from %3.")
               .arg(qt(formatShape(plan_.shape)), count(elementCount(plan_.shape), "element"),
                    qt(formatFlop(plan_.flop))) +
           (vector ? tr(" The axis that a vector gained is dropped again.") : "");
  }

  const TileSet& tileSet_;
  const Problem& problem_;
  const Plan& plan_;
};

}  // namespace

Storyboard::Storyboard(const TileSet& tileSet) {
  const bool batched = tileSet.plan().items() > 1;
  const bool heads = tileSet.plan().heads > 1;
  const MatrixTile& out = tileSet.tiles()[tileSet.tileOf(Matrix::Out, 0, 0)];
  const int cells = out.height() * out.width();
  const double summing = 1.6 + 0.4 * tileSet.tiles()[0].width();
  const auto after = [](bool wanted, Move first, std::vector<Move> moves) {
    if (wanted) moves.insert(moves.begin(), first);
    return moves;
  };

  add(tileSet, AnimationPhase::Operands, {{Formation::Stored, 0}});
  if (tileSet.turns(Matrix::A) || tileSet.turns(Matrix::B))
    add(tileSet, AnimationPhase::Transpose, {{Formation::Turned, 1.7}});
  if (batched) add(tileSet, AnimationPhase::Broadcast, {{Formation::Paired, 1.7}});
  if (heads)
    add(tileSet, AnimationPhase::Heads,
        after(batched, {Formation::Whole, 1},
              {{Formation::Cut, 1.1}, {Formation::Cut, 0.7}, {Formation::Lanes, 1.7}}));
  add(tileSet, AnimationPhase::Sum,
      after(!heads, {Formation::Lanes, 1.3}, {{Formation::Lanes, summing}}));
  if (cells > 1)
    add(tileSet, AnimationPhase::Multiply, {{Formation::Lanes, std::min(0.6 * (cells - 1), 5.5)}});
  if (heads)
    add(tileSet, AnimationPhase::Join, {{Formation::Apart, 1.4}, {Formation::Joined, 0.8}});
  add(tileSet, AnimationPhase::Result, {{Formation::Result, 1.4}});
}

void Storyboard::add(const TileSet& tileSet, AnimationPhase phase, const std::vector<Move>& moves) {
  Chapter chapter = Narrator(tileSet).tell(phase);
  chapter.start = chapter.rest = chapters_.empty() ? 0 : duration() + readingSeconds;
  for (Move move : moves) {
    move.start = chapter.rest;
    if (!moves_.empty()) move.from = moves_.back().to;
    chapter.rest += move.seconds;
    moves_.push_back(move);
  }
  chapters_.push_back(chapter);
}

int Storyboard::chapterAt(double time) const {
  return static_cast<int>(
      std::ranges::upper_bound(chapters_, std::max(time, 0.0), {}, &Chapter::start) -
      chapters_.begin() - 1);
}

int Storyboard::chapterOf(AnimationPhase phase) const {
  return static_cast<int>(std::ranges::upper_bound(chapters_, phase, {}, &Chapter::phase) -
                          chapters_.begin() - 1);
}

Moment Storyboard::at(double time) const {
  const Move& move =
      *std::prev(std::ranges::upper_bound(moves_, std::max(time, 0.0), {}, &Move::start));
  const bool over = time >= move.start + move.seconds || move.seconds == 0;
  return {chapters_[chapterAt(time)].phase, move.from, move.to,
          over ? 1 : (time - move.start) / move.seconds};
}

}  // namespace matlens::learn
