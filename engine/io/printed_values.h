#pragma once

#include <limits>

#include "engine/io/tensor_file.h"

namespace matlens {

/// Collects numbers written in digits, and works out from those digits what type they had and how
/// coarsely they were rounded.
class PrintedValues {
 public:
  /// `1`, `-2.5e-3`, `nan`, `inf`, `True`, `1+2j` or `(1-2i)`. False, adding nothing, for others.
  bool add(std::string_view word);
  Index size() const { return std::ssize(real_); }

  /// `stated` is the type that the text names, if it names one.
  TensorFile finish(Shape shape, std::optional<DType> stated = {}) const;

 private:
  struct Number;
  static std::optional<Number> takeNumber(std::string_view& text);
  void note(const Number& number);

  std::vector<double> real_;
  std::vector<double> imaginary_;  ///< As far as the last complex value.
  int finestPlace_ = std::numeric_limits<int>::max();
  int significant_ = 0;
  bool allWhole_ = true;
  bool allZero_ = true;
  bool fitsFloat_ = true;
};

bool isNumber(std::string_view word);

}  // namespace matlens
