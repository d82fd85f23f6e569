#include "engine/io/printed_values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include <utility>
#include "engine/core/text.h"

namespace matlens {
namespace {

/// A few short values were typed, not printed, and mean just what they say.
constexpr Index mostTypedValues = 36;
constexpr int mostTypedDigits = 3;

/// From a table, because pow would cost more than reading the number.
double powerOfTen(int exponent) {
  constexpr int reach = 330;
  static const auto table = [] {
    std::array<double, 2 * reach + 1> powers{};
    for (int i = -reach; i <= reach; ++i) powers[i + reach] = std::pow(10.0, i);
    return powers;
  }();
  return table[std::clamp(exponent, -reach, reach) + reach];
}

bool take(std::string_view& text, std::string_view token) {
  if (!text.starts_with(token)) return false;
  text.remove_prefix(token.size());
  return true;
}

bool takeImaginaryUnit(std::string_view& text) { return take(text, "j") || take(text, "i"); }

}  // namespace

struct PrintedValues::Number {
  double value = 0;
  int lastPlace = 0;  ///< The power of ten of the last digit shown.
  int significant = 0;
  bool hasExponent = false;
};

std::optional<PrintedValues::Number> PrintedValues::takeNumber(std::string_view& text) {
  const bool negative = take(text, "-") || take(text, "−");
  if (!negative) take(text, "+");
  text = trimmed(text);
  if (text.empty() || text[0] == '-') return {};
  Number number;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number.value);
  if (error != std::errc()) return {};
  const std::string_view source = text.substr(0, end - text.data());
  text.remove_prefix(source.size());
  if (negative) number.value = -number.value;
  if (!std::isfinite(number.value)) return number;

  bool afterPoint = false;
  for (const char* at = source.data(); at != end; ++at) {
    if (*at == '.') {
      afterPoint = true;
    } else if (*at == 'e' || *at == 'E') {
      short exponent = 0;
      std::from_chars(at + (at[1] == '+' ? 2 : 1), end, exponent);
      number.lastPlace += exponent;
      number.hasExponent = true;
      break;
    } else {
      number.significant += number.significant > 0 || *at != '0';
      number.lastPlace -= afterPoint;
    }
  }
  return number;
}

void PrintedValues::note(const Number& number) {
  if (!std::isfinite(number.value)) return;
  // A zero with an exponent, 0.0000e+00, says nothing about decimal places.
  if (number.value != 0 || !number.hasExponent)
    finestPlace_ = std::min(finestPlace_, number.lastPlace);
  significant_ = std::max(significant_, number.significant);
  allWhole_ &= number.value == std::trunc(number.value) && number.lastPlace <= 0;
  allZero_ &= number.value == 0;
  // Could a float have been printed like this? 0.1 and 0.100000001 could, 0.100000000 could not.
  const double distance = std::abs(number.value - static_cast<float>(number.value));
  fitsFloat_ &= distance <= powerOfTen(number.lastPlace) / 2 + std::abs(number.value) * 0x1p-52;
}

bool PrintedValues::add(std::string_view word) {
  if (word == "True" || word == "TRUE" || word == "true") word = "1";
  if (word == "False" || word == "FALSE" || word == "false") word = "0";
  const bool bracketed = word.starts_with('(') && word.ends_with(')');
  if (bracketed) word = trimmed(word.substr(1, word.size() - 2));

  std::optional<Number> real = takeNumber(word), imaginary;
  if (!real) return false;
  if (takeImaginaryUnit(word)) {
    imaginary = std::exchange(real, Number());
  } else if (word = trimmed(word); word.find_first_of("+-") == 0) {
    if (word.starts_with("+-")) word.remove_prefix(1);  // As np.savetxt once wrote it.
    imaginary = takeNumber(word);
    if (!imaginary || !takeImaginaryUnit(word)) return false;
  }
  // To an accountant (1.5) is negative.
  if (!word.empty() || (bracketed && !imaginary)) return false;
  note(*real);
  real_.push_back(real->value);
  if (imaginary) {
    note(*imaginary);
    imaginary_.resize(real_.size());
    imaginary_.back() = imaginary->value;
  }
  return true;
}

TensorFile PrintedValues::finish(Shape shape, std::optional<DType> stated) const {
  DType type = stated.value_or(fitsFloat_ ? DType::F32 : DType::F64);
  if (!imaginary_.empty()) type = promote(type, DType::C64);
  TensorFile file{.shape = std::move(shape),
                  .dtype = type,
                  .encoding = Encoding::Text,
                  .elementBytes = 8 * traits(type).parts};
  std::string bytes(size() * file.elementBytes, '\0');
  for (size_t i = 0; i < real_.size(); ++i) {
    Value value(real_[i], i < imaginary_.size() ? imaginary_[i] : 0);
    if (stated) value = roundTo(type, value);
    std::memcpy(bytes.data() + i * file.elementBytes, &value, file.elementBytes);
  }
  file.held.bytes = std::make_shared<const std::string>(std::move(bytes));
  const bool typed = size() <= mostTypedValues && !stated && significant_ <= mostTypedDigits &&
                     finestPlace_ >= -mostTypedDigits;
  // Printed decimals that are all zeros, 0.0000, are how PyTorch shows values too small to see.
  const bool whole = allWhole_ && !(allZero_ && finestPlace_ < -1);
  if (!whole && !typed) file.printed = {powerOfTen(finestPlace_), significant_};
  return file;
}

bool isNumber(std::string_view word) { return PrintedValues().add(word); }

}  // namespace matlens
