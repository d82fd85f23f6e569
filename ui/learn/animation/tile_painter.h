#pragma once

#include <QPainter>

#include "ui/learn/animation/keyframe.h"

namespace matlens::learn {

inline constexpr int everyCell = std::numeric_limits<int>::max();

/// Starts and ends gently. It stays at 0 before 0, and at 1 after 1.
double eased(double progress);

/// The colour of a tile's head or, without heads, of its matrix.
QColor colourOf(const TileSet& tileSet, int tile, double strength);

/// Draws the first `filled` cells with their values, and the others as places still to be filled.
void paintTile(QPainter& painter, const TileSet& tileSet, int tile, const Pose& pose,
               int filled = everyCell);
/// One cell by itself, with its text as large as fits.
void paintChip(QPainter& painter, const QRectF& box, const QString& text, const QColor& fill);
void paintLabel(QPainter& painter, const Label& label);

}  // namespace matlens::learn
