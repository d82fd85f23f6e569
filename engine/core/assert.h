#pragma once

#include <cstdio>
#include <cstdlib>

/// States what the code assumes of itself; a user's mistake is a Result instead. Only builds with
/// MATLENS_ASSERTIONS, such as the sanitizers', evaluate the condition.
#define MATLENS_ASSERT(condition)        \
  (!::matlens::assertions || (condition) \
       ? void(0)                         \
       : ::matlens::assertionFailed(#condition, __FILE__, __LINE__))

namespace matlens {

#ifdef MATLENS_ASSERTIONS
inline constexpr bool assertions = true;
#else
inline constexpr bool assertions = false;
#endif

[[noreturn]] inline void assertionFailed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: Matlens assumed %s\n", file, line, condition);
  std::abort();
}

}  // namespace matlens
