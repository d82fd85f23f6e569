#pragma once

#include <QTimer>

#include "ui/document/document.h"

namespace matlens {

/// The problem that the window last showed, or else the first example.
ProblemText lastProblem();

/// Stores the document's problem shortly after each edit, and when it goes out of scope.
class LastProblemKeeper {
 public:
  explicit LastProblemKeeper(Document& document);
  ~LastProblemKeeper();

 private:
  void store() const;

  Document& document_;
  QTimer pause_;
};

}  // namespace matlens
