#include "engine/operations/reference.h"

#include <algorithm>
#include <cmath>

namespace matlens {
namespace {

/// Makes room under each row of complex B for i·B, which the imaginary part of A meets.
void addTurnedRows(std::vector<double>& b, Index count, Index width) {
  for (Index k = count - 1; k >= 0; --k) {
    double* row = &b[2 * k * width];
    if (k > 0) std::copy_n(&b[k * width], width, row);
    for (Index j = 0; j < width; j += 2) {
      row[width + j] = -row[j + 1];
      row[width + j + 1] = row[j];
    }
  }
}

template <class Change>
std::vector<double> changed(std::vector<double> values, Change change) {
  for (double& value : values) value = change(value);
  return values;
}

}  // namespace

double Variation::Input::apply(double value) const {
  if (!rounding) return value;
  value = rounding->apply(value);
  if (scale == 1) return value;
  return rounding->apply(scalesInSingle ? static_cast<float>(value * scale) : value * scale);
}

Reference::Reference(std::shared_ptr<const Oracle> oracle, const Variation& variation)
    : oracle_(std::move(oracle)), variation_(variation), epilogue_(oracle_->epilogue) {
  epilogue_.alpha = variation.alpha.value_or(epilogue_.alpha);
  epilogue_.beta = variation.beta.value_or(epilogue_.beta);
}

Result<void> Reference::forEachTask(int threads, Progress& progress,
                                    const std::function<void(std::span<const Tile>)>& work) const {
  const OutputGrid& grid = oracle_->grid;
  const Index across = ceilDiv(grid.columns, tileSize);
  const Index down = ceilDiv(grid.rows, tileSize);
  const Index elements =
      std::clamp<Index>(grid.rows, 1, tileSize) * std::clamp<Index>(grid.columns, 1, tileSize);
  // About a millisecond of work; judging an element costs as much as 64 terms.
  const Index perTask = 1 + (Index{1} << 21) / elements / (oracle_->depth + 64);
  const auto run = [&](Index begin, Index end) {
    std::vector<Tile> tiles;
    for (Index number = begin; number < end; ++number) {
      const Index column = number % across * tileSize;
      const Index row = number / across % down * tileSize;
      const Index matrix = number / across / down;
      tiles.push_back({{matrix / grid.heads, matrix % grid.heads, row, column},
                       std::min(tileSize, grid.rows - row),
                       std::min(tileSize, grid.columns - column)});
    }
    work(tiles);
  };
  return forEachRange(elementCount(grid.batch) * grid.heads * down * across, perTask, threads,
                      progress, run);
}

void Reference::readFactors(const Tile& tile, TermRange terms, const Progress& progress,
                            const std::function<void(const Factors&, Index)>& visit) const {
  const Index parts = oracle_->parts();
  const Index width = tile.columns * parts;
  // Both matrices stay in the first cache.
  const Index chunk = (tile.rows * tile.columns == 1 ? 1024 : tileSize) / parts / parts;
  thread_local Factors scratch;
  Factors& factors = scratch;
  for (Index done = 0; done < terms.count && !progress.cancelled(); done += chunk) {
    const TermRange some{terms.first + done * terms.step, std::min(chunk, terms.count - done),
                         terms.step};
    factors.a.resize(tile.rows * some.count * parts);
    factors.b.resize(some.count * parts * width);
    oracle_->readLeft(tile, some, factors.a.data());
    oracle_->readRight(tile, some, factors.b.data());
    if (variation_.a.rounding) {
      for (double& value : factors.a) value = variation_.a.apply(value);
    }
    if (variation_.b.rounding) {
      for (Index i = 0; i < some.count * width; ++i)
        factors.b[i] = variation_.b.apply(factors.b[i]);
    }
    if (parts == 2) addTurnedRows(factors.b, some.count, width);
    visit(factors, some.count * parts);
  }
}

Expected Reference::at(Index element, const Progress& progress) const {
  TileSums sums(*this);
  sums.compute({oracle_->grid.siteOf(element)}, progress);
  return sums.row(0)[0];
}

std::vector<double> Reference::termsOf(Index element, Index part, const Progress& progress) const {
  std::vector<double> terms(oracle_->termCount());
  auto next = terms.begin();
  readFactors({oracle_->grid.siteOf(element)}, {0, oracle_->depth}, progress,
              [&, parts = oracle_->parts()](const Factors& factors, Index count) {
                for (Index k = 0; k < count; ++k)
                  *next++ = factors.a[k] * factors.b[k * parts + part];
              });
  return terms;
}

Result<void> Reference::store(const Tensor& out, int threads, Progress& progress) const {
  return forEachTask(threads, progress, [&](std::span<const Tile> tiles) {
    TileSums sums(*this, false);
    for (const Tile& tile : tiles) {
      sums.compute(tile, progress);
      for (Index i = 0; i < tile.rows; ++i) {
        sums.row(i);
        sums.storeRow(out);
      }
    }
  });
}

TileSums::TileSums(const Reference& reference, bool withMagnitudes)
    : reference_(reference),
      sums_{.doubleDouble = isDoublePrecision(reference.oracle().dtype),
            .withMagnitudes = withMagnitudes},
      printed_(withMagnitudes && !(reference.oracle().operands.a.printed().isExact() &&
                                   reference.oracle().operands.b.printed().isExact())) {}

void TileSums::compute(const Tile& tile, const Progress& progress) {
  const Oracle& oracle = reference_.oracle();
  tile_ = tile;
  sums_.clear(tile.rows, tile.columns * oracle.parts());
  if (printed_) {
    printedWorst_.clear(sums_.rows, sums_.columns);
    printedSquares_.clear(sums_.rows, sums_.columns);
  }
  reference_.readFactors(tile, {0, oracle.depth}, progress,
                         [&](const Factors& factors, Index count) {
                           sums_.addProduct(factors.a.data(), factors.b.data(), count);
                           if (printed_) addPrinting(factors, count);
                         });
}

/// A term may be off by (|a| + error of a)·(error of b) + (error of a)·|b|.
void TileSums::addPrinting(const Factors& factors, Index count) {
  const Operands& operands = reference_.oracle().operands;
  const auto errorOfA = [&](double a) { return operands.a.printed().errorAt(a); };
  const auto errorOfB = [&](double b) { return operands.b.printed().errorAt(b); };
  const auto add = [&](const std::vector<double>& a, const std::vector<double>& b) {
    const auto square = [](double value) { return value * value; };
    printedWorst_.addProduct(a.data(), b.data(), count);
    printedSquares_.addProduct(changed(a, square).data(), changed(b, square).data(), count);
  };
  if (!operands.b.printed().isExact()) {
    add(changed(factors.a, [&](double a) { return std::abs(a) + errorOfA(a); }),
        changed(factors.b, errorOfB));
  }
  if (!operands.a.printed().isExact())
    add(changed(factors.a, errorOfA), changed(factors.b, [](double b) { return std::abs(b); }));
}

[[gnu::noinline]] void TileSums::finish(Index element, Expected& expected) const {
  const Oracle& oracle = reference_.oracle();
  const Epilogue& epilogue = reference_.epilogue();
  // Long double keeps the result wider than the f64 that it judges.
  using Wide = std::complex<long double>;
  const auto times = [&](Value factor, Wide value) {
    return oracle.parts() == 2 ? Wide(factor) * value : Wide(factor.real() * value.real());
  };
  Wide value = times(epilogue.alpha, Wide(expected.value) + Wide(expected.remainder));
  double ofAddend = 0;
  if (epilogue.readsAddend()) {
    const Tensor& tensor = oracle.operands.addend;
    const Value c = tensor.at(broadcastIndex(element, oracle.grid.shape, *epilogue.addend));
    Wide addend = times(epilogue.beta, Wide(c));
    if (!tensor.printed().isExact()) ofAddend = sizeOf(epilogue.beta) * tensor.printed().errorAt(c);
    if (const auto& rounding = reference_.variation().addend) {
      // It passed through float32 first, so near a tie it may have gone either way.
      const Value inner = rounding->apply(Value(addend) * (1 - 0x1p-22));
      const Value outer = rounding->apply(Value(addend) * (1 + 0x1p-22));
      addend = inner == outer ? inner : (inner + outer) / 2.0;
      ofAddend += inner == outer || std::isnan(sizeOf(inner)) ? 0 : sizeOf(outer - inner) / 2;
    }
    expected.addend = Value(addend);
    value += addend;
  }
  expected.value = Value(value);
  expected.remainder = Value(value - Wide(expected.value));
  for (double* bound : {&expected.printed, &expected.printedWorst})
    *bound = *bound * sizeOf(epilogue.alpha) + ofAddend;
}

[[gnu::flatten]] std::span<const Expected> TileSums::row(Index i) {
  const Index parts = reference_.oracle().parts();
  const bool bare = reference_.epilogue().isIdentity();
  first_ =
      reference_.oracle().grid.elementAt({tile_.item, tile_.head, tile_.row + i, tile_.column});
  row_.resize(tile_.columns);
  const auto partAt = [&](Index at) {
    const double high = sums_.high[at], magnitude = sums_.magnitude[at];
    const double low = std::isfinite(sums_.low[at]) ? sums_.low[at] : 0;
    Expected part{.value = high + low,
                  .remainder = std::isfinite(high) ? low - ((high + low) - high) : 0,
                  .magnitude = magnitude,
                  .peak = sums_.peak[at],
                  .oneSided = std::copysign(magnitude / 2 + std::abs(high) / 2, high)};
    if (!printed_) return part;
    // Even errors within ±c exceed 4·√Σc² once in 10¹⁰.
    part.printed = std::min(printedWorst_.high[at], 4 * std::sqrt(printedSquares_.high[at]));
    part.printedWorst = printedWorst_.high[at];
    return part;
  };
  for (Index j = 0; j < tile_.columns; ++j) {
    Expected& expected = row_[j] = partAt(i * sums_.columns + j * parts);
    if (parts == 2) {
      const Expected other = partAt(i * sums_.columns + 2 * j + 1);
      expected.value.imag(other.value.real());
      expected.remainder.imag(other.remainder.real());
      expected.oneSided = std::max(std::abs(expected.oneSided), std::abs(other.oneSided));
      for (const auto size :
           {&Expected::magnitude, &Expected::peak, &Expected::printed, &Expected::printedWorst})
        expected.*size += other.*size;
    }
    if (!bare) finish(first_ + j, expected);
  }
  return row_;
}

void TileSums::storeRow(const Tensor& out) const {
  std::array<Value, Reference::tileSize> values;
  std::ranges::transform(row_, values.begin(), &Expected::value);
  out.write(first_, std::span(values).first(row_.size()));
}

}  // namespace matlens
