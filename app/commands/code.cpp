#include <fmt/format.h>

#include "app/commands/commands.h"

namespace matlens {
namespace {

Result<void> execute(const Arguments& /*arguments*/, Answer& /*answer*/) {
  return fail(ErrorCode::Unavailable, "Not built yet.");
}

}  // namespace

Command codeCommand() { return {.name = "code", .execute = execute}; }

}  // namespace matlens
