#pragma once

#include "ui/learn/tableau.h"

namespace matlens::learn {

enum class Phase { Operands, Transpose, Broadcast, Heads, Sum, Multiply, Join, Result };
inline constexpr std::array<std::string_view, 8> phaseNames{
    "operands", "transpose", "broadcast", "heads", "sum", "multiply", "join", "result"};

/// A phase that this problem has. It moves from `start` until `rest`, and then waits to be read.
struct Chapter {
  Phase phase = Phase::Operands;
  QString title, text;
  double start = 0, rest = 0;  ///< In seconds.
};

/// What is on stage at one time.
struct Moment {
  Phase phase = Phase::Operands;
  Layout from = Layout::Stored, to = Layout::Stored;
  double progress = 1;  ///< From 0 to 1. Where `from` is `to`, it is that of the arithmetic.
};

/// The order and the timing of a problem's animation.
class Storyboard {
 public:
  explicit Storyboard(const Cast& cast);

  const std::vector<Chapter>& chapters() const { return chapters_; }
  double duration() const { return chapters_.back().rest; }
  int chapterAt(double time) const;
  /// That of the phase, or else the last one before it.
  int chapterOf(Phase phase) const;
  Moment at(double time) const;

 private:
  struct Move {
    Layout to;
    double seconds;
    double start = 0;
    Layout from = Layout::Stored;
  };
  void add(const Cast& cast, Phase phase, const std::vector<Move>& moves);

  std::vector<Chapter> chapters_;
  std::vector<Move> moves_;
};

}  // namespace matlens::learn
