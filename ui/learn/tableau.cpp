#include "ui/learn/tableau.h"

#include <QCoreApplication>
#include <cmath>

#include "engine/plan/explain.h"
#include "ui/learn/block.h"
#include "ui/scenes/draw.h"

namespace matlens::learn {
namespace {

constexpr double largestCell = 58;
constexpr double readableCell = 24;

/// Builds the layouts at one size of cell, with `perRow` items or heads side by side.
class Stager {
  Q_DECLARE_TR_FUNCTIONS(Stager)

 public:
  Stager(const Cast& cast, double cell, int perRow) : cast_(cast), cell_(cell), perRow_(perRow) {}

  Block build(Layout layout) const {
    switch (layout) {
      case Layout::Stored:
      case Layout::Turned: {
        const Look look{.stored = layout == Layout::Stored};
        return rowOf({tensor(Matrix::A, look), sign("×"), tensor(Matrix::B, look)}, 22);
      }
      case Layout::Paired:
        return forEach(cast_.items(), [&](int item) { return pair(item); });
      case Layout::Whole:
      case Layout::Cut: {
        const Look look{.apart = layout == Layout::Cut};
        return rowOf({named(Matrix::A, look), sign("×"), named(Matrix::B, look)}, 22);
      }
      case Layout::Lanes:
        return hasHeads() ? forEach(cast_.heads(), [&](int head) { return lane(0, head); })
                          : forEach(cast_.items(), [&](int item) { return lane(item, 0); });
      case Layout::Apart:
      case Layout::Joined:
        return named(Matrix::Out, {.apart = layout == Layout::Apart});
      case Layout::Output:
        return tensor(Matrix::Out, {});
      case Layout::Result:
        break;
    }

    return rowOf({tensor(Matrix::A, {}), sign("×"), tensor(Matrix::B, {}), sign("="),
                  tensor(Matrix::Out, {})},
                 16);
  }

 private:
  struct Look {
    bool stored = false;

    bool apart = false;
    bool ghost = false;
  };

  bool hasHeads() const { return cast_.plan().heads > 1; }
  const Tile& tileAt(Matrix matrix, int item, int head) const {
    return cast_.tiles()[cast_.tileOf(matrix, item, head)];
  }

  /// With room above it, so that it lines up with matrices that have a title.
  static Block sign(const QString& text) {
    Block block = labelBlock(text, Label::Operator);
    block.box.setTop(-26);
    return block;
  }

  Block forEach(const Excerpt& excerpt, const std::function<Block(int)>& make) const {
    std::vector<Block> blocks;
    for (int place = 0; place < std::ssize(excerpt); ++place)
      blocks.push_back(excerpt[place] == omitted ? dots() : make(place));
    return gridOf(blocks, std::min(perRow_, static_cast<int>(blocks.size())), {30, 16});
  }

  Block dots() const {
    return dotsBlock(perRow_ == 1 ? Label::DotsDown : Label::DotsAcross, {20, 20});
  }

  Block tile(Matrix matrix, int item, int head, const Look& look) const {
    Pose pose{.across = {cell_, 0},
              .down = {0, cell_},

              .ghost = look.ghost ? 1.0 : 0.0};
    if (look.stored && cast_.turns(matrix)) std::swap(pose.across, pose.down);
    const Tile& shown = tileAt(matrix, item, head);
    return {{{cast_.tileOf(matrix, item, head), pose}},
            {},
            pose.rectOf(0, 0, shown.height(), shown.width())};
  }

  /// Tiles that repeat another wait unseen on top of it, to slide out from there.
  static void addUnseen(Block& block, const Block& repeats, QPointF offset = {}) {
    for (auto [index, pose] : repeats.tiles) {
      pose.origin += offset;
      pose.opacity = 0;
      block.tiles.emplace_back(index, pose);
    }
  }

  Block headLabel(Matrix matrix, int head) const {
    const Index each = headBands(cast_.plan(), matrix).headsEach;
    const Index first = cast_.heads()[head] / each * each;
    const QString range =
        each == 1 ? QString::number(first) : QString("%1–%2").arg(first).arg(first + each - 1);
    return labelBlock((each == 1 ? tr("head %1") : tr("heads %1")).arg(range), Label::Note);
  }

  /// One batch item: its heads in a row, or in a column where they are slices of rows.
  Block matrixOf(Matrix matrix, int item, const Look& look) const {
    const bool down =
        headBands(cast_.plan(), matrix).byRows != (look.stored && cast_.turns(matrix));
    const QPointF direction = down ? QPointF(0, 1) : QPointF(1, 0);
    const QSizeF size = tile(matrix, item, 0, look).box.size();
    Block block;
    QPointF last;
    QPointF next;
    for (int head = 0; head < std::ssize(cast_.heads()); ++head) {
      if (tileAt(matrix, item, head).sharesSlice) {
        addUnseen(block, tile(matrix, item, head, look), last);
        continue;
      }
      const bool isGap = cast_.heads()[head] == omitted;
      const Block part = !isGap ? tile(matrix, item, head, look)
                         : down ? dotsBlock(Label::DotsDown, {size.width(), cell_})
                                : dotsBlock(Label::DotsAcross, {cell_, size.height()});
      double length = down ? part.box.height() : part.box.width();
      block.add(part, last = next);
      if (look.apart && !isGap) {
        const Block label = headLabel(matrix, head);
        block.add(
            label,
            next + (down ? QPointF(size.width() + 8, (size.height() - label.box.height()) / 2)
                         : QPointF((size.width() - label.box.width()) / 2, size.height() + 3)));
        if (!down) length = std::max(length, label.box.width() - 8);
      }
      next += direction * (length + (!look.apart ? 0 : down ? 9 : 16));
    }
    return block;
  }

  Block named(Matrix matrix, const Look& look) const {
    return columnOf(
        {labelBlock(cast_.itemName(matrix, 0), Label::Title), matrixOf(matrix, 0, look)}, 4);
  }

  QString titleOf(Matrix matrix, bool stored) const {
    if (matrix == Matrix::Out) return "Out  " + qt(formatShape(cast_.plan().shape));
    const Operand& operand = matrix == Matrix::A ? cast_.problem().a : cast_.problem().b;
    Shape shape = operand.shape;
    const bool turned = !stored && operand.transpose && shape.size() > 1;
    if (turned) std::swap(shape.back(), shape[shape.size() - 2]);
    return nameOf(matrix) + qt(turned ? opMark(operand) : "") + "  " + qt(formatShape(shape));
  }

  /// The batch items that a tensor has of its own.
  Block tensor(Matrix matrix, const Look& look) const {
    const auto count = static_cast<int>(cast_.items().size());
    const Index own = elementCount(ownBatch(cast_.problem(), cast_.plan(), matrix));
    Index shown = 0;
    for (int item = 0; item < count; ++item)
      shown += cast_.items()[item] != omitted && tileAt(matrix, item, 0).firstItem == item ? 1 : 0;
    std::vector<Block> items;
    for (int item = 0; item < count; ++item) {
      if (cast_.items()[item] == omitted) {
        if (shown < own) items.push_back(dots());
        continue;
      }
      if (tileAt(matrix, item, 0).firstItem != item) continue;
      Block block = matrixOf(matrix, item, look);
      for (int later = item + 1; later < count; ++later) {
        if (tileAt(matrix, later, 0).firstItem == item)
          addUnseen(block, matrixOf(matrix, later, look));
      }
      items.push_back(
          own == 1 ? block
                   : columnOf({block, labelBlock(cast_.itemName(matrix, item), Label::Note)}, 2));
    }
    return columnOf({labelBlock(titleOf(matrix, look.stored), Label::Title),
                     gridOf(items, std::min(perRow_, static_cast<int>(items.size())), {16, 6})},
                    4);
  }

  Block pair(int item) const {
    const auto operand = [&](Matrix matrix) {
      const bool again = tileAt(matrix, item, 0).firstItem != item;
      const QString name = cast_.itemName(matrix, item);
      return columnOf({labelBlock(again ? tr("%1 again").arg(name) : name, Label::Note),
                       matrixOf(matrix, item, {.ghost = again})},
                      2);
    };
    return columnOf({labelBlock(tr("for %1").arg(cast_.itemName(Matrix::Out, item)), Label::Title),
                     rowOf({operand(Matrix::A), sign("×"), operand(Matrix::B)}, 6)},
                    0);
  }

  /// Each cell of Out lies where its row of A and its column of B cross.
  Block lane(int item, int head) const {
    constexpr double gap = 9;
    const auto part = [&](Matrix matrix) {
      const Tile& shown = tileAt(matrix, item, head);
      return tile(matrix, item, head, {.ghost = shown.sharesSlice || shown.firstItem != item});
    };
    const auto name = [&](Matrix matrix) {
      return labelBlock(tileAt(matrix, item, head).name, Label::Note);
    };
    const Block a = part(Matrix::A);
    const Block b = part(Matrix::B);
    Block block = part(Matrix::Out);
    block.add(name(Matrix::Out), {0, block.box.bottom() + 2});
    block.add(a, {-gap - a.box.width(), 0});
    block.add(b, {0, -gap - b.box.height()});
    const Block nameOfA = name(Matrix::A);
    const Block nameOfB = name(Matrix::B);
    block.add(nameOfA, {-gap - std::max(a.box.width(), nameOfA.box.width()), a.box.height() + 2});
    block.add(nameOfB, {0, -gap - b.box.height() - nameOfB.box.height() - 2});
    if (!hasHeads()) return block;
    const Block title = labelBlock(tr("head %1").arg(cast_.heads()[head]), Label::Title);
    block.add(title,
              {-gap - std::max(a.box.width(), title.box.width() + 4), -gap - title.box.height()});
    return block;
  }

  const Cast& cast_;
  double cell_;
  int perRow_;
};

struct Fit {
  double cell = 2;
  int perRow = 1;
};

Fit largestFit(const Cast& cast, Layout layout, QSizeF room) {
  const bool byHeads = layout == Layout::Lanes && cast.plan().heads > 1;
  const auto count = static_cast<int>((byHeads ? cast.heads() : cast.items()).size());
  const auto fits = [&](double cell, int perRow) {
    const QSizeF size = Stager(cast, cell, perRow).build(layout).box.size();
    return size.boundedTo(room) == size;
  };
  Fit best{.perRow = count};
  for (int perRow = count; perRow > 0 && best.cell < largestCell; --perRow) {
    // Fewer to a row only if the rows come out even and the cells clearly larger.
    double low = perRow == count ? best.cell : std::ceil(best.cell * 1.1);
    if (ceilDiv(count, ceilDiv(count, perRow)) != perRow || low > largestCell || !fits(low, perRow))
      continue;
    for (double high = largestCell; low < high;) {
      const double middle = std::ceil((low + high) / 2);
      fits(middle, perRow) ? low = middle : high = middle - 1;
    }
    best = {low, perRow};
  }
  return best;
}

}  // namespace

double Pose::cellSize() const { return across.manhattanLength(); }

QRectF Pose::rectOf(int row, int column, int rows, int columns) const {
  return {at(row, column), at(row + rows, column + columns)};
}

std::optional<Pose> between(const std::optional<Pose>& from, const std::optional<Pose>& to,
                            double amount) {
  if (amount <= 0) return from;
  if (amount >= 1) return to;
  if (!from || !to) {
    std::optional<Pose> pose = from ? from : to;
    if (pose) pose->opacity *= std::max(0.0, from ? 1 - 3 * amount : 3 * amount - 2);
    return pose;
  }
  const auto mix = [&](auto member) {
    return (*from).*member * (1 - amount) + (*to).*member * amount;
  };
  // What slides out from under another tile is seen nearly all the way.
  return Pose{mix(&Pose::origin), mix(&Pose::across), mix(&Pose::down),
              std::min(1.0, 5 * mix(&Pose::opacity)), mix(&Pose::ghost)};
}

QFont Label::font() const {
  return kind == Title ? textFont(16, QFont::DemiBold) : textFont(kind == Operator ? 24 : 13);
}

Tableau layOut(const Cast& cast, Layout layout, const QRectF& bounds) {
  const bool spells = layout == Layout::Lanes || layout == Layout::Result;
  const QRectF room = bounds.adjusted(0, 0, 0, spells ? -stripHeight : 0);
  const Fit fit = largestFit(cast, layout, room.size());
  if (layout == Layout::Result && fit.cell < readableCell)
    return layOut(cast, Layout::Output, room);

  const Block block = Stager(cast, fit.cell, fit.perRow).build(layout);
  Block placed;
  placed.add(block, room.center() - block.box.center());
  Tableau tableau{std::vector<std::optional<Pose>>(cast.tiles().size()), placed.labels};
  for (const auto& [tile, pose] : placed.tiles) tableau.poses[tile] = pose;
  return tableau;
}

}  // namespace matlens::learn
