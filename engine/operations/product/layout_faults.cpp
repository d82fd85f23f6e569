#include "engine/operations/product/layout_faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace matlens {
namespace {

/// One of A, B and Out.
struct Buffer {
  std::string_view name;
  Shape shape;
  Remap Fault::* remap;

  Index rows() const { return shape.size() > 1 ? shape[shape.size() - 2] : 1; }
  Index columns() const { return shape.empty() ? 1 : shape.back(); }
  Index items() const { return elementCount(shape) / rows() / columns(); }
  bool isOut() const { return remap == &Fault::out; }
  std::string_view verb() const { return isOut() ? "written" : "read"; }
};
using Buffers = std::array<Buffer, 3>;

/// One thing that can go wrong with one buffer.
struct Slip {
  Cause cause = Cause::Strides;
  std::string clause;
  Remap remap;
  bool common = false;
};
using Slips = std::array<std::vector<Slip>, 3>;

/// Adds each way to choose at most one slip per buffer, those with the fewest first.
void addCombinations(const Buffers& buffers, Slips slips, std::vector<Fault>& faults) {
  for (auto& list : slips) list.insert(list.begin(), Slip());
  const Shape counts{std::ssize(slips[0]), std::ssize(slips[1]), std::ssize(slips[2])};
  for (Index wanted = 1; wanted <= 3; ++wanted) {
    for (Index number = 0; number < elementCount(counts); ++number) {
      const Shape choice = unravel(number, counts);
      if (3 - std::ranges::count(choice, 0) != wanted) continue;
      Fault fault;
      std::vector<std::string> clauses;
      for (size_t i = 0; i < buffers.size(); ++i) {
        if (choice[i] == 0) continue;
        const Slip& slip = slips[i][choice[i]];
        fault.*buffers[i].remap = slip.remap;
        if (clauses.empty() || fault.cause != Cause::Strides) fault.cause = slip.cause;
        fault.common = wanted == 1 && slip.common;
        clauses.push_back(slip.clause);
      }
      fault.title = fmt::format("{}", fmt::join(clauses, ", and "));
      fault.message = fmt::format("The output is what you get when {}.", fault.title);
      faults.push_back(std::move(fault));
    }
  }
}

std::vector<Slip> matrixSlips(const Buffer& buffer, bool flagged) {
  if (buffer.rows() < 2 || buffer.columns() < 2) return {};
  const auto swapped = [&](bool inverse) {
    return permuted({buffer.items(), buffer.rows(), buffer.columns()}, {0, 2, 1}, inverse);
  };
  const std::string_view name = buffer.name;
  if (buffer.rows() == buffer.columns()) {
    return {{Cause::Transpose, fmt::format("{} is {}transposed", name, flagged ? "not " : ""),
             swapped(false), true}};
  }
  return {{Cause::Strides,
           flagged ? fmt::format("{} is reshaped instead of transposed", name)
                   : fmt::format("{} is {} as column-major", name, buffer.verb()),
           swapped(buffer.isOut()), true},
          {Cause::Strides,
           fmt::format("{} is column-major but is {} as row-major", name, buffer.verb()),
           swapped(!buffer.isOut())}};
}

/// For a buffer whose last axis holds `heads` heads.
std::vector<Slip> headSlips(const Buffer& buffer, Index heads) {
  const Index width = buffer.columns() / heads;
  const Shape shape{buffer.items(), buffer.rows(), heads, width};
  const std::string_view done = buffer.isOut() ? "joined" : "split";
  std::vector<Slip> slips;
  if (heads > 1 && buffer.rows() > 1) {
    slips.push_back({Cause::HeadSplit,
                     fmt::format("{}'s heads are {} by a plain reshape", buffer.name, done),
                     permuted(shape, {0, 2, 1, 3}, buffer.isOut()), true});
  }
  if (heads > 1 && width > 1) {
    slips.push_back(
        {Cause::HeadSplit,
         fmt::format("{}'s heads are {} column by column, as [d, H]", buffer.name, done),
         permuted(shape, {0, 1, 3, 2}, buffer.isOut())});
  }
  return slips;
}

/// All axes in reverse, as in a Fortran-order array.
std::vector<Slip> reversedSlips(const Buffer& buffer) {
  std::vector<size_t> order(buffer.shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (std::ranges::count_if(buffer.shape, [](Index size) { return size > 1; }) < 2) return {};
  return {{Cause::Strides,
           fmt::format("{} is in Fortran order but is {} in C order", buffer.name, buffer.verb()),
           permuted(buffer.shape, order, !buffer.isOut())},
          {Cause::Strides, fmt::format("{} is {} in Fortran order", buffer.name, buffer.verb()),
           permuted(buffer.shape, order, buffer.isOut())}};
}

/// Slips that are tried alone: two batch axes or a batch axis and the rows change places, or a
/// stride is that of another axis or operand.
std::vector<Slip> strideSlips(const Buffer& buffer, const Buffers& all) {
  std::vector<Slip> slips;
  const Shape& shape = buffer.shape;
  for (size_t axis = shape.size() > 5 ? shape.size() - 5 : 0; axis + 2 < shape.size(); ++axis) {
    if (shape[axis] < 2 || shape[axis + 1] < 2) continue;
    std::vector<size_t> order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[axis], order[axis + 1]);
    for (const bool inverse : {false, true}) {
      slips.push_back({Cause::Strides,
                       fmt::format("{} is {} with axes {} and {} in each other's place",
                                   buffer.name, buffer.verb(), axis, axis + 1),
                       permuted(shape, order, inverse)});
    }
  }
  if (buffer.isOut()) return slips;
  const Index columns = buffer.columns();
  const Index matrix = buffer.rows() * columns;
  for (const Buffer& other : all) {
    if (const Index stride = other.rows() * other.columns();
        stride != matrix && buffer.items() > 1) {
      slips.push_back(
          {Cause::Strides,
           fmt::format("{}'s items are read {} apart, not {}", buffer.name, stride, matrix),
           [=](Index at) { return at / matrix * stride + at % matrix; }});
    }
    for (const Index stride : {other.rows(), other.columns()}) {
      if (stride == columns || buffer.rows() < 2) continue;
      slips.push_back(
          {Cause::Strides,
           fmt::format("{}'s rows are read {} apart, not {}", buffer.name, stride, columns),
           [=](Index at) {
             return at - at % matrix + at % matrix / columns * stride + at % columns;
           }});
    }
  }
  return slips;
}

}  // namespace

Remap permuted(const Shape& shape, const std::vector<size_t>& order, bool inverse) {
  Shape moved;
  for (const size_t axis : order) moved.push_back(shape[axis]);
  const Shape source = rowMajorStrides(inverse ? shape : moved);
  Shape strides(shape.size());
  for (size_t i = 0; i < order.size(); ++i) {
    strides[inverse ? i : order[i]] = source[inverse ? order[i] : i];
  }
  return [sizes = inverse ? moved : shape, strides](Index at) {
    Index index = 0;
    for (size_t axis = sizes.size(); axis-- > 0; at /= sizes[axis])
      index += at % sizes[axis] * strides[axis];
    return index;
  };
}

std::vector<Fault> layoutFaults(const Matmul& matmul, const ProductIndices& indices) {
  const Buffers buffers{{{"A", matmul.a.shape, &Fault::a},
                         {"B", matmul.b.shape, &Fault::b},
                         {"Out", indices.shape, &Fault::out}}};
  const auto& [a, b, out] = buffers;
  std::vector<Fault> faults;
  // Heads that lie along a buffer's rows are split rightly by a plain reshape.
  addCombinations(buffers,
                  {headSlips(a, indices.a.transposed ? 1 : indices.heads),
                   headSlips(b, indices.cutsRows == indices.b.transposed ? indices.kvHeads : 1),
                   headSlips(out, indices.heads)},
                  faults);
  addCombinations(buffers,
                  {matrixSlips(a, matmul.a.transpose), matrixSlips(b, matmul.b.transpose),
                   matrixSlips(out, false)},
                  faults);
  if (!indices.batch.empty())
    addCombinations(buffers, {reversedSlips(a), reversedSlips(b), reversedSlips(out)}, faults);
  for (size_t i = 0; i < buffers.size(); ++i) {
    Slips alone;
    alone[i] = strideSlips(buffers[i], buffers);
    addCombinations(buffers, alone, faults);
  }
  return faults;
}

}  // namespace matlens
