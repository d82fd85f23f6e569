#include "engine/problem/problem_text.h"

#include <algorithm>
#include <cmath>

#include "engine/core/number_text.h"
#include "engine/core/shape_text.h"
#include "engine/core/text.h"

namespace matlens {
namespace {

Result<Operand> parseOperand(std::string_view text, Dimensions& known, bool transpose = false,
                             bool adjoint = false) {
  if (trimmed(text).empty()) {
    return fail(ErrorCode::BadArgument, "Give a shape such as 8, 128, 768, or a .npy file.");
  }
  if (transpose && adjoint) {
    return fail(ErrorCode::BadArgument, "An adjoint already transposes. Choose one of the two.");
  }
  Operand operand;
  operand.transpose = transpose || adjoint;
  operand.conjugate = adjoint;
  if (namesFile(text)) {
    MATLENS_TRY(operand.file, openTensor(text));
    operand.shape = operand.file->shape;
  } else {
    MATLENS_TRY(NamedShape shape, parseShape(text, known));
    operand.shape = std::move(shape.sizes);
    operand.axisNames = std::move(shape.names);
  }
  return operand;
}

Result<Dimensions> parseDimensions(std::string_view text) {
  Dimensions known;
  MATLENS_TRY(const NamedShape list, parseShape(text, known));
  if (std::ranges::count(list.names, "") > 0) {
    return fail(ErrorCode::BadArgument, "Each size needs a name, as in B=8, T=128.");
  }
  return known;
}

Result<DType> chooseType(std::string_view text, const Problem& problem) {
  std::optional<DType> stored;
  bool hasIntegers = false;
  for (const auto& file :
       {problem.a.file, problem.b.file, problem.addend ? problem.addend->file : std::nullopt}) {
    if (file && file->dtype) stored = promote(stored.value_or(*file->dtype), *file->dtype);
    hasIntegers |= file && !file->dtype;
  }
  if (trimmed(text).empty()) return stored.value_or(hasIntegers ? DType::F64 : DType::F32);
  MATLENS_TRY(const DType type, parseDType(text));
  if (stored && isComplex(*stored) && !isComplex(type)) {
    return fail(ErrorCode::BadArgument, "The files are complex, and {} has no imaginary part.",
                traits(type).longName);
  }
  return type;
}

/// Rounded here, so that every back end and the reference use the very same factor.
Result<Value> parseFactor(std::string_view text, DType type) {
  if (trimmed(text).empty()) return Value(1);
  MATLENS_TRY(const Value exact, parseValue(text));
  if (exact.imag() != 0 && !isComplex(type)) {
    return fail(ErrorCode::BadArgument, "A complex factor needs the type c64 or c128.");
  }
  const DType accumulator = traits(type).accumulator;
  const Value factor = roundTo(accumulator, exact);
  if (!std::isfinite(factor.real()) || !std::isfinite(factor.imag())) {
    return fail(ErrorCode::BadArgument, "'{}' is not a finite {} number.", text,
                traits(accumulator).longName);
  }
  return factor;
}

}  // namespace

std::string shellQuoted(const std::string& word) {
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_,./=+-:";
  if (!word.empty() && word.find_first_not_of(safe) == std::string::npos) return word;
  return "'" + replaceAll(word, "'", R"('\'')") + "'";
}

Result<Problem> parseOpenProblem(const ProblemText& text) { return parseProblem(text); }

Result<Problem> parseProblem(const ProblemText& text) {
  const auto given = [](const std::string& field) { return !trimmed(field).empty(); };
  Problem problem;
  MATLENS_TRY(Dimensions known, inField("dim", parseDimensions(text.dimensions)));
  MATLENS_TRY(problem.a, inField("a", parseOperand(text.a, known, text.transposeA, text.adjointA)));
  MATLENS_TRY(problem.b, inField("b", parseOperand(text.b, known, text.transposeB, text.adjointB)));
  if (given(text.addend)) {
    MATLENS_TRY(problem.addend, inField("addend", parseOperand(text.addend, known)));
  }
  if (given(text.heads)) {
    MATLENS_TRY(problem.heads, inField("heads", parseInteger(text.heads, 1, maxElements)));
  }
  if (given(text.kvHeads)) {
    MATLENS_TRY(problem.kvHeads, inField("kv-heads", parseInteger(text.kvHeads, 1, maxElements)));
  }
  if (given(text.split)) {
    MATLENS_TRY(problem.split, inField("split", parseChoice<Split>(text.split, splitNames)));
  }
  if (given(text.fill)) {
    MATLENS_TRY(problem.fill, inField("fill", parseChoice<Fill>(text.fill, fillNames)));
  }
  if (given(text.dialect)) {
    MATLENS_TRY(problem.dialect,
                inField("dialect", parseChoice<Dialect>(text.dialect, dialectNames)));
  }
  if (given(text.seed)) {
    MATLENS_TRY(problem.seed, inField("seed", parseInteger(text.seed, 0, INT64_MAX)));
  }
  if (given(text.check)) {
    MATLENS_TRY(problem.checked, inField("check", openTensor(text.check)));
  }
  if (given(text.arithmetic)) {
    MATLENS_TRY(problem.intended,
                inField("arithmetic", parseChoice<Intended>(text.arithmetic, intendedNames)));
  }
  MATLENS_TRY(problem.dtype, inField("dtype", chooseType(text.dtype, problem)));
  MATLENS_TRY(problem.alpha, inField("alpha", parseFactor(text.alpha, problem.dtype)));
  MATLENS_TRY(problem.beta, inField("beta", parseFactor(text.beta, problem.dtype)));
  return problem;
}

ProblemText withAbsolutePaths(ProblemText text) {
  for (std::string* operand : {&text.a, &text.b, &text.addend, &text.check}) {
    if (namesFile(*operand)) *operand = withAbsolutePath(*operand);
  }
  return text;
}

std::string toArguments(const ProblemText& text) {
  std::string line = shellQuoted(text.a) + " " + shellQuoted(text.b);
  for (const auto& field : flagFields) {
    if (text.*field.member) line += fmt::format(" --{}", field.name);
  }
  for (const auto& field : std::span(textFields).subspan(2)) {
    const std::string value(trimmed(text.*field.member));
    if (value.empty()) continue;
    line += fmt::format(" --{}{}{}", field.name, value[0] == '-' ? '=' : ' ', shellQuoted(value));
  }
  return line;
}

}  // namespace matlens
