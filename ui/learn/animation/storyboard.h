#pragma once

#include "ui/learn/animation/keyframe.h"

namespace matlens::learn {

enum class AnimationPhase { Operands, Transpose, Broadcast, Heads, Sum, Multiply, Join, Result };
inline constexpr std::array<std::string_view, 8> phaseNames{
    "operands", "transpose", "broadcast", "heads", "sum", "multiply", "join", "result"};

/// A phase that this problem has. It moves from `start` until `rest`, and then waits to be read.
struct Chapter {
  AnimationPhase phase = AnimationPhase::Operands;
  QString title, text;
  double start = 0, rest = 0;  ///< In seconds.
};

/// What is on stage at one time.
struct Moment {
  AnimationPhase phase = AnimationPhase::Operands;
  Formation from = Formation::Stored, to = Formation::Stored;
  double progress = 1;  ///< From 0 to 1. Where `from` is `to`, it is that of the arithmetic.
};

/// The order and the timing of a problem's animation.
class Storyboard {
 public:
  explicit Storyboard(const TileSet& tileSet);

  const std::vector<Chapter>& chapters() const { return chapters_; }
  double duration() const { return chapters_.back().rest; }
  int chapterAt(double time) const;
  /// That of the phase, or else the last one before it.
  int chapterOf(AnimationPhase phase) const;
  Moment at(double time) const;

 private:
  struct Move {
    Formation to;
    double seconds;
    double start = 0;
    Formation from = Formation::Stored;
  };
  void add(const TileSet& tileSet, AnimationPhase phase, const std::vector<Move>& moves);

  std::vector<Chapter> chapters_;
  std::vector<Move> moves_;
};

}  // namespace matlens::learn
