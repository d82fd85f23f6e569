#include "engine/io/printed_values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include "engine/core/text.h"
#include "engine/platform/memory.h"

namespace matlens {
namespace {

/// A few short values were typed, not printed, and mean just what they say.
constexpr Index mostTypedValues = 36;
constexpr int mostTypedDigits = 3;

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
  if (number.value == 0 && number.hasExponent) {
    zeroHasExponent_ = true;
    return;
  }
  int& place = number.hasExponent ? scientificPlace_ : plainPlace_;
  place = std::min(place, number.lastPlace);
  // 2.345e+03 is whole only because its digits end there.
  cutsWholeNumbers_ |= number.hasExponent && number.lastPlace >= 0 && number.significant > 1;
  significant_ = std::max(significant_, number.significant);
  allWhole_ &= number.value == std::trunc(number.value);
  // Could a float have been printed like this? 0.1 and 0.100000001 could, 0.100000000 could not.
  const double distance = std::abs(number.value - static_cast<float>(number.value));
  allBinary_ &= distance == 0;
  fitsFloat_ &= distance <= powerOfTen(number.lastPlace) / 2 + std::abs(number.value) * 0x1p-52;
}

std::optional<PrintedValues::Parts> PrintedValues::parse(std::string_view word) {
  if (word == "True" || word == "TRUE" || word == "true") word = "1";
  if (word == "False" || word == "FALSE" || word == "false") word = "0";
  const bool bracketed = word.starts_with('(') && word.ends_with(')');
  if (bracketed) word = trimmed(word.substr(1, word.size() - 2));

  std::optional<Number> real = takeNumber(word), imaginary;
  if (!real) return {};
  if (word.empty() && !bracketed) return Parts(*real, {});
  if (takeImaginaryUnit(word)) {
    imaginary = std::exchange(real, Number());
  } else if (word = trimmed(word); word.find_first_of("+-") == 0) {
    if (word.starts_with("+-")) word.remove_prefix(1);  // As np.savetxt once wrote it.
    imaginary = takeNumber(word);
    if (!imaginary || !takeImaginaryUnit(word)) return {};
  }
  // To an accountant (1.5) is negative.
  if (!word.empty() || (bracketed && !imaginary)) return {};
  return Parts(*real, imaginary);
}

Result<void> PrintedValues::reserve(Index count) {
  const double bytes = static_cast<double>(count) * sizeof(double);
  // A control group would kill the process, not refuse it. Asking is too slow for every keystroke.
  if (bytes > 1e7 && bytes > availableMemory()) {
    return fail(ErrorCode::Limit, "its {} need {} of memory, and {} is available.",
                countOf(count, "value"), formatBytes(bytes), formatBytes(availableMemory()));
  }
  real_.reserve(count * sizeof(double));
  return {};
}

bool PrintedValues::add(std::string_view word) {
  const std::optional<Parts> parts = parse(word);
  if (!parts) return false;
  const auto& [real, imaginary] = *parts;
  note(real);
  real_.append(reinterpret_cast<const char*>(&real.value), sizeof real.value);
  if (imaginary) {
    note(*imaginary);
    imaginary_.resize(size());
    imaginary_.back() = imaginary->value;
  }
  return true;
}

PrintedRounding PrintedValues::rounding(Notation notation) const {
  const int finest = std::min(plainPlace_, scientificPlace_);
  const bool typed = (notation == Notation::Unknown || allBinary_) && size() <= mostTypedValues &&
                     significant_ <= mostTypedDigits && finest >= -mostTypedDigits;
  // Decimals that are all zeros, as in 1.0000 and 0.0000, may hide digits too small to see.
  const bool whole = allWhole_ && plainPlace_ >= -1;
  if (typed || notation == Notation::Exact || (whole && !cutsWholeNumbers_)) return {};
  // A format of significant digits has no last decimal place, and prints only 0 as 0.
  double step = whole || zeroHasExponent_ ? 0 : powerOfTen(finest);
  if (notation == Notation::ByColumn && plainPlace_ < 0) step = powerOfTen(plainPlace_);
  return {step, significant_, !imaginary_.empty()};
}

TensorFile PrintedValues::finish(Shape shape, Notation notation, std::optional<DType> stated) && {
  DType type = stated.value_or(fitsFloat_ ? DType::F32 : DType::F64);
  if (!imaginary_.empty()) type = promote(type, DType::C64);
  TensorFile file{.shape = std::move(shape),
                  .dtype = type,
                  .encoding = Encoding::Text,
                  .elementBytes = 8 * traits(type).parts,
                  .printed = rounding(notation)};
  if (stated && !file.printed.isExact()) {
    file.printed.heldAs = type;
    file.printed.printedFromThatType = true;
  }
  // In place, from the end, since complex values spread out.
  const Index count = size();
  real_.resize(count * file.elementBytes);
  for (Index i = count - 1; i >= 0 && (stated || isComplex(type)); --i) {
    Value value(0, i < std::ssize(imaginary_) ? imaginary_[i] : 0);
    std::memcpy(reinterpret_cast<char*>(&value), &real_[i * sizeof(double)], sizeof(double));
    if (stated) value = roundTo(type, value);
    std::memcpy(&real_[i * file.elementBytes], &value, file.elementBytes);
  }
  file.held.bytes = std::make_shared<const std::string>(std::move(real_));
  return file;
}

bool isNumber(std::string_view word) { return PrintedValues::parse(word).has_value(); }

}  // namespace matlens
