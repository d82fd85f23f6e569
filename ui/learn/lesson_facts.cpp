#include "ui/learn/lesson_facts.h"

#include <QRegularExpression>
#include <map>

#include "engine/core/number_text.h"
#include "engine/core/text.h"
#include "engine/plan/trace.h"
#include "ui/base/strings.h"

namespace matlens::learn {
namespace {

struct Facts {
  std::map<QString, std::string> texts;
  std::map<QString, Index> counts;
};

/// One stride for each batch axis of Out, and those of the rows and columns.
std::string stridesInProduct(const Plan& plan, Matrix matrix) {
  Shape strides;
  for (const Axis& axis : std::span(plan.product.batch).first(plan.batch.size()))
    strides.push_back(matrix == Matrix::A ? axis.stride.a : axis.stride.b);
  strides.insert(strides.end(),
                 {layoutOf(plan, matrix).rowStride, layoutOf(plan, matrix).columnStride});
  return formatShape(strides);
}

void addTypeFacts(DType dtype, Facts& facts) {
  const DTypeTraits& type = traits(dtype);
  const DTypeTraits& sums = traits(type.accumulator);
  facts.texts.insert({{"type", std::string(type.longName)},
                      {"sum_type", std::string(sums.longName)},
                      {"largest", formatNumber(type.precision.largest(), 5)}});
  facts.counts.insert({{"bits", type.precision.digits},
                       {"sum_bits", sums.precision.digits},
                       {"exact", Index{1} << type.precision.digits},
                       {"sum_exact", Index{1} << sums.precision.digits}});
}

void addPlanFacts(const Plan& plan, Facts& facts) {
  facts.texts.insert({{"out", formatShape(plan.shape)},
                      {"batch", formatShape(plan.batch)},
                      {"flop", formatFlop(plan.flop)},
                      {"bytes", formatBytes(plan.bytes)},
                      {"flop_per_byte", formatNumber(plan.bytes > 0 ? plan.flop / plan.bytes : 0)},
                      {"strides_a", stridesInProduct(plan, Matrix::A)},
                      {"strides_b", stridesInProduct(plan, Matrix::B)}});
  facts.counts.insert({{"items", plan.items()},
                       {"heads", plan.heads},
                       {"kv_heads", plan.kvHeads},
                       {"group", plan.heads / plan.kvHeads},
                       {"rows", plan.out.rows},
                       {"depth", plan.depth},
                       {"columns", plan.out.columns},
                       {"head_columns", plan.headColumns},
                       {"elements_out", elementCount(plan.shape)}});
}

Facts factsOf(const Snapshot& snapshot) {
  const Problem& problem = snapshot.problem;
  Facts facts;
  for (const auto& [name, operand] : {std::pair(QString("a"), &problem.a), {"b", &problem.b}}) {
    const Index elements = elementCount(operand->shape);
    facts.texts[name] = formatShape(operand->shape);
    facts.texts["stored_strides_" + name] = formatShape(rowMajorStrides(operand->shape));
    facts.texts["bytes_" + name] =
        formatBytes(static_cast<double>(elements * traits(problem.dtype).bytes));
    facts.counts["elements_" + name] = elements;
  }
  facts.texts["alpha"] = formatValue(problem.alpha);
  addTypeFacts(problem.dtype, facts);
  if (snapshot.plan() != nullptr) {
    addPlanFacts(*snapshot.plan(), facts);
  } else {
    facts.texts["error"] = snapshot.inference.plan.error().message;
    if (!snapshot.fixes.empty()) facts.texts["fix"] = snapshot.fixes[0].label;
  }
  return facts;
}

Result<std::string> shapeUnder(const QString& dialect, Problem problem) {
  MATLENS_TRY(problem.dialect, parseChoice<Dialect>(dialect.toStdString(), dialectNames));
  const Result<Plan> plan = infer(problem).plan;
  return plan ? formatShape(plan->shape) : tr("an error").toStdString();
}

Result<std::string> lookUp(const QString& name, const Facts& facts, const Problem& problem) {
  if (facts.texts.contains(name)) return facts.texts.at(name);
  if (name.startsWith("out:")) return shapeUnder(name.sliced(4), problem);
  Shape factors;
  for (const QString& factor : name.split('*')) {
    if (!facts.counts.contains(factor))
      return refuse(tr("Its problem has no fact {%1}.").arg(factor), ErrorCode::BadFile);
    factors.push_back(facts.counts.at(factor));
  }
  MATLENS_CHECK(checkLimits(factors));
  return formatCount(elementCount(factors));
}

}  // namespace

Result<QString> withFacts(const QString& text, const Snapshot& snapshot) {
  static const QRegularExpression braces(R"(\{([a-z][a-z0-9_:*-]*)\})");
  const Facts facts = factsOf(snapshot);
  QString filled;
  qsizetype done = 0;
  for (const QRegularExpressionMatch& match : braces.globalMatch(text)) {
    MATLENS_TRY(const std::string fact, lookUp(match.captured(1), facts, snapshot.problem));
    filled += text.sliced(done, match.capturedStart() - done) + qt(fact);
    done = match.capturedEnd();
  }
  return filled + text.sliced(done);
}

}  // namespace matlens::learn
