#pragma once

#include <span>
#include <string_view>

#include "engine/core/dtype.h"

// Reads the single values of options and form fields.
namespace matlens {

Result<Index> parseInteger(std::string_view text, Index lowest, Index highest);

/// `0.125`, `0,125`, `1/8`, `1/sqrt(64)`, `1e-3`, `2j` or `1-2i`.
Result<Value> parseValue(std::string_view text);

/// The position of `text` among `names`, in any letter case.
Result<size_t> findChoice(std::string_view text, std::span<const std::string_view> names);

template <class Enum>
Result<Enum> parseChoice(std::string_view text, std::span<const std::string_view> names) {
  return findChoice(text, names).map([](size_t position) { return static_cast<Enum>(position); });
}

}  // namespace matlens
