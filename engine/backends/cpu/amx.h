#pragma once

#include "engine/backends/cpu/kernels.h"

#if defined(MATLENS_AMX_STAND_IN)
#include MATLENS_AMX_STAND_IN
#endif

namespace matlens::cpu {

/// The operand of ldtilecfg: eight tiles of 16 rows of 64 bytes.
struct alignas(64) TileConfiguration {
  std::uint8_t palette = 1;
  std::array<std::uint8_t, 15> reserved{};
  std::array<std::uint16_t, 16> rowBytes{64, 64, 64, 64, 64, 64, 64, 64};
  std::array<std::uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
};
static_assert(sizeof(TileConfiguration) == 64);

/// 32×32 sums in tiles 0 to 3, from A in tiles 4 and 5 and pairs of B in tiles 6 and 7. All three
/// lie in scratch memory, padded to whole tiles. With two parts, A is read again for the second
/// half of B's rows.
inline void amxTile(const KernelStep& step) {
  // A constant, because GCC 12 tells the optimiser that only its first 8 bytes are read.
  static constexpr TileConfiguration configuration;
  constexpr Index half = amxTileSize / 2;
  const Loop rows = step.rows;
  const Loop terms = step.terms;
  _tile_loadconfig(&configuration);
  walk(step, [&](const std::byte* a, const std::byte* b, std::byte* c) {
    std::byte* lower = c + half * rows.c;
    if (step.accumulate) {
      _tile_loadd(0, c, rows.c);
      _tile_loadd(1, c + 64, rows.c);
      _tile_loadd(2, lower, rows.c);
      _tile_loadd(3, lower + 64, rows.c);
    } else {
      _tile_zero(0);
      _tile_zero(1);
      _tile_zero(2);
      _tile_zero(3);
    }
    for (int part = step.twoParts ? 2 : 1; part > 0; --part) {
      const std::byte* left = a;
      for (Index k = 0; k < terms.count; k += half, left += 64, b += half * terms.b) {
        // B streams from the second-level cache, and must not push A out of the first.
        _tile_loadd(4, left, rows.a);
        _tile_stream_loadd(6, b, terms.b);
        _tile_dpbf16ps(0, 4, 6);
        _tile_stream_loadd(7, b + 64, terms.b);
        _tile_dpbf16ps(1, 4, 7);
        _tile_loadd(5, left + half * rows.a, rows.a);
        _tile_dpbf16ps(2, 5, 6);
        _tile_dpbf16ps(3, 5, 7);
      }
    }
    _tile_stored(0, c, rows.c);
    _tile_stored(1, c + 64, rows.c);
    _tile_stored(2, lower, rows.c);
    _tile_stored(3, lower + 64, rows.c);
  });
  _tile_release();
}

}  // namespace matlens::cpu
