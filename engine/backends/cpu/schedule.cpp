// Lists every way to compute a product, and takes the cheapest.

#include "engine/backends/cpu/schedule.h"

#include <algorithm>
#include <set>

#include "engine/core/assert.h"

namespace matlens::cpu {
namespace {

constexpr Index level1Bytes = 24 << 10;   // What stays in a 32 kB first-level cache.
constexpr Index streamingRows = 12;       // With more rows, arithmetic hides the wait for B.
constexpr Index mostGroupedTerms = 1024;  // That route sums in one go.

bool isContiguous(const Axes& axes, Stride stride) {
  return totalSize(axes) == 1 || plainStride(axes, stride) == 1;
}

/// The elements from the first that `counts` steps of each of these strides reach to the last.
Index span(const std::array<Index, 3>& counts, const std::array<Index, 3>& strides) {
  return 1 + (counts[0] - 1) * strides[0] + (counts[1] - 1) * strides[1] +
         (counts[2] - 1) * strides[2];
}

/// The ways to compute one arrangement of the product.
class Candidates {
 public:
  Candidates(const Request& request, const Product& product, bool swapped,
             std::vector<Schedule>& found)
      : request_(request),
        p_(product),
        swapped_(swapped),
        m_(totalSize(product.rows)),
        n_(totalSize(product.columns)),
        k_(totalSize(product.sums)),
        native_(traits(request.type).accumulator == request.type),
        found_(found) {}

  void list() {
    const InstructionSet& isa = request_.isa;
    const DType type = request_.type;
    const TileInput plain = isDoublePrecision(type) ? TileInput::F64 : TileInput::F32;
    addOuter({Route::Outer, plain});
    if (k_ == 0) return;
    addDot({Route::Dot, plain});
    if (isComplex(type)) return;

    if (isa.permutes()) addGrouped({Route::Grouped, plain, 2});
    if (isa.permutes() && plain == TileInput::F32) addGrouped({Route::Grouped, plain, 4});
    if (native_ && isa.wide()) {
      addShuffled({Route::Shuffled, plain, 1});
      addShuffled({Route::Shuffled, plain, 2});
    }
    if (native_) return;
    if (m_ <= streamingRows) {
      addOuter({.route = Route::Outer, .storedB = type});
      addDot({.route = Route::Dot, .storedB = type});
    }
    // A pair must not straddle two runs of the sums.
    const bool pairable =
        type == DType::BF16 && (p_.sums.size() == 1 || p_.sums.back().size % 2 == 0);
    if (isa.pairs && pairable) {
      addOuter({Route::Outer, TileInput::Bf16Pairs});
      addDot({Route::Dot, TileInput::Bf16Pairs});
    }
    if (isa.amx && m_ * n_ >= amxTileSize && (pairable || type == DType::F16)) {
      Schedule s = begin({Route::Amx, TileInput::Bf16Pairs});
      s.packA = s.packB = s.bufferOut = true;
      keep(std::move(s));
    }
  }

 private:
  bool isPlainA() const {
    return plainStride(p_.rows, &Offsets::a) && plainStride(p_.sums, &Offsets::a);
  }
  bool isPlainB() const {
    return plainStride(p_.columns, &Offsets::b) && plainStride(p_.sums, &Offsets::b);
  }
  bool hasRowsOfA() const { return isPlainA() && isContiguous(p_.sums, &Offsets::a); }
  bool hasRowsOfOut() const {
    return plainStride(p_.rows, &Offsets::out) && isContiguous(p_.columns, &Offsets::out);
  }
  /// Rows that lie far apart evict each other, which matters only if they are read again.
  bool isCompact(Stride stride) const {
    return p_.sums.back().stride.*stride * traits(request_.type).bytes <=
           level1Bytes / std::max<Index>(k_, 1);
  }

  Schedule begin(const TileKind& tile) const {
    return {.product = p_,
            .swapped = swapped_,
            .type = request_.type,
            .isa = request_.isa,
            .tile = tile,
            .bufferOut = !native_ || !hasRowsOfOut()};
  }

  void keep(Schedule s) {
    if (s.tile.widensB() && s.packB) return;
    s.depth = chooseDepth(s);
    const bool roundsInTile = s.isa.wide() && s.tile.route == Route::Outer && !s.tile.widensB() &&
                              (s.type == DType::F16 || s.pairs());
    if (roundsInTile && hasRowsOfOut() && k_ <= s.depth && !request_.scales) s.bufferOut = false;
    found_.push_back(std::move(s));
  }

  void addOuter(const TileKind& tile) {
    Schedule s = begin(tile);
    const bool rowsOfB = isPlainB() && isContiguous(p_.columns, &Offsets::b);
    s.streamsB = m_ <= streamingRows && rowsOfB && !isCompact(&Offsets::b) && n_ >= s.lanes();
    s.packA = s.pairs() ? !(hasRowsOfA() && k_ % 2 == 0)
                        : !(native_ && (hasRowsOfA() || (isPlainA() && isCompact(&Offsets::a))));
    s.packB = !((native_ || tile.widensB()) && rowsOfB &&
                (m_ <= streamingRows || isCompact(&Offsets::b)));
    keep(std::move(s));
  }

  void addDot(const TileKind& tile) {
    // With more rows and columns than this, transposing B for the outer route always pays.
    if (std::min(m_, n_) > streamingRows) return;
    Schedule s = begin(tile);
    const bool asStored = native_ || s.pairs();
    s.packA = !(asStored && hasRowsOfA());
    s.packB = !((asStored || tile.widensB()) && s.parts() == 1 && isPlainB() &&
                isContiguous(p_.sums, &Offsets::b));
    s.streamsB = m_ <= n_ && n_ * k_ > level1Bytes / s.storedBytes();
    keep(std::move(s));
  }

  void addGrouped(const TileKind& tile) {
    Schedule s = begin(tile);
    if (n_ * tile.group > s.lanes() || k_ < tile.group || k_ > mostGroupedTerms) return;
    s.packA = !(native_ && hasRowsOfA());
    s.packB = !(native_ && isPlainB() &&
                span({tile.group, n_, 1},
                     {p_.sums.back().stride.b, p_.columns.back().stride.b, 0}) <= s.lanes());
    keep(std::move(s));
  }

  void addShuffled(const TileKind& tile) {
    if (k_ > mostShuffledTerms || p_.rows.size() + p_.columns.size() + p_.sums.size() > 3) return;
    Schedule s = begin(tile);
    const Axis item = p_.batch.empty() ? Axis() : p_.batch.back();
    const auto [row, column, term] =
        std::array{p_.rows[0].stride, p_.columns[0].stride, p_.sums[0].stride};
    const auto fits = [&](Index items) {
      const Index out = span({items, m_, n_}, {item.stride.out, row.out, column.out});
      return items <= item.size && out == items * m_ * n_ &&
             std::max({out, span({items, m_, k_}, {item.stride.a, row.a, term.a}),
                       span({items, n_, k_}, {item.stride.b, column.b, term.b})}) <=
                 tile.group * s.lanes();
    };
    if (!fits(1)) return;
    while (fits(s.shuffledItems + 1)) ++s.shuffledItems;
    s.bufferOut = false;
    keep(std::move(s));
  }

  const Request& request_;
  const Product& p_;
  bool swapped_;
  Index m_, n_, k_;
  bool native_;
  std::vector<Schedule>& found_;
};

/// Adds to `products` the ways to return some of their folded rows or columns to the batch: keeping
/// only the innermost axis, or only the longest. Folding saves work but may cost a copy.
void addUnfolded(std::vector<Product>& products, Axes Product::* side) {
  const Axes axes = products[0].*side;
  if (axes.size() == 1) return;
  const size_t longest = std::ranges::max_element(axes, {}, &Axis::size) - axes.begin();
  const size_t count = products.size();
  for (const size_t kept : std::set{longest, axes.size() - 1}) {
    for (size_t i = 0; i < count; ++i) {
      Product product = products[i];
      product.*side = {axes[kept]};
      for (size_t other = 0; other < axes.size(); ++other) {
        if (other != kept) product.batch.push_back(axes[other]);
      }
      std::ranges::sort(product.batch, std::greater(),
                        [](const Axis& axis) { return axis.stride.out; });
      products.push_back(std::move(product));
    }
  }
}

}  // namespace

std::optional<Index> plainStride(const Axes& axes, Stride stride) {
  for (size_t i = 1; i < axes.size(); ++i) {
    if (axes[i - 1].stride.*stride != axes[i].stride.*stride * axes[i].size) return std::nullopt;
  }
  return axes.back().stride.*stride;
}

std::optional<Schedule> makeSchedule(const Request& request, size_t rank) {
  MATLENS_ASSERT(!request.product.isEmpty() && request.threads >= 1);
  std::vector<Product> products{fold(request.product)};
  addUnfolded(products, &Product::rows);
  addUnfolded(products, &Product::columns);
  std::vector<Schedule> found;
  for (const Product& product : products) {
    Candidates(request, product, false, found).list();
    Candidates(request, swapOperands(product), true, found).list();
  }
  if (rank >= found.size()) return std::nullopt;
  std::vector<std::pair<double, size_t>> ranking;
  for (const Schedule& schedule : found)
    ranking.emplace_back(estimateCycles(schedule), ranking.size());
  std::ranges::sort(ranking);
  Schedule& chosen = found[ranking[rank].second];
  chooseBlocks(chosen, request.threads);
  return std::move(chosen);
}

}  // namespace matlens::cpu
