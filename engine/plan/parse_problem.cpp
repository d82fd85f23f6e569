#include "engine/plan/parse_problem.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/core/number_text.h"
#include "engine/core/shape_text.h"
#include "engine/core/text.h"
#include "engine/io/open.h"
#include "engine/plan/unknowns.h"

namespace matlens {
namespace {

Result<Operand> parseOperand(std::string_view text, NameScope& scope, bool transpose = false,
                             bool adjoint = false) {
  if (trimmed(text).empty()) {
    return fail(ErrorCode::BadArgument,
                "Give a shape such as 8, 128, 768, a file, or values such as [[1, 2], [3, 4]].");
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
    // The type of numbers in text is a guess, which no dialect should refuse.
    if (operand.file->encoding != Encoding::Text) operand.dtype = operand.file->dtype;
  } else {
    MATLENS_TRY(NamedShape shape, parseOpenShape(text, scope));
    operand.shape = std::move(shape.sizes);
    operand.axisNames = std::move(shape.names);
    if (!std::ranges::all_of(shape.symbols, &SymbolicSize::isKnown))
      operand.symbols = std::move(shape.symbols);
    operand.dtype = shape.dtype;
  }
  return operand;
}

bool given(const std::string& field) { return !trimmed(field).empty(); }

template <class Enum>
Result<void> readChoice(std::string_view field, const std::string& text,
                        std::span<const std::string_view> names, auto& choice) {
  if (!given(text)) return {};
  MATLENS_TRY(choice, inField(field, parseChoice<Enum>(text, names)));
  return {};
}

Result<NameScope> parseDimensions(std::string_view text) {
  NameScope scope;
  MATLENS_TRY(const NamedShape list, parseOpenShape(text, scope));
  for (size_t i = 0; i < list.names.size(); ++i) {
    if (list.sources[i].find_first_of("=:") == std::string::npos)
      return fail(ErrorCode::BadArgument, "Each entry needs a name and a size, as in B=8, T=128.");
  }
  return NameScope{.sizes = scope.sizes, .derived = scope.derived};
}

/// A number, or a size with names such as `H`.
Result<Index> parseHeads(const std::string& text, NameScope& scope,
                         std::optional<SymbolicSize>& symbol) {
  Result<Index> number = parseInteger(text, 1, maxElements);
  if (number) return number;
  const Result<NamedShape> named = parseOpenShape(text, scope);
  if (!named || named->sizes.size() != 1 || named->sizes[0] < 1 || named->names[0].empty())
    return number;
  if (!named->symbols[0].isKnown()) symbol = named->symbols[0];
  return named->sizes[0];
}

/// The fields that hold sizes. They share their names.
Result<Problem> parseSizes(const ProblemText& text, NameScope& scope) {
  Problem problem;
  MATLENS_TRY(problem.a, inField("a", parseOperand(text.a, scope, text.transposeA, text.adjointA)));
  MATLENS_TRY(problem.b, inField("b", parseOperand(text.b, scope, text.transposeB, text.adjointB)));
  if (given(text.addend)) {
    MATLENS_TRY(problem.addend, inField("addend", parseOperand(text.addend, scope)));
  }
  if (given(text.heads)) {
    MATLENS_TRY(problem.heads,
                inField("heads", parseHeads(text.heads, scope, problem.headsSymbol)));
  }
  if (given(text.kvHeads)) {
    MATLENS_TRY(problem.kvHeads,
                inField("kv-heads", parseHeads(text.kvHeads, scope, problem.kvHeadsSymbol)));
  }
  for (const std::string& name : scope.used) {
    const SymbolicSize& size = scope.sizes.at(name);
    problem.names.push_back({name, size.value, size.isKnown()});
  }
  return problem;
}

Result<Problem> parseNamesAndSizes(const ProblemText& text) {
  MATLENS_TRY(const NameScope dimensions, inField("dim", parseDimensions(text.dimensions)));
  // A label holds before its place as well as after, so a first reading collects the labels.
  NameScope labels = dimensions;
  MATLENS_TRY(Problem problem, parseSizes(text, labels));
  for (const auto& [name, size] : dimensions.sizes) {
    if (!size.isKnown() || alwaysEqual(size, labels.sizes[name])) continue;
    return inField<Problem>(
        "dim", fail(ErrorCode::BadArgument, "{} is {} here, but a shape labels it as {}.", name,
                    size.value, formatSize(labels.sizes[name])));
  }
  const auto isOpen = [](const Operand& operand) { return !operand.symbols.empty(); };
  if (!isOpen(problem.a) && !isOpen(problem.b) && !isOpen(problem.addend.value_or(Operand())) &&
      !problem.headsSymbol && !problem.kvHeadsSymbol)
    return problem;
  NameScope scope{.sizes = labels.sizes, .derived = labels.derived};
  MATLENS_TRY(problem, parseSizes(text, scope));
  // What is left was defined in a circle, or in an order that two readings do not resolve.
  std::vector<SymbolicSize> sizes{problem.headsSymbol.value_or(SymbolicSize()),
                                  problem.kvHeadsSymbol.value_or(SymbolicSize())};
  for (const Operand& operand : {problem.a, problem.b, problem.addend.value_or(Operand())})
    sizes.insert(sizes.end(), operand.symbols.begin(), operand.symbols.end());
  for (const SymbolicSize& size : sizes) {
    for (const auto& [name, exponent] : size.unknowns) {
      const SymbolicSize& meaning = scope.sizes.at(name);
      if (meaning != SymbolicSize::unknown(name))
        return inField<Problem>(
            "dim",
            fail(ErrorCode::BadArgument,
                 "'{}' is used before its size is settled. Define it first, and not by itself.",
                 name));
      if (std::ranges::count(problem.names, name, &NamedSize::name) == 0)
        problem.names.push_back({name, 1, false});
    }
  }
  return problem;
}

/// That of a file or a label, or what the digits of a text need.
std::optional<DType> typeOfValues(const Operand& operand) {
  // Short numbers in text fit whatever type the other operands have.
  if (operand.dtype || !operand.file || operand.file->dtype == DType::F32) return operand.dtype;
  return operand.file->dtype;
}

/// `own` is the type of the values that will be rounded to it.
Result<DType> parseTypeFor(std::string_view text, std::optional<DType> own) {
  MATLENS_TRY(const DType type, parseDType(text));
  if (!own || !isComplex(*own) || isComplex(type)) return type;
  return fail(ErrorCode::BadArgument, "An operand is complex, and {} has no imaginary part.",
              traits(type).longName);
}

DType commonType(const Problem& problem) {
  std::optional<DType> common;
  DType otherwise = DType::F32;
  const auto include = [&](const Operand& operand) {
    if (operand.file && !operand.file->dtype) otherwise = DType::F64;  // It holds integers.
    if (const auto own = typeOfValues(operand)) common = promote(common.value_or(*own), *own);
  };
  include(problem.a);
  include(problem.b);
  const DType ofFactors = common.value_or(otherwise);
  if (problem.addend) include(*problem.addend);
  const DType ofAll = common.value_or(otherwise);
  if (!problem.statesType) return ofAll;
  // With stated types, 16-bit factors stay so beside a C of the type of their sums.
  return holds(traits(ofFactors).accumulator, ofAll) ? ofFactors : promote(ofFactors, ofAll);
}

Result<void> chooseTypes(const ProblemText& text, Problem& problem) {
  Operand absent;
  std::vector<std::pair<std::string_view, DType>> stated;
  for (const auto& [name, own, operand] :
       {std::tuple("dtype-a", text.dtypeA, &problem.a),
        {"dtype-b", text.dtypeB, &problem.b},
        {"dtype-c", text.dtypeAddend, problem.addend ? &*problem.addend : &absent}}) {
    if (!given(own) && !given(text.dtype)) continue;
    const char* field = given(own) ? name : "dtype";
    MATLENS_TRY(operand->dtype, inField(field, parseTypeFor(given(own) ? own : text.dtype,
                                                            typeOfValues(*operand))));
    if (operand != &absent) stated.emplace_back(field, *operand->dtype);
  }
  if (given(text.outDtype)) {
    MATLENS_TRY(
        problem.outDtype,
        inField("out-dtype", parseTypeFor(text.outDtype, problem.checked ? problem.checked->dtype
                                                                         : std::nullopt)));
    stated.emplace_back("out-dtype", *problem.outDtype);
  }
  problem.statesType = !stated.empty();
  problem.dtype = commonType(problem);
  for (const auto& [field, type] : stated) {
    if (isComplex(type) == isComplex(problem.dtype)) continue;
    return inField<void>(field, fail(ErrorCode::BadArgument,
                                     "The product is {}, so {} does not suit it. State only real "
                                     "types, or only complex ones.",
                                     traits(problem.dtype).longName, traits(type).longName));
  }
  return {};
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

Result<Problem> parseProblem(const ProblemText& text) {
  MATLENS_TRY(Problem problem, parseOpenProblem(text));
  std::vector<std::string> names;
  std::string options;
  for (const auto& [name, size, bound] : problem.names) {
    if (bound) continue;
    names.push_back(name);
    options += " --dim " + shellQuoted(fmt::format("{}={}", name, size));
  }
  if (names.empty()) return problem;
  return Failure(Error{
      ErrorCode::BadArgument,
      fmt::format(
          "{} {} no size. Shapes can be inferred without, but computing needs a number, as in {}.",
          fmt::join(names, ", "), names.size() == 1 ? "has" : "have", describeStandIns(problem)),
      "dim",
      {"Add" + options}});
}

Result<Problem> parseOpenProblem(const ProblemText& text) {
  MATLENS_TRY(Problem problem, parseNamesAndSizes(text));
  MATLENS_CHECK(readChoice<Split>("split", text.split, splitNames, problem.split));
  MATLENS_CHECK(readChoice<Fill>("fill", text.fill, fillNames, problem.fill));
  MATLENS_CHECK(readChoice<Dialect>("dialect", text.dialect, dialectNames, problem.dialect));
  if (given(text.seed)) {
    MATLENS_TRY(problem.seed, inField("seed", parseInteger(text.seed, 0, INT64_MAX)));
  }
  if (given(text.check)) {
    MATLENS_TRY(problem.checked, inField("check", openTensor(text.check)));
  }
  MATLENS_CHECK(
      readChoice<Intended>("arithmetic", text.arithmetic, intendedNames, problem.intended));
  MATLENS_CHECK(chooseTypes(text, problem));
  MATLENS_TRY(problem.alpha, inField("alpha", parseFactor(text.alpha, problem.dtype)));
  MATLENS_TRY(problem.beta, inField("beta", parseFactor(text.beta, problem.dtype)));
  return withStandIns(std::move(problem));
}

}  // namespace matlens
