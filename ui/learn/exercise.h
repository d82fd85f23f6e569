#pragma once

#include <random>

#include "ui/base/snapshot.h"

namespace matlens::learn {

enum class Topic { Matrices, Vectors, Broadcasting, Heads };
inline constexpr int topicCount = 4;

/// A product whose shape is to be predicted. The engine gives the answer.
struct Exercise {
  ProblemText text;
  SharedSnapshot snapshot;
  std::vector<Shape> shapes;  ///< Three to choose from. The fourth choice is that there is none.
  int answer = 0;
};

/// The wrong choices are the shapes that common misunderstandings lead to.
Exercise makeExercise(Topic topic, std::mt19937& random);

}  // namespace matlens::learn
