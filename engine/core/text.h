#pragma once

#include <complex>
#include <string>
#include <string_view>

#include "engine/core/shape.h"

// Numbers and words as people read them. Nothing here depends on the locale.
namespace matlens {

std::string_view trimmed(std::string_view text);
std::string lowerCase(std::string_view text);
std::string replaceAll(std::string text, std::string_view from, std::string_view to);

/// "a, b and c"
std::string listOf(std::vector<std::string> items);

std::string formatCount(Index count);                     ///< "1,152"
std::string countOf(Index count, std::string_view noun);  ///< "1 head", "4 heads"
std::string formatBytes(double bytes);                    ///< "3.25 GB"
std::string formatSeconds(double seconds);                ///< "41.2 µs"
std::string formatFlop(double flop);                      ///< "1,152 FLOP", "2.15 GFLOP"
std::string formatShare(double share);                    ///< "12%", "35×"
std::string formatNumber(double value, int digits = 3);   ///< "0.125", "3.1e-7"
std::string formatValue(std::complex<double> value, int digits = 3);  ///< "1.5", "1-2j"

}  // namespace matlens
