#include "app/commands/commands.h"
#include "app/terminal.h"
#include "engine/backends/backend.h"

namespace matlens {
namespace {

Result<void> execute(const Arguments& arguments, Answer& answer) {
  std::vector<std::vector<std::string>> rows;
  for (const Backend& backend : builtInBackends()) {
    const Result<std::string> device = backend.probe(arguments.run);
    const std::string detail = device ? *device : device.error().message;
    answer.json["backends"].push_back(
        {{"name", backend.name}, {"available", device.has_value()}, {"detail", detail}});
    rows.push_back({backend.name, device ? "available" : "not available", detail});
  }
  answer.text = formatColumns(rows);
  return {};
}

}  // namespace

Command backendsCommand() {
  return {.name = "backends",
          .help = "List the back ends and whether each can run here",
          .execute = execute};
}

}  // namespace matlens
