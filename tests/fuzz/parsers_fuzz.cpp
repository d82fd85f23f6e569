#include <cstdint>

#include "tests/fuzz/parsers.h"

extern "C" size_t LLVMFuzzerMutate(std::uint8_t* data, size_t size, size_t room);

/// Now and then starts again from a well-formed input, so that no corpus needs to be kept.
extern "C" size_t LLVMFuzzerCustomMutator(std::uint8_t* data, size_t size, size_t room,
                                          unsigned seed) {
  static const std::vector<std::string> seeds = matlens::test::parserSeeds();
  if (seed % 64 == 0)
    size = seeds[seed / 64 % seeds.size()].copy(reinterpret_cast<char*>(data), room);
  return LLVMFuzzerMutate(data, size, room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  matlens::test::feedParsers({reinterpret_cast<const char*>(data), size});
  return 0;
}
