#pragma once

#include <span>
#include <string_view>

namespace matlens {

/// What a message needs beyond having its sizes put in place.
enum class Remark {
  None,
  Folded,       ///< PyTorch has folded A's batch into its rows.
  Bmm,          ///< `{a}` and `{b}` are each a batch count and a summed size.
  BatchAxis,    ///< `{a}` and `{b}` are the sizes of batch axis `{i}`.
  SummedAxes,   ///< `{a}` is axis `{i}` of A, and `{b}` is axis `{j}` of B.
  Bias,         ///< `{c}` does not stretch to Out, which is `{o}`.
  Dense,        ///< Keras' layer was built for `{b}` features.
  Flags,        ///< `{t}` and `{u}` are the transpose flags.
  HiddenFlags,  ///< The call may have transposed an operand.
  GemmWeight,   ///< Out has `{n}` columns, which shows whether `{b}` is transposed.
  Einsum,       ///< `{a}` and `{b}` are whole shapes, and it may be an einsum.
  EinsumLabel,  ///< `{a}` and `{b}` are the sizes of the label `{*}`.
  EinsumAxis,   ///< `{b}` is B's shape, and A has the size `{a}` for its axis `{j}`.
};

struct KnownMessage {
  std::string_view library;
  std::string_view dialect;
  std::string_view pattern;  ///< For MessageText::find.
  std::string_view a, b;     ///< With the pattern's captures. Empty if `remark` works them out.
  Remark remark = Remark::None;
};

/// A message that is about a product but has no shapes in it.
struct ShapelessMessage {
  std::string_view library;
  std::string_view pattern;
  std::string_view meaning;
};

std::span<const KnownMessage> knownMessages();
std::span<const ShapelessMessage> shapelessMessages();

}  // namespace matlens
