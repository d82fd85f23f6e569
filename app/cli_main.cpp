#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "app/commands.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace matlens;
  const Result<Arguments> arguments = parseCommandLine(argc, argv);
  if (arguments && !arguments->notice.empty()) {
    std::cout << arguments->notice;
    return 0;
  }
  Answer answer = arguments ? execute(*arguments) : Answer{.error = arguments.error()};

  // Looked up directly, because it must hold even when the arguments do not parse.
  if (std::find(argv, argv + argc, std::string_view("--json")) != argv + argc) {
    if (answer.error) answer.json["error"] = toJson(*answer.error);
    std::cout << dump(answer.json) << std::flush;
  } else {
    std::cout << answer.text << std::flush;
    if (answer.error) std::cerr << describeError(*answer.error);
  }
  if (answer.error) return exitCode(*answer.error);
  if (!std::cout) return 2;
  return answer.allPass ? 0 : 1;
}
