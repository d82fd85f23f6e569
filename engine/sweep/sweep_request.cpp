#include "engine/sweep/sweep_request.h"

#include <algorithm>

#include "engine/core/number_text.h"
#include "engine/core/text.h"
#include "engine/plan/parse_problem.h"

namespace matlens {
namespace {

constexpr Index mostCases = 100'000;    // The report holds every outcome.
constexpr Index largestMultiple = 512;  // Its cube is within the work of an ordinary case.

std::vector<std::string> wordsOf(std::string_view text, std::string_view separators = ",; \t") {
  std::vector<std::string> words;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) words.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

Result<void> putFeatures(std::string_view list, bool value, Features& features) {
  for (const std::string& word : wordsOf(list)) {
    MATLENS_TRY(const Feature feature, parseChoice<Feature>(word, featureNames));
    features.put(feature, value);
  }
  return {};
}

Result<std::vector<DType>> parseTypes(std::string_view list, bool foreign) {
  const std::vector<std::string> words = wordsOf(lowerCase(list));
  if (words.empty() && foreign) return std::vector{DType::F32};
  if (words.empty() || words[0] == "all") return std::vector(allDTypes.begin(), allDTypes.end());
  std::vector<DType> types;
  for (const std::string& word : words) {
    MATLENS_TRY(const DType type, parseDType(word));
    if (std::ranges::count(types, type) == 0) types.push_back(type);
  }
  return types;
}

/// One for all sizes, or those of M, N and K.
Result<std::array<Index, 3>> parseMultiples(std::string_view list) {
  std::vector<Index> values;
  for (const std::string& word : wordsOf(replaceAll(lowerCase(list), "×", "x"), ",; \tx")) {
    MATLENS_TRY(values.emplace_back(), parseInteger(word, 1, largestMultiple));
  }
  if (values.size() < 2) values.assign(3, values.empty() ? Index{1} : Index{values[0]});
  if (values.size() == 3) return std::array{values[0], values[2], values[1]};
  return fail(ErrorCode::BadArgument, "Give one number, or three for M, N and K, as in 16,8,32.");
}

/// Schedulers count from 0 or from 1. Taking n/n for 0/n serves both.
Result<void> readShard(std::string_view text, SweepRequest& request) {
  const std::vector<std::string> words = wordsOf(text, "/ ");
  if (words.empty()) return {};
  if (words.size() != 2)
    return fail(ErrorCode::BadArgument, "'{}' is not a part such as 2/8.", text);
  MATLENS_TRY(request.shards, parseInteger(words[1], 1, mostCases));
  MATLENS_TRY(const Index part, parseInteger(words[0], 0, request.shards));
  request.shard = part % request.shards;
  return {};
}

/// Reads the fields of a problem that apply to a whole sweep, and refuses the others.
Result<void> readProblem(const ProblemText& text, SweepRequest& request) {
  ProblemText used{.a = text.a, .b = text.b};
  used.dtype = text.dtype;
  used.dialect = text.dialect;
  used.arithmetic = text.arithmetic;
  used.seed = text.seed;
  if (text != used || (request.kernel && !request.kernel->text.layout.empty())) {
    return fail(ErrorCode::BadArgument,
                "Options such as --heads, --alpha, --fill and --layout describe one problem, and "
                "need A and B. To vary them, use --with, as in --with heads,scaling.");
  }
  used.a = used.b = "1,1,1";
  used.dtype = "";
  MATLENS_TRY(const Problem problem, parseProblem(used));
  request.seed = problem.seed;
  MATLENS_TRY(request.scope.types, inField("dtype", parseTypes(text.dtype, request.scope.foreign)));
  return {};
}

Result<void> readGiven(const ProblemText& text, bool gradients, SweepRequest& request) {
  MATLENS_TRY(Case sample, caseOf(text));
  sample.layout = request.kernel ? request.kernel->layout : KernelLayout::RowMajor;
  sample.gradients = gradients;
  request.scope.features |= sample.features();
  request.scope.types = {sample.dtype};
  request.given = sample;
  return {};
}

}  // namespace

Features defaultFeatures(bool foreign) {
  using enum Feature;
  Features features{Batches, Broadcasts, Vectors, Empty, Transposes, Special, Large};
  features |= foreign ? Features{Layouts} : Features{Heads, Scaling, Gradients};
  return features;
}

Result<SweepRequest> parseSweep(const SweepText& text, const RunOptions& options) {
  SweepRequest request{.options = options};
  if (text.kernel != KernelText()) {
    MATLENS_TRY(request.kernel, parseKernel(text.kernel));
  }
  Scope& scope = request.scope;
  scope.foreign = request.kernel.has_value();
  scope.dialect = text.problem.dialect;
  scope.arithmetic = text.problem.arithmetic;
  Features added;
  MATLENS_CHECK(inField("with", putFeatures(text.with, true, added)));
  scope.features = defaultFeatures(scope.foreign);
  scope.features |= added;
  MATLENS_CHECK(inField("without", putFeatures(text.without, false, scope.features)));
  if (!scope.foreign) scope.features.put(Feature::Layouts, false);
  MATLENS_TRY(scope.multiples, inField("multiple", parseMultiples(text.multiple)));
  if (!trimmed(text.cases).empty()) {
    MATLENS_TRY(request.cases, inField("cases", parseInteger(text.cases, 1, mostCases)));
  }
  MATLENS_CHECK(inField("shard", readShard(text.shard, request)));
  MATLENS_CHECK(text.problem.a.empty()
                    ? readProblem(text.problem, request)
                    : readGiven(text.problem, added.has(Feature::Gradients), request));
  return request;
}

}  // namespace matlens
