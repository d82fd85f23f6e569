#include "ui/learn/storyboard.h"

#include <QCoreApplication>

#include "engine/core/text.h"
#include "ui/strings.h"

namespace matlens::learn {
namespace {

constexpr double readingSeconds = 1.2;

class Narrator {
  Q_DECLARE_TR_FUNCTIONS(Narrator)

 public:
  explicit Narrator(const Cast& cast) : cast_(cast), problem_(cast.problem()), plan_(cast.plan()) {}

  Chapter tell(Phase phase) const {
    switch (phase) {
      case Phase::Operands:
        return {phase, tr("The operands"), operands()};
      case Phase::Transpose:
        return {phase, tr("Turn"), (turn(Matrix::A) + " " + turn(Matrix::B)).trimmed()};
      case Phase::Broadcast:
        return {phase, stretches().isEmpty() ? tr("Pair the batch items") : tr("Broadcast"),
                batch()};
      case Phase::Heads:
        return {phase, tr("Split into heads"), heads()};
      case Phase::Sum:
        return {phase, tr("A row meets a column"),
                tr("One cell of Out takes a row of A and a column of B, multiplies them pair by "
                   "pair, and adds up the %1.")
                    .arg(count(plan_.depth, "product"))};
      case Phase::Multiply:
        return {phase, tr("Every row meets every column"), multiply()};
      case Phase::Join:
        return {phase, tr("Join the heads"),
                tr("The heads' results stand side by side and are not added: %1 × %2 = %3.")
                    .arg(plan_.heads)
                    .arg(plan_.headColumns)
                    .arg(count(plan_.out.columns, "column"))};
      case Phase::Result:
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
    const bool dots = std::ranges::any_of(cast_.tiles(), [&](const Tile& tile) {
      return tile.rows.empty() || cut(tile.rows) || cut(tile.columns);
    });
    return tr("A is %1. B is %2.").arg(operand(Matrix::A), operand(Matrix::B)) +
           (dots ? tr(" Dots stand for what is not drawn.") : "");
  }

  QString turn(Matrix matrix) const {
    if (!cast_.turns(matrix)) return {};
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

  const Cast& cast_;
  const Problem& problem_;
  const Plan& plan_;
};

}  // namespace

Storyboard::Storyboard(const Cast& cast) {
  const bool batched = cast.plan().items() > 1;
  const bool heads = cast.plan().heads > 1;
  const Tile& out = cast.tiles()[cast.tileOf(Matrix::Out, 0, 0)];
  const int cells = out.height() * out.width();
  const double summing = 1.6 + 0.4 * cast.tiles()[0].width();
  const auto after = [](bool wanted, Move first, std::vector<Move> moves) {
    if (wanted) moves.insert(moves.begin(), first);
    return moves;
  };

  add(cast, Phase::Operands, {{Layout::Stored, 0}});
  if (cast.turns(Matrix::A) || cast.turns(Matrix::B))
    add(cast, Phase::Transpose, {{Layout::Turned, 1.7}});
  if (batched) add(cast, Phase::Broadcast, {{Layout::Paired, 1.7}});
  if (heads)
    add(cast, Phase::Heads,
        after(batched, {Layout::Whole, 1},
              {{Layout::Cut, 1.1}, {Layout::Cut, 0.7}, {Layout::Lanes, 1.7}}));
  add(cast, Phase::Sum, after(!heads, {Layout::Lanes, 1.3}, {{Layout::Lanes, summing}}));
  if (cells > 1) add(cast, Phase::Multiply, {{Layout::Lanes, std::min(0.6 * (cells - 1), 5.5)}});
  if (heads) add(cast, Phase::Join, {{Layout::Apart, 1.4}, {Layout::Joined, 0.8}});
  add(cast, Phase::Result, {{Layout::Result, 1.4}});
}

void Storyboard::add(const Cast& cast, Phase phase, const std::vector<Move>& moves) {
  Chapter chapter = Narrator(cast).tell(phase);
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

int Storyboard::chapterOf(Phase phase) const {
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
