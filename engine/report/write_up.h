#pragma once

#include "engine/problem/problem.h"
#include "engine/run/report.h"

// A report for people to read, and to attach to a bug.
namespace matlens {

struct Figure {
  std::string title, description;
  std::string source;  ///< A URL, with its special characters escaped.
};

struct WriteUp {
  ProblemText text;
  Problem problem;
  std::optional<Report> report;
  std::vector<Report> pinned;
  std::vector<Figure> figures;
};

/// One page with no scripts, which loads nothing but its figures.
std::string toHtml(const WriteUp& writeUp, bool dark);
/// In GitHub's flavour.
std::string toMarkdown(const WriteUp& writeUp);

}  // namespace matlens
