#include "engine/core/allocation.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "engine/core/text.h"

namespace matlens {

Result<std::shared_ptr<std::byte>> allocateBytes(Index bytes, bool hugePages) {
  // Huge pages make the first touch of a large tensor several times faster.
  constexpr Index hugePage = Index{2} << 20;
  if (hugePages) bytes = roundUp(bytes, hugePage);
  const Index alignment = hugePages || bytes >= 2 * hugePage ? hugePage : 64;
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, std::max<Index>(bytes, 1)) != 0) {
    return fail(ErrorCode::Limit, "The system refused {} of memory.",
                formatBytes(static_cast<double>(bytes)));
  }
  if (alignment == hugePage) madvise(memory, bytes, MADV_HUGEPAGE);
  return std::shared_ptr<std::byte>(static_cast<std::byte*>(memory), std::free);
}

}  // namespace matlens
