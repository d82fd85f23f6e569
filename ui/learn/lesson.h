#pragma once

#include "engine/problem/problem_text.h"
#include "ui/learn/animation/animation_scene.h"

// Lessons are JSON files. docs/teaching.md describes the format.
namespace matlens::learn {

struct LessonStep {
  QString title;
  QString text;  ///< With facts in braces, as in "Out is {out}."
  ProblemText problem;
  QString show = "animation";  ///< Or "axes", "cells", "fault", or a tab as "NAME" or "NAME:TOPIC".
  AnimationPhase from = AnimationPhase::Result, phase = AnimationPhase::Result;
  Pointer pointer;
  QString fault;
  std::vector<int> parts;  ///< Which scenes of a tab's picture. None means all.

  bool showsTab() const {
    return !QStringList{"animation", "axes", "cells", "fault"}.contains(show);
  }
};

struct Lesson {
  QString name;  ///< That of its file, without the number and the extension.
  QString path;
  QString title, summary;
  std::vector<LessonStep> steps;
};

/// The built-in lessons, in teaching order.
const std::vector<Lesson>& lessons();

/// Whether a file is meant as a lesson, even if a damaged one.
bool isLessonFile(const QString& path);

/// By a built-in lesson's name or title, or from a file. Every step is checked against the engine.
Result<Lesson> loadLesson(const QString& nameOrPath);

}  // namespace matlens::learn
