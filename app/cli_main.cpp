#include <algorithm>
#include <iostream>

#include "app/commands/commands.h"
#include "engine/platform/exit_guard.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace matlens;
  // Looked up directly, because it must hold even when the arguments do not parse.
  const bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
  const ExitGuard guard(json ? stdout : stderr, [json](const Error& error) {
    return json ? dump({{"error", toJson(error)}}) : describeError(error);
  });
  const std::array commands{shapeCommand(),   runCommand(),   checkCommand(),
                            gradCommand(),    sweepCommand(), precisionCommand(),
                            explainCommand(), codeCommand(),  callsCommand(),
                            layoutCommand(),  modelCommand(), backendsCommand()};
  const Result<Arguments> arguments = parseCommandLine(argc, argv, commands);
  if (arguments && !arguments->notice.empty()) {
    std::cout << arguments->notice;
    return 0;
  }
  Answer answer;
  const Result<void> done = arguments.and_then([&](const Arguments& parsed) {
    const Command& command = *std::ranges::find(commands, parsed.command, &Command::name);
    Result<void> result = command.execute(parsed, answer);
    for (const Option& option : command.options) {
      if (!result && !option.field.empty() && result.error().field == option.field)
        result.error().field = option.name;
    }
    return result;
  });

  if (json) {
    if (!done) answer.json["error"] = toJson(done.error());
    std::cout << dump(answer.json) << std::flush;
  } else {
    std::cout << answer.text << std::flush;
    if (!done) std::cerr << describeError(done.error());
  }
  if (!done) return exitCode(done.error());
  if (!std::cout) return 2;
  return answer.allPass ? 0 : 1;
}
