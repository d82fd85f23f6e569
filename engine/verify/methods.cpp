#include "engine/verify/methods.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/verify/digits.h"

namespace matlens {
namespace {

using enum Rounding::Mode;

constexpr std::array narrowTypes{DType::BF16, DType::F16};
constexpr std::string_view cutSums = "tensor cores that truncate as they sum";

bool isNarrow(DType type) { return traits(type).accumulator != type; }

/// The ways in which hardware narrows inputs, those with the most digits first.
std::vector<Rounding> inputRoundings() {
  const Rounding bf16 = Rounding::to(DType::BF16);
  const Rounding f16 = Rounding::to(DType::F16);
  return {Rounding::to(DType::F32),
          toTf32,
          toTf32.with(TiesAway),
          toTf32.with(TowardZero),
          f16,
          f16.with(TowardZero),
          bf16,
          bf16.with(TowardZero),
          {"float8 e4m3", {4, -6, 8}},
          {"float8 e5m2", {3, -14, 15}}};
}

struct StoreMode {
  Rounding::Mode mode;
  std::string_view how;
};
constexpr std::array<StoreMode, 5> storeModes{{{TiesAway, "rounds ties away from zero"},
                                               {TowardZero, "truncates toward zero"},
                                               {AwayFromZero, "rounds away from zero"},
                                               {Down, "rounds down"},
                                               {Up, "rounds up"}}};

/// For each value of Intended, the format of the inputs and that of the sums.
struct Declaration {
  std::string_view inputs;
  std::optional<DType> sums;
};
constexpr std::array<Declaration, intendedNames.size()> declarations{
    {{}, {"TF32"}, {"float16"}, {"bfloat16"}, {"float16", DType::F16}, {"bfloat16", DType::BF16}}};

Method noting(Method method, std::string note) {
  method.notes.insert(method.notes.begin(), std::move(note));
  return method;
}

/// As tensor cores sum narrowed inputs.
Method onTensorCores(Method method) {
  method.sums = DType::F32;
  if (std::exchange(method.cuts, std::max(method.cuts, 1)) == 0) method.notes.emplace_back(cutSums);
  return method;
}

Method flushingInputs(Method method, DType type) {
  method.variation.a.rounding = method.variation.b.rounding = Rounding::to(type).flushing();
  method.partly = true;
  return method;
}

/// A factor as it is, as a float32 or its reciprocal's, and the same in a narrow type.
std::vector<double> spellingsOf(double factor, const Rounding& narrow) {
  const Rounding single = Rounding::to(DType::F32);
  std::vector<double> spellings;
  for (const double one : {factor, single.apply(factor), 1 / single.apply(1 / factor),
                           narrow.apply(factor), 1 / narrow.apply(1 / factor)}) {
    if (std::isnormal(one) && std::ranges::count(spellings, one) == 0) spellings.push_back(one);
  }
  return spellings;
}

/// Where and how alpha is applied. With `operands`, they may be scaled beforehand.
std::vector<Method> scalings(const Method& base, double alpha, const Rounding& narrow,
                             const std::optional<Rounding>& operands) {
  std::vector<Method> methods{base};
  if (alpha == 1) return methods;
  for (const double rounded : spellingsOf(alpha, narrow)) {
    // The tolerance covers a factor in float32.
    if (std::abs(rounded / alpha - 1) < 0x1p-22) continue;
    methods.push_back(noting(base, fmt::format("alpha rounded to {}", narrow.name)));
    methods.back().variation.alpha = rounded;
  }
  if (!operands) return methods;
  for (const std::string_view scaled : {"A", "B", "A and B"}) {
    const bool both = scaled.size() > 1;
    const double factor = both ? std::sqrt(std::abs(alpha)) : alpha;
    const auto add = [&](double scale, bool inSingle) {
      Method& method = methods.emplace_back(noting(
          base, fmt::format("{} scaled beforehand and rounded to {}", scaled, operands->name)));
      if (scaled != "B") method.variation.a = {operands, scale, inSingle};
      if (scaled != "A") method.variation.b = {operands, scale, inSingle};
      method.variation.alpha = both ? std::copysign(1.0, alpha) : 1.0;
    };
    for (const double scale : spellingsOf(factor, *operands)) add(scale, true);
    // Alpha is known only as a float32, so a product near a tie may have gone either way.
    for (const double nudge : {0.0, 0x1p-23, -0x1p-23}) add(factor * (1 + nudge), false);
  }
  return methods;
}

/// Adds a changed copy of each method for which `change` has a note.
template <class Change>
void fork(std::vector<Method>& methods, Change change) {
  for (size_t i = 0, count = methods.size(); i < count; ++i) {
    Method method = methods[i];
    if (std::string note = change(method); !note.empty())
      methods.push_back(noting(std::move(method), std::move(note)));
  }
}

}  // namespace

std::string describeMatch(const Method& method) {
  return fmt::format(
      "The {} {}.",
      method.cuts > 1 ? "errors are of the size and direction that come from" : "output matches",
      listOf(method.notes));
}

Methods::Methods(const Oracle& oracle, Candidate candidate)
    : oracle_(oracle), candidate_(std::move(candidate)) {
  const auto& [output, claims] = candidate_;
  const auto& [a, b, addend] = oracle.operands;
  const DType stored = claims.textType.value_or(output.dtype());
  plain_ = {.sums = traits(oracle.dtype).accumulator,
            .store = Rounding::to(stored),
            .fromText = claims.textType.has_value(),
            .printedOutput = output.printed()};
  if (isNarrow(a.dtype()) && isNarrow(b.dtype())) narrowType_ = a.dtype();

  // NumPy has no bfloat16, so 16-bit tensors are often saved in a wider type.
  std::optional<DType> saved = claims.statedType;
  const bool allWide = !isNarrow(a.dtype()) && !isNarrow(b.dtype()) && !isComplex(oracle.dtype);
  for (const DType type : narrowTypes) {
    const Precision& precision = traits(type).precision;
    if (claims.foreign && !saved && allWide && holdsOnly(a, precision) && holdsOnly(b, precision) &&
        (wasRoundedTo(a, precision) || wasRoundedTo(b, precision)))
      narrowType_ = saved = type;
  }
  if (claims.foreign && saved && isNarrow(*saved) && !isNarrow(stored) &&
      holdsOnly(output, traits(*saved).precision, true)) {
    plain_.store = Rounding::to(*saved);
    plain_.sums = DType::F32;
    plain_.notes.push_back(
        fmt::format("{} values saved as {}", plain_.store.name, traits(stored).longName));
  } else if (traits(stored).precision.digits < traits(oracle.dtype).precision.digits) {
    plain_.notes.push_back(fmt::format("an output stored as {}", plain_.store.name));
  }
  if (std::ranges::any_of(std::array{&a, &b, &addend, &output},
                          [](const Tensor* tensor) { return !tensor->printed().isExact(); }))
    plain_.notes.emplace_back("the digits that were not printed");
  if (claims.sums.truncates || (claims.foreign && narrowType_ && !isDoublePrecision(plain_.sums)))
    plain_ = onTensorCores(plain_);
}

std::optional<DType> Methods::declaredSums() const {
  return declarations[static_cast<size_t>(candidate_.claims.intended)].sums;
}

Method Methods::summingIn(DType type, Method method) {
  method.sums = type;
  method.cuts = 0;
  method.partly = false;
  std::erase(method.notes, cutSums);
  return method;
}

/// Both operands, A alone and B alone, where that changes them.
std::vector<Method> Methods::narrowedInputs(const Method& base, const Rounding& rounding) const {
  if (narrowType_ && fitsIn(*narrowType_, rounding.precision)) return {};
  const bool changesA = !holdsOnly(oracle_.operands.a, rounding.precision);
  const bool changesB = !holdsOnly(oracle_.operands.b, rounding.precision);
  std::vector<Method> methods;
  for (const std::string_view which : {"inputs", "A alone", "B alone"}) {
    if (which == "inputs" ? !changesA && !changesB : !changesA || !changesB) continue;
    Method& method = methods.emplace_back(noting(
        base,
        fmt::format("{} {} to {}{}", which, rounding.mode == TowardZero ? "truncated" : "rounded",
                    rounding.name, rounding.mode == TiesAway ? " with ties away from zero" : "")));
    if (which != "B alone") method.variation.a.rounding = rounding;
    if (which != "A alone") method.variation.b.rounding = rounding;
    method.partly = true;
  }
  return methods;
}

/// Nothing unless the output holds only values of that narrower type.
std::optional<Method> Methods::narrowedResult(Method method, DType type) const {
  const Rounding rounding = Rounding::to(type);
  if (rounding.precision.digits >= method.store.precision.digits ||
      (isNarrow(type) && narrowType_.value_or(type) != type) ||
      !holdsOnly(candidate_.output, rounding.precision))
    return std::nullopt;
  method.store = rounding;
  method.notes.push_back(fmt::format("a result rounded to {}", rounding.name));
  return method;
}

/// Frameworks apply alpha and C as operations of their own, each of which stores its result.
void Methods::addEpilogues(const Method& base, std::vector<Method>& methods) const {
  const Epilogue& epilogue = oracle_.epilogue;
  const bool narrowStore = base.store.precision.digits < traits(base.sums).precision.digits;
  if (epilogue.isIdentity() || isComplex(oracle_.dtype) || !(narrowStore || narrowType_))
    return methods.push_back(base);
  const Rounding narrow = narrowStore ? base.store : Rounding::to(*narrowType_);
  std::optional<Rounding> operands =
      narrowType_ ? Rounding::to(*narrowType_) : base.variation.a.rounding;
  if (operands && (operands->name != narrow.name ||
                   base.variation.a.rounding != base.variation.b.rounding || base.flushesSums))
    operands.reset();

  std::vector<Method> all = scalings(base, epilogue.alpha.real(), narrow, operands);
  const auto rounded = [&](std::string_view what) {
    return fmt::format("{} rounded to {}", what, narrow.name);
  };
  if (narrowStore) {
    fork(all, [&](Method& method) {
      method.ofSum = narrow;
      return method.variation.alpha.value_or(epilogue.alpha) == 1.0
                 ? ""
                 : rounded("the sum") + " before it is scaled";
    });
  }
  if (epilogue.readsAddend()) {
    fork(all, [&](Method& method) {
      method.ofProduct = narrow;
      return narrowStore ? rounded("the product") + " before C is added" : "";
    });
    fork(all, [&](Method& method) {
      method.variation.beta = narrow.apply(epilogue.beta);
      return method.variation.beta == epilogue.beta ? "" : rounded("beta");
    });
    fork(all, [&](Method& method) {
      method.variation.addend = narrow;
      if (epilogue.beta != 1.0) return rounded("beta·C");
      return oracle_.operands.addend.dtype() == narrowType_ ? "" : rounded("C");
    });
  }
  std::ranges::stable_sort(all, {}, [](const Method& method) { return method.notes.size(); });
  std::ranges::move(all, std::back_inserter(methods));
}

std::vector<Method> Methods::legal() const {
  const Claims& claims = candidate_.claims;
  std::vector<Method> bases{plain_};
  if (claims.sums.flushes || (claims.foreign && narrowType_ == DType::BF16)) {
    Method& flushed =
        bases.emplace_back(flushingInputs(plain_, narrowType_.value_or(oracle_.dtype)));
    flushed.flushesSums = true;
    flushed.notes.emplace_back("subnormals taken as zero");
  }
  if (!claims.foreign) return bases;

  if (const std::string_view declared = declarations[static_cast<size_t>(claims.intended)].inputs;
      !declared.empty()) {
    std::vector<Method> stores{onTensorCores(plain_)};
    for (const DType type : narrowTypes) {
      if (const auto method = narrowedResult(stores[0], type);
          method && declared == traits(type).longName)
        stores.insert(stores.begin(), *method);
    }
    bases[0] = stores[0];
    for (const Rounding& rounding : inputRoundings()) {
      if (rounding.name != declared) continue;
      for (Method method : narrowedInputs(stores[0], rounding)) {
        method.notes[0] = "the declared " + std::string(declared) + " inputs";
        bases.push_back(std::move(method));
      }
    }
    if (declared == toTf32.name) bases.emplace_back(stores[0]).cuts = 3;
  }
  std::vector<Method> methods;
  for (const Method& base : bases) addEpilogues(base, methods);
  return methods;
}

std::vector<Method> Methods::lowerPrecisions() const {
  std::vector<Method> methods;
  const auto add = [&](Cause cause, Method method) {
    method.cause = cause;
    if (method.variation.a.rounding == method.variation.b.rounding)
      return addEpilogues(method, methods);
    methods.push_back(std::move(method));
  };
  Method base = plain_;
  base.notes = {};
  const auto withCuts = [&](int cuts) {
    Method method = base;
    method.sums = DType::F32;
    method.cuts = std::max(method.cuts, cuts);
    return method;
  };

  if (base.cuts == 0 && !isDoublePrecision(base.sums))
    add(Cause::NarrowAccumulator, noting(withCuts(3), std::string(cutSumsDiagnosis)));
  for (const DType type : {DType::F32, DType::F16, DType::BF16}) {
    auto method = narrowedResult(base, type);
    if (method && type == narrowType_ && !candidate_.claims.statedType)
      method->notes.back() +=
          fmt::format(". If that is meant, say so with --dtype {}", traits(type).name);
    if (method) add(Cause::NarrowAccumulator, *method);
  }
  if (base.store.precision.digits < traits(base.sums).precision.digits) {
    for (const auto& [mode, how] : storeModes) {
      Method method = noting(base, fmt::format("a store to {} that {}", base.store.name, how));
      method.store.mode = mode;
      add(Cause::StoreRounding, method);
    }
  }

  const DType own = narrowType_.value_or(oracle_.dtype);
  const std::string_view name = Rounding::to(own).name;
  Method flushed =
      noting(base, fmt::format("subnormal {} results stored as zero", base.store.name));
  flushed.store.flushes = true;
  flushed.flushesSums = true;
  add(Cause::StoreRounding, flushed);
  const Method inputs =
      noting(flushingInputs(base, own), fmt::format("subnormal {} inputs taken as zero", name));
  add(Cause::NarrowInputs, inputs);
  add(Cause::NarrowInputs, noting(flushingInputs(flushed, own), inputs.notes[0]));
  for (const auto kept : {&Variation::b, &Variation::a}) {
    Method one = inputs;
    (one.variation.*kept).rounding.reset();
    one.notes = {fmt::format("the subnormal {} values of {} taken as zero", name,
                             kept == &Variation::b ? 'A' : 'B')};
    add(Cause::NarrowInputs, one);
  }

  for (const Rounding& rounding : inputRoundings()) {
    // Whoever narrows the inputs sums in float32, and may store the result in the narrow type.
    const bool toSingle = rounding.name == traits(DType::F32).longName;
    for (Method method : narrowedInputs(toSingle ? base : withCuts(1), rounding)) {
      add(Cause::NarrowInputs, method);
      method.sums = DType::F32;
      for (const DType type : {DType::F32, DType::F16, DType::BF16}) {
        if (const auto narrowed = narrowedResult(method, type)) add(Cause::NarrowInputs, *narrowed);
      }
    }
    if (const auto single = narrowedResult(withCuts(0), DType::F32); single && toSingle)
      add(Cause::NarrowAccumulator, noting(*single, "sums kept in float32"));
  }
  return methods;
}

}  // namespace matlens
