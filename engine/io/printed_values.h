#pragma once

#include <limits>

#include "engine/io/tensor_file.h"

namespace matlens {

/// What is known of how a text was written, beyond what its digits show.
enum class Notation {
  Unknown,
  Printout,  ///< By a framework, so even short values were rounded.
  ByColumn,  ///< Each column has its own format, as pandas prints them.
  Exact      ///< With the digits that identify each value in its type, as np.float32(0.1).
};

/// Collects numbers written in digits, and works out from those digits what type they had and how
/// coarsely they were rounded.
class PrintedValues {
 public:
  /// Makes room for this many at once, since growing would need three times as much.
  Result<void> reserve(Index count);
  /// `1`, `-2.5e-3`, `nan`, `inf`, `True`, `1+2j` or `(1-2i)`. False, adding nothing, for others.
  bool add(std::string_view word);
  Index size() const { return std::ssize(real_) / Index{sizeof(double)}; }

  /// `stated` is the type that the text names, if it names one.
  TensorFile finish(Shape shape, Notation notation, std::optional<DType> stated = {}) &&;

 private:
  struct Number;
  using Parts = std::pair<Number, std::optional<Number>>;
  friend bool isNumber(std::string_view word);
  static std::optional<Number> takeNumber(std::string_view& text);
  static std::optional<Parts> parse(std::string_view word);
  void note(const Number& number);
  PrintedRounding rounding(Notation notation) const;

  std::string real_;               ///< Doubles, which become the file's bytes without a copy.
  std::vector<double> imaginary_;  ///< As far as the last complex value.
  static constexpr int none = std::numeric_limits<int>::max();
  /// The finest places shown without an exponent, and with one.
  int plainPlace_ = none, scientificPlace_ = none;
  int significant_ = 0;
  bool zeroHasExponent_ = false;
  bool cutsWholeNumbers_ = false;  ///< As 1.23e+06 does. 1e9 is taken at its word.
  bool allWhole_ = true;
  bool allBinary_ = true;  ///< Like 0.5 and 1.25, which rounded values seldom all are.
  bool fitsFloat_ = true;
};

bool isNumber(std::string_view word);

}  // namespace matlens
