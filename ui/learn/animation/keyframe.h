#pragma once

#include <QFont>
#include <QRectF>

#include "ui/learn/animation/tile_set.h"

// Where every tile stands at the animation's resting points. The motion is the blend of two.
namespace matlens::learn {

enum class Formation {
  Stored,  ///< A × B, each with the batch items that it has.
  Turned,  ///< The same after the transposes.
  Paired,  ///< An A and a B for each batch item of Out.
  Whole,   ///< The first pair alone.
  Cut,     ///< That pair with gaps between its heads.
  Lanes,   ///< A product for each head or item: A to the left of Out, and B above it.
  Apart,   ///< The heads of Out in a row.
  Joined,
  Result,  ///< A × B = Out if its numbers can be read, and else as `Output`.
  Output,  ///< Every batch item of Out.
};
inline constexpr size_t formationCount = 10;

/// Kept free below `Lanes` and `Result` for a sum to be spelled out in.
inline constexpr double stripHeight = 54;

struct Pose {
  QPointF origin;
  QPointF across, down;  ///< The steps to the next column and row. A transpose exchanges them.
  double opacity = 1;
  double ghost = 0;  ///< Memory that another tile shows already.

  double cellSize() const;
  QPointF at(double row, double column) const { return origin + down * row + across * column; }
  QRectF rectOf(int row, int column, int rows = 1, int columns = 1) const;
};

/// A tile that has only one of the two poses fades where it stands.
std::optional<Pose> between(const std::optional<Pose>& from, const std::optional<Pose>& to,
                            double amount);

struct Label {
  enum Kind { Title, Note, Operator, DotsAcross, DotsDown };

  QRectF box;
  QString text;
  Kind kind = Note;

  QFont font() const;
  bool operator==(const Label&) const = default;
};

struct Keyframe {
  std::vector<std::optional<Pose>> poses;  ///< One for each tile of the set.
  std::vector<Label> labels;
};

/// With the largest cells that fit.
Keyframe layOut(const TileSet& tileSet, Formation formation, const QRectF& bounds);

}  // namespace matlens::learn
