#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <sstream>

#include "app/commands/commands.h"
#include "app/commands/planned.h"
#include "engine/messages/error_message.h"
#include "engine/plan/explain.h"
#include "engine/plan/fixes.h"
#include "engine/plan/parse_problem.h"

namespace matlens {
namespace {

Result<void> execute(const Arguments& arguments, Answer& answer) {
  std::string message = arguments.value("MESSAGE");
  if (message.empty() || message == "-") {
    if (isatty(STDIN_FILENO) != 0)
      std::cerr << "Paste the error, then press Ctrl+D on an empty line.\n";
    message = (std::ostringstream() << std::cin.rdbuf()).str();
  }
  answer.json = {{"a", nullptr}, {"b", nullptr}, {"fixes", Json::array()}};
  MATLENS_TRY(const MessageReading reading, readErrorMessage(message));
  MATLENS_TRY(const Problem problem, parseOpenProblem(reading.text));
  const Inference inference = infer(problem);
  const std::string cause = inference.plan ? "" : inference.plan.error().message;
  answer.json.update({{"a", toJson(problem.a.sizes())},
                      {"b", toJson(problem.b.sizes())},
                      {"library", reading.library},
                      {"cause", cause},
                      {"notes", reading.notes},
                      {"problem", toJson(reading.text)},
                      {"arguments", toArguments(reading.text)}});

  answer.text =
      fmt::format("{}{}{}\n\n{}\n{}\n", reading.library, reading.library.empty() ? "" : ": ",
                  headline(problem, inference.plan), drawAlignment(inference.axes), cause);
  for (const Fix& fix : inference.plan ? std::vector<Fix>() : suggestFixes(reading.text, problem)) {
    const std::string line = describeFix(fix);
    answer.json["fixes"].push_back(line);
    answer.text += fmt::format("  fix: {}\n", line);
  }
  for (const std::string& note : reading.notes) answer.text += fmt::format("  note: {}\n", note);
  answer.text += fmt::format("\nTo see it drawn: matlens {}\n", toArguments(reading.text));
  return {};
}

}  // namespace

Command explainCommand() {
  return {.name = "explain",
          .help = "Find the shapes in a library's error message, and suggest fixes",
          .options = {{"MESSAGE", "", "The message or the whole traceback (standard input)"}},
          .execute = execute};
}

}  // namespace matlens
