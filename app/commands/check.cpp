#include <fmt/format.h>

#include "app/commands/commands.h"

namespace matlens {
namespace {

Result<void> execute(const Arguments& /*arguments*/, Answer& /*answer*/) {
  return fail(ErrorCode::Unavailable, "Not built yet.");
}

}  // namespace

Command checkCommand() { return {.name = "check", .execute = execute}; }

}  // namespace matlens
