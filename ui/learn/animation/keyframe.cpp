#include "ui/learn/animation/keyframe.h"

#include <cmath>

#include "engine/plan/explain.h"
#include "ui/learn/animation/tile_group.h"
#include "ui/scenes/draw.h"

namespace matlens::learn {
namespace {

constexpr double largestCell = 58;
constexpr double readableCell = 24;  // Its number fits in type that can be read.

/// Builds the formations at one size of cell, with `perRow` items or heads side by side.
class FormationBuilder {
 public:
  FormationBuilder(const TileSet& tileSet, double cell, int perRow)
      : tileSet_(tileSet), cell_(cell), perRow_(perRow) {}

  TileGroup build(Formation formation) const {
    switch (formation) {
      case Formation::Stored:
      case Formation::Turned: {
        const Look look{.stored = formation == Formation::Stored};
        return rowOf({tensor(Matrix::A, look), sign("×"), tensor(Matrix::B, look)}, 22);
      }
      case Formation::Paired:
        return forEach(tileSet_.items(), [&](int item) { return pair(item); });
      case Formation::Whole:
      case Formation::Cut: {
        const Look look{.apart = formation == Formation::Cut};
        return rowOf({named(Matrix::A, look), sign("×"), named(Matrix::B, look)}, 22);
      }
      case Formation::Lanes:
        return hasHeads() ? forEach(tileSet_.heads(), [&](int head) { return lane(0, head); })
                          : forEach(tileSet_.items(), [&](int item) { return lane(item, 0); });
      case Formation::Apart:
      case Formation::Joined:
        return named(Matrix::Out, {.apart = formation == Formation::Apart});
      case Formation::Output:
        return tensor(Matrix::Out, {});
      case Formation::Result:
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

  bool hasHeads() const { return tileSet_.plan().heads > 1; }
  const MatrixTile& tileAt(Matrix matrix, int item, int head) const {
    return tileSet_.tiles()[tileSet_.tileOf(matrix, item, head)];
  }

  /// With room above it, so that it lines up with matrices that have a title.
  static TileGroup sign(const QString& text) {
    TileGroup group = labelGroup(text, Label::Operator);
    group.box.setTop(-26);
    return group;
  }

  TileGroup forEach(const Excerpt& excerpt, const std::function<TileGroup(int)>& make) const {
    std::vector<TileGroup> groups;
    for (int place = 0; place < std::ssize(excerpt); ++place)
      groups.push_back(excerpt[place] == omitted ? dots() : make(place));
    return gridOf(groups, std::min(perRow_, static_cast<int>(groups.size())), {30, 16});
  }

  TileGroup dots() const {
    return dotsGroup(perRow_ == 1 ? Label::DotsDown : Label::DotsAcross, {20, 20});
  }

  TileGroup tile(Matrix matrix, int item, int head, const Look& look) const {
    Pose pose{.across = {cell_, 0}, .down = {0, cell_}, .ghost = look.ghost ? 1.0 : 0.0};
    if (look.stored && tileSet_.turns(matrix)) std::swap(pose.across, pose.down);
    const MatrixTile& shown = tileAt(matrix, item, head);
    return {{{tileSet_.tileOf(matrix, item, head), pose}},
            {},
            pose.rectOf(0, 0, shown.height(), shown.width())};
  }

  /// Tiles that repeat another wait unseen on top of it, to slide out from there.
  static void addUnseen(TileGroup& group, const TileGroup& repeats, QPointF offset = {}) {
    for (auto [index, pose] : repeats.tiles) {
      pose.origin += offset;
      pose.opacity = 0;
      group.tiles.emplace_back(index, pose);
    }
  }

  TileGroup headLabel(Matrix matrix, int head) const {
    const Index each = headBands(tileSet_.plan(), matrix).headsEach;
    return labelGroup(headsText(tileSet_.heads()[head] / each * each, each), Label::Note);
  }

  /// One batch item: its heads in a row, or in a column where they are slices of rows.
  TileGroup matrixOf(Matrix matrix, int item, const Look& look) const {
    const bool down =
        headBands(tileSet_.plan(), matrix).byRows != (look.stored && tileSet_.turns(matrix));
    const QPointF direction = down ? QPointF(0, 1) : QPointF(1, 0);
    const QSizeF size = tile(matrix, item, 0, look).box.size();
    TileGroup group;
    QPointF last;
    QPointF next;
    for (int head = 0; head < std::ssize(tileSet_.heads()); ++head) {
      if (tileAt(matrix, item, head).sharesSlice) {
        addUnseen(group, tile(matrix, item, head, look), last);
        continue;
      }
      const bool isGap = tileSet_.heads()[head] == omitted;
      const TileGroup part = !isGap ? tile(matrix, item, head, look)
                             : down ? dotsGroup(Label::DotsDown, {size.width(), cell_})
                                    : dotsGroup(Label::DotsAcross, {cell_, size.height()});
      double length = down ? part.box.height() : part.box.width();
      group.add(part, last = next);
      if (look.apart && !isGap) {
        const TileGroup label = headLabel(matrix, head);
        group.add(
            label,
            next + (down ? QPointF(size.width() + 8, (size.height() - label.box.height()) / 2)
                         : QPointF((size.width() - label.box.width()) / 2, size.height() + 3)));
        if (!down) length = std::max(length, label.box.width() - 8);
      }
      next += direction * (length + (!look.apart ? 0 : down ? 9 : 16));
    }
    return group;
  }

  TileGroup named(Matrix matrix, const Look& look) const {
    return columnOf(
        {labelGroup(tileSet_.itemName(matrix, 0), Label::Title), matrixOf(matrix, 0, look)}, 4);
  }

  QString titleOf(Matrix matrix, bool stored) const {
    if (matrix == Matrix::Out) return "Out  " + qt(formatShape(tileSet_.plan().shape));
    const Operand& operand = matrix == Matrix::A ? tileSet_.problem().a : tileSet_.problem().b;
    Shape shape = operand.shape;
    const bool turned = !stored && operand.transpose && shape.size() > 1;
    if (turned) std::swap(shape.back(), shape[shape.size() - 2]);
    return nameOf(matrix) + qt(turned ? opMark(operand) : "") + "  " + qt(formatShape(shape));
  }

  /// The batch items that a tensor has of its own.
  TileGroup tensor(Matrix matrix, const Look& look) const {
    const auto count = static_cast<int>(tileSet_.items().size());
    const Index own = elementCount(ownBatch(tileSet_.problem(), tileSet_.plan(), matrix));
    Index shown = 0;
    for (int item = 0; item < count; ++item)
      shown +=
          tileSet_.items()[item] != omitted && tileAt(matrix, item, 0).firstItem == item ? 1 : 0;
    std::vector<TileGroup> items;
    for (int item = 0; item < count; ++item) {
      if (tileSet_.items()[item] == omitted) {
        if (shown < own) items.push_back(dots());
        continue;
      }
      if (tileAt(matrix, item, 0).firstItem != item) continue;
      TileGroup group = matrixOf(matrix, item, look);
      for (int later = item + 1; later < count; ++later) {
        if (tileAt(matrix, later, 0).firstItem == item)
          addUnseen(group, matrixOf(matrix, later, look));
      }
      items.push_back(
          own == 1
              ? group
              : columnOf({group, labelGroup(tileSet_.itemName(matrix, item), Label::Note)}, 2));
    }
    return columnOf({labelGroup(titleOf(matrix, look.stored), Label::Title),
                     gridOf(items, std::min(perRow_, static_cast<int>(items.size())), {16, 6})},
                    4);
  }

  TileGroup pair(int item) const {
    const auto operand = [&](Matrix matrix) {
      const bool again = tileAt(matrix, item, 0).firstItem != item;
      const QString name = tileSet_.itemName(matrix, item);
      return columnOf({labelGroup(again ? tr("%1 again").arg(name) : name, Label::Note),
                       matrixOf(matrix, item, {.ghost = again})},
                      2);
    };
    return columnOf(
        {labelGroup(tr("for %1").arg(tileSet_.itemName(Matrix::Out, item)), Label::Title),
         rowOf({operand(Matrix::A), sign("×"), operand(Matrix::B)}, 6)},
        0);
  }

  /// Each cell of Out lies where its row of A and its column of B cross.
  TileGroup lane(int item, int head) const {
    constexpr double gap = 9;
    const auto part = [&](Matrix matrix) {
      const MatrixTile& shown = tileAt(matrix, item, head);
      return tile(matrix, item, head, {.ghost = shown.sharesSlice || shown.firstItem != item});
    };
    const auto name = [&](Matrix matrix) {
      return labelGroup(tileAt(matrix, item, head).name, Label::Note);
    };
    const TileGroup a = part(Matrix::A);
    const TileGroup b = part(Matrix::B);
    TileGroup group = part(Matrix::Out);
    group.add(name(Matrix::Out), {0, group.box.bottom() + 2});
    group.add(a, {-gap - a.box.width(), 0});
    group.add(b, {0, -gap - b.box.height()});
    const TileGroup nameOfA = name(Matrix::A);
    const TileGroup nameOfB = name(Matrix::B);
    group.add(nameOfA, {-gap - std::max(a.box.width(), nameOfA.box.width()), a.box.height() + 2});
    group.add(nameOfB, {0, -gap - b.box.height() - nameOfB.box.height() - 2});
    if (!hasHeads()) return group;
    const TileGroup title = labelGroup(tr("head %1").arg(tileSet_.heads()[head]), Label::Title);
    group.add(title,
              {-gap - std::max(a.box.width(), title.box.width() + 4), -gap - title.box.height()});
    return group;
  }

  const TileSet& tileSet_;
  double cell_;
  int perRow_;
};

struct Fit {
  double cell = 2;
  int perRow = 1;
};

Fit largestFit(const TileSet& tileSet, Formation formation, QSizeF room) {
  const bool byHeads = formation == Formation::Lanes && tileSet.plan().heads > 1;
  const auto count = static_cast<int>((byHeads ? tileSet.heads() : tileSet.items()).size());
  const auto fits = [&](double cell, int perRow) {
    const QSizeF size = FormationBuilder(tileSet, cell, perRow).build(formation).box.size();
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

Keyframe layOut(const TileSet& tileSet, Formation formation, const QRectF& bounds) {
  const bool spells = formation == Formation::Lanes || formation == Formation::Result;
  const QRectF room = bounds.adjusted(0, 0, 0, spells ? -stripHeight : 0);
  const Fit fit = largestFit(tileSet, formation, room.size());
  if (formation == Formation::Result && fit.cell < readableCell)
    return layOut(tileSet, Formation::Output, room);

  const TileGroup group = FormationBuilder(tileSet, fit.cell, fit.perRow).build(formation);
  TileGroup placed;
  placed.add(group, room.center() - group.box.center());
  Keyframe keyframe{std::vector<std::optional<Pose>>(tileSet.tiles().size()), placed.labels};
  for (const auto& [tile, pose] : placed.tiles) keyframe.poses[tile] = pose;
  return keyframe;
}

}  // namespace matlens::learn
