#pragma once

#include "engine/run/report.h"

namespace matlens {

/// The results for people to read, the same in the window and the terminal.
struct ResultsTable {
  enum Column {
    Name,
    Median,
    Minimum,
    Spread,
    Gflops,
    Gbps,
    SpeedUp,
    LargestError,
    Share,
    Grade,
    ColumnCount
  };
  using Row = std::array<std::string, ColumnCount>;

  static Row headings();
  static Row row(const Report& report, const Run& run);
};

/// "[2, 3] × [3, 4] → [2, 4] · float32 · 8 threads"
std::string describeProblem(const Report& report);
/// The route, the number of samples and any transfers, in sentences.
std::string describeMethod(const Run& run);
/// The verdict's message and its diagnoses.
std::string describeVerdict(const Verdict& verdict);

/// A line each for the largest absolute, relative and ULP error and share, with where it is.
std::vector<std::string> describeErrors(const Verdict& verdict, const Shape& shape);

/// One field, quoted, and kept from being read as a formula by a spreadsheet.
std::string csvText(const std::string& text);
/// One row per run, with unrounded numbers.
std::string toCsv(std::span<const Report> reports);
inline std::string toCsv(const Report& report) { return toCsv({&report, 1}); }

}  // namespace matlens
