#pragma once

#include <array>
#include <string_view>

namespace matlens {

/// How B is cut into heads.
enum class Split { Rows, Columns };
inline constexpr std::array<std::string_view, 2> splitNames{"rows", "columns"};

/// The arithmetic that a foreign kernel means to use, and is judged by.
enum class Intended { Full, Tf32, F16Inputs, Bf16Inputs, F16Sums, Bf16Sums };
inline constexpr std::array<std::string_view, 6> intendedNames{
    "full", "tf32", "f16-inputs", "bf16-inputs", "f16-sums", "bf16-sums"};

}  // namespace matlens
