#include "engine/plan/alignment.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/plan/dialect.h"
#include "engine/plan/sizes.h"
#include "engine/plan/unknowns.h"

namespace matlens {
namespace {

using Kind = Condition::Kind;

AxisCell cellOf(const SymbolicSize& size, std::string name = {}) {
  return {.size = size.value, .name = std::move(name), .symbol = size};
}

bool isOne(const SymbolicSize& size) { return size.isKnown() && size.value == 1; }

std::vector<AxisCell> cellsOf(const Operand& operand) {
  std::vector<AxisCell> cells;
  for (const SymbolicSize& size : operand.sizes())
    cells.push_back(cellOf(size, operand.axisNames.empty() ? "" : operand.axisNames[cells.size()]));
  return cells;
}

/// The axes after `op`, padded to `rank`. A vector gains the axis that is not summed.
std::vector<AxisCell> cellsAfterOp(const Operand& operand, Role role, Index rank) {
  std::vector<AxisCell> cells = cellsOf(operand);
  if (operand.transpose && operand.rank() >= 2) std::swap(cells.back(), cells[cells.size() - 2]);
  if (role == Role::B && operand.rank() == 1) cells.push_back({.added = true});
  cells.insert(cells.begin(), rank - std::ssize(cells), {.added = true});
  return cells;
}

/// The size to which two batch axes broadcast.
AxisCell broadcastOf(const AxisCell& a, const AxisCell& b) {
  if (a.added || (isOne(a.symbol) && !isOne(b.symbol))) return cellOf(b.symbol, b.name);
  if (isOne(b.symbol) && !isOne(a.symbol)) return cellOf(a.symbol, a.name);
  if (alwaysEqual(a.symbol, b.symbol)) return cellOf(a.symbol, a.name.empty() ? b.name : a.name);
  if (a.symbol.isKnown()) return cellOf(a.symbol, a.name);
  if (b.symbol.isKnown()) return cellOf(b.symbol, b.name);
  return cellOf(
      SymbolicSize::unknown(fmt::format("max({}, {})", formatSize(a.symbol), formatSize(b.symbol)),
                            a.size == 1 ? b.size : a.size));
}

/// Applies the rules in order. Each stage fills in the table, or marks the axes that clash.
class Aligner {
 public:
  explicit Aligner(const Problem& problem)
      : problem_(problem),
        plain_(asNumpy(problem)),
        rules_(rulesOf(problem.dialect)),
        heads_(headsOf(problem)),
        slices_(kvHeadsOf(problem)) {
    const Index rank = std::max({plain_.a.rank(), plain_.b.rank(), Index{2}});
    const std::vector<AxisCell> a = cellsAfterOp(plain_.a, Role::A, rank);
    const std::vector<AxisCell> b = cellsAfterOp(plain_.b, Role::B, rank);
    for (Index axis = 0; axis < rank - 2; ++axis)
      axes_.push_back({.role = AxisRole::Batch, .a = a[axis], .b = b[axis]});
    axes_.push_back({.role = AxisRole::Rows, .a = a[rank - 2]});
    axes_.push_back({.role = AxisRole::Summed, .a = a[rank - 1], .b = b[rank - 2]});
    axes_.push_back({.role = AxisRole::Columns, .b = b[rank - 1]});
  }

  Alignment run() && {
    Result<void> fits = check();
    if (!std::ranges::all_of(conditions_, &Condition::holds)) {
      fits.error().message +=
          fmt::format(" No sizes were found for which {}.", describeConditions(conditions_));
    }
    dropImplied();
    return {std::move(axes_), std::move(conditions_), split_, std::move(fits)};
  }

 private:
  std::span<AlignedAxis> batch() { return std::span(axes_).first(axes_.size() - 3); }
  AlignedAxis& rows() { return axes_[axes_.size() - 3]; }
  AlignedAxis& summed() { return axes_[axes_.size() - 2]; }
  AlignedAxis& columns() { return axes_.back(); }

  template <class... Args>
  static Result<void> clash(std::string_view field,
                            std::initializer_list<std::optional<AxisCell>*> cells,
                            fmt::format_string<Args...> text, Args&&... args) {
    for (auto* cell : cells) (*cell)->clashes = true;
    return inField<void>(field, fail(ErrorCode::ShapeMismatch, text, std::forward<Args>(args)...));
  }

  /// Whether the sizes, or their stand-ins, are so related. Notes what unknowns must satisfy.
  bool require(const SymbolicSize& left, Kind kind, const SymbolicSize& right) {
    const bool stretches = kind == Kind::Broadcast || kind == Kind::Stretch;
    const bool holds = kind == Kind::Multiple
                           ? left.value % right.value == 0
                           : left.value == right.value || (stretches && left.value == 1) ||
                                 (kind == Kind::Broadcast && right.value == 1);
    const bool certain = kind == Kind::Multiple
                             ? isWhole(left / right)
                             : alwaysEqual(left, right) || (stretches && isOne(left)) ||
                                   (kind == Kind::Broadcast && isOne(right));
    const bool noted = std::ranges::any_of(conditions_, [&](const Condition& other) {
      return other.kind == kind && other.left == left && other.right == right;
    });
    if (!(left.isKnown() && right.isKnown()) && !certain && !noted)
      conditions_.push_back({kind, left, right, holds});
    return holds;
  }

  /// Where E = 768 holds, it need not be said that E is a multiple of 12.
  void dropImplied() {
    const std::vector<Condition> all = conditions_;
    std::erase_if(conditions_, [&](const Condition& condition) {
      return condition.kind == Kind::Multiple && condition.holds && condition.right.isKnown() &&
             std::ranges::any_of(all, [&](const Condition& other) {
               return other.kind == Kind::Equal && other.holds && other.left.isKnown() &&
                      alwaysEqual(other.right, condition.left);
             });
    });
  }

  Result<void> check() {
    MATLENS_CHECK(checkRanks());
    // Both run, so that every clashing axis is marked at once.
    const Result<void> paired = pairBatches();
    const Result<void> sums = hasHeads() ? splitHeads() : matchSums();
    MATLENS_CHECK(paired);
    MATLENS_CHECK(sums);
    MATLENS_CHECK(shapeOutput());
    MATLENS_CHECK(alignAddend());
    return inField("dtype", checkTypes(problem_));
  }

  bool hasHeads() const { return !isOne(heads_) || !isOne(slices_); }

  Result<void> checkRanks() const {
    for (const auto& [field, name, operand] :
         {std::tuple("a", "A", &problem_.a), std::tuple("b", "B", &problem_.b)}) {
      MATLENS_CHECK(inField(field, checkLimits(operand->shape)));
      if (operand->rank() == 0)
        return clash(field, {}, "{} is a scalar, but a product needs at least one axis.", name);
      if (operand->rank() == 1 && !isOne(heads_))
        return clash(field, {}, "{} is a vector, but heads need two axes or more.", name);
    }
    return checkOperands(problem_);
  }

  Result<void> matchCounts() {
    if (problem_.a.rank() <= 2 || problem_.b.rank() <= 2) return {};
    const SymbolicSize a = productOf(batchOf(problem_.a));
    const SymbolicSize b = productOf(batchOf(problem_.b));
    if (require(a, Kind::Equal, b)) return {};
    for (AlignedAxis& axis : batch()) {
      axis.a->clashes = !axis.a->added;
      axis.b->clashes = !axis.b->added;
    }
    return clash("b", {},
                 "A has {} and B has {}. In {} the counts must be equal, unless one operand has no "
                 "batch axis: size 1 does not stretch.",
                 countOf(a, "batch item"), formatCount(b), rules_.call);
  }

  Result<void> pairBatches() {
    if (rules_.batch == BatchRule::SameCount) MATLENS_CHECK(matchCounts());
    const bool identical = rules_.batch == BatchRule::Identical;
    Result<void> result;
    for (auto& [role, a, b, addend, out] : batch()) {
      if (!require(a->symbol, identical ? Kind::Equal : Kind::Broadcast, b->symbol)) {
        result = clash("b", {&a, &b}, "The batch axes do not line up: A has {} where B has {}. {}",
                       formatSize(a->symbol), formatSize(b->symbol),
                       identical ? fmt::format("In {} they must be equal: size 1 does not stretch.",
                                               rules_.call)
                                 : "Counted from the right, each pair must be equal, or one of "
                                   "them 1.");
        continue;
      }
      const AxisCell& known = b->symbol.isKnown() && !a->symbol.isKnown() ? *b : *a;
      out = identical ? cellOf(known.symbol, known.name) : broadcastOf(*a, *b);
      a->stretched = a->size != out->size;
      b->stretched = b->size != out->size;
    }
    return result;
  }

  Result<void> matchSums() {
    auto& [role, a, b, addend, out] = summed();
    if (require(a->symbol, Kind::Equal, b->symbol)) return {};
    return clash("b", {&a, &b},
                 "The summed axes differ: each row of A has {}, but each column of B has {}.",
                 countOf(a->symbol, "element"), formatCount(b->symbol));
  }

  /// By the sizes as written, so that the choice does not hang on stand-ins.
  Split inferSplit(const SymbolicSize& depth) {
    const SymbolicSize& height = summed().b->symbol;
    const SymbolicSize byRows = slices_ * depth;
    const bool byColumns =
        !alwaysEqual(height, byRows) &&
        (alwaysEqual(height, depth) || (!mayEqual(height, byRows) && mayEqual(height, depth)));
    return byColumns ? Split::Columns : Split::Rows;
  }

  Result<void> splitHeads() {
    if (heads_.value < 1 || slices_.value < 1 || !require(heads_, Kind::Multiple, slices_)) {
      return clash("kv-heads", {}, "{} cannot be shared evenly by {}.",
                   countOf(slices_, "key/value head"), countOf(heads_, "head"));
    }
    auto& [role, a, b, addend, out] = summed();
    if (!require(a->symbol, Kind::Multiple, heads_)) {
      return clash("heads", {&a}, "The {} of A cannot be cut into {} equal heads.",
                   countOf(a->symbol, "column"), formatSize(heads_));
    }
    const SymbolicSize depth = a->symbol / heads_;
    a->note = timesText(heads_, depth);
    split_ = problem_.split.value_or(inferSplit(depth));
    if (!require(b->symbol, Kind::Equal, split_ == Split::Rows ? slices_ * depth : depth)) {
      const std::string byRows = formatSize(slices_ * depth) + " to be cut by rows";
      const std::string byColumns = formatSize(depth) + " to be cut by columns";
      return clash("b", {&a, &b}, "Each head of A has {}. B has {}, but needs {}.",
                   countOf(depth, "column"), countOf(b->symbol, "row"),
                   !problem_.split         ? byRows + " or " + byColumns
                   : split_ == Split::Rows ? byRows
                                           : byColumns);
    }
    std::optional<AxisCell>& cut = split_ == Split::Rows ? b : columns().b;
    if (split_ == Split::Columns && !require(cut->symbol, Kind::Multiple, slices_)) {
      return clash("b", {&cut}, "The {} of B cannot be cut into {} equal slices.",
                   countOf(cut->symbol, "column"), formatSize(slices_));
    }
    cut->note = timesText(slices_, cut->symbol / slices_);
    return {};
  }

  Result<void> shapeOutput() {
    if (plain_.a.rank() > 1) rows().out = rows().a;
    if (plain_.b.rank() > 1) columns().out = columns().b;
    if (hasHeads()) {
      const SymbolicSize& all = columns().b->symbol;
      const SymbolicSize each = split_ == Split::Rows ? all : all / slices_;
      MATLENS_CHECK(checkLimits({heads_.value, each.value}));
      const SymbolicSize width = heads_ * each;
      columns().out = cellOf(width, alwaysEqual(width, all) ? columns().b->name : "");
      columns().out->note = timesText(heads_, each);
    }
    Shape shape = valuesOf(outputSizes());
    MATLENS_CHECK(checkLimits(shape));
    if (!hasHeads()) return {};
    // Heads without columns are not bounded by the size of Out.
    shape.back() = heads_.value;
    return checkLimits(shape);
  }

  SymbolicShape outputSizes() const {
    SymbolicShape sizes;
    for (const AlignedAxis& axis : axes_) {
      if (axis.out) sizes.push_back(axis.out->symbol);
    }
    return sizes;
  }

  Result<void> alignAddend() {
    if (!problem_.addend) return {};
    MATLENS_CHECK(inField("addend", checkLimits(problem_.addend->shape)));
    std::vector<AxisCell> own = cellsOf(*problem_.addend);
    bool fits = own.size() <= outputSizes().size();
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
      auto& [role, a, b, addend, out] = *axis;
      if (!out) continue;
      addend = own.empty() ? AxisCell{.added = true} : own.back();
      if (!own.empty()) own.pop_back();
      addend->stretched = addend->size == 1 && out->size != 1;
      addend->clashes = out->clashes = !require(addend->symbol, Kind::Stretch, out->symbol);
      fits &= !addend->clashes;
    }
    if (fits) return {};
    return clash("addend", {},
                 "C {} does not stretch to Out {}. It may not have more axes, and counted from the "
                 "right each must be equal or 1.",
                 formatSizes(problem_.addend->sizes()), formatSizes(outputSizes()));
  }

  const Problem& problem_;
  Problem plain_;
  const DialectRules& rules_;
  SymbolicSize heads_, slices_;
  std::vector<AlignedAxis> axes_;
  std::vector<Condition> conditions_;
  Split split_ = Split::Rows;
};

}  // namespace

Alignment align(const Problem& problem) { return Aligner(problem).run(); }

bool namesDiffer(const AxisCell& a, const AxisCell& b) {
  const auto isPlain = [](const AxisCell& cell) {
    return !cell.name.empty() && cell.name.find('*') == std::string::npos && cell.size > 1;
  };
  return isPlain(a) && isPlain(b) && a.size == b.size && lowerCase(a.name) != lowerCase(b.name);
}

bool stretchesBoth(const Inference& inference) {
  const auto stretches = [&](std::optional<AxisCell> AlignedAxis::* row) {
    return std::ranges::any_of(inference.axes, [&](const AlignedAxis& axis) {
      return axis.role == AxisRole::Batch && (axis.*row)->stretched && axis.out->size > 1;
    });
  };
  return stretches(&AlignedAxis::a) && stretches(&AlignedAxis::b);
}

}  // namespace matlens
