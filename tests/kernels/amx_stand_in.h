#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

// The AMX instructions that the kernel uses, in software. Misuse that would fault on the processor
// aborts here.
namespace matlens::test {

class TileUnit {
 public:
  void configure(const void* operand) {
    std::array<std::uint8_t, 64> bytes{};
    std::memcpy(bytes.data(), operand, bytes.size());
    // Palette 1, and nothing else but eight tiles of 16 rows of 64 bytes.
    std::array<std::uint8_t, 64> full{1};
    for (int tile = 0; tile < 8; ++tile) {
      full[16 + 2 * tile] = 64;
      full[48 + tile] = 16;
    }
    configured_ = bytes == full;
    tiles_ = {};
  }
  void release() { configured_ = false; }
  void zero(int tile) { at(tile) = {}; }

  void load(int tile, const std::byte* from, std::ptrdiff_t stride) {
    for (int i = 0; i < 16; ++i) std::memcpy(at(tile)[i].data(), from + i * stride, 64);
  }
  void store(int tile, std::byte* to, std::ptrdiff_t stride) {
    for (int i = 0; i < 16; ++i) std::memcpy(to + i * stride, at(tile)[i].data(), 64);
  }

  /// Even and odd terms are summed apart, and subnormal numbers count as zero throughout.
  void multiply(int sums, int left, int right) {
    if (sums == left || sums == right || left == right) std::abort();
    Tile& c = at(sums);
    const Tile& a = at(left);
    const Tile& b = at(right);
    for (int i = 0; i < 16; ++i) {
      for (int j = 0; j < 16; ++j) {
        float even = 0;
        float odd = 0;
        for (int k = 0; k < 16; ++k) {
          even = flushed(even + number(a[i][k] << 16) * number(b[k][j] << 16));
          odd = flushed(odd + number(a[i][k] & 0xffff0000) * number(b[k][j] & 0xffff0000));
        }
        c[i][j] = std::bit_cast<std::uint32_t>(flushed(number(c[i][j]) + flushed(even + odd)));
      }
    }
  }

 private:
  using Tile = std::array<std::array<std::uint32_t, 16>, 16>;

  static float flushed(float value) { return std::abs(value) < 0x1p-126F ? 0 : value; }
  static float number(std::uint32_t bits) { return flushed(std::bit_cast<float>(bits)); }
  Tile& at(int tile) {
    if (!configured_) std::abort();
    return tiles_.at(tile);
  }

  bool configured_ = false;
  std::array<Tile, 8> tiles_{};
};

inline thread_local TileUnit tileUnit;

}  // namespace matlens::test

#undef _tile_loadd
#undef _tile_stream_loadd
#undef _tile_stored
#undef _tile_zero
#undef _tile_dpbf16ps
#define _tile_loadconfig matlens::test::tileUnit.configure
#define _tile_release matlens::test::tileUnit.release
#define _tile_loadd matlens::test::tileUnit.load
#define _tile_stream_loadd matlens::test::tileUnit.load
#define _tile_stored matlens::test::tileUnit.store
#define _tile_zero matlens::test::tileUnit.zero
#define _tile_dpbf16ps matlens::test::tileUnit.multiply
