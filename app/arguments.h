#pragma once

#include <map>
#include <span>
#include "engine/backends/options.h"
#include "engine/problem/problem.h"
#include "engine/problem/problem_text.h"

// The arguments of both programs. Only arguments.cpp sees CLI11, which is slow to compile.
namespace matlens {

struct Arguments {
  /// If not empty, the help or version text: print it and stop.
  std::string notice;
  ProblemText problem;
  RunOptions run;
  bool choseBackends = false;

  // The command line only.
  std::string command;
  /// The command's own options that were given, by name. A flag's value is "1".
  std::map<std::string, std::string> values;
  std::string value(const std::string& name) const {
    return values.contains(name) ? values.at(name) : "";
  }

  // The window only.
  std::string screenshot;
  std::vector<std::string> exports;
  std::string theme;
  std::string view;
  std::string lesson;
  bool present = false;
  Shape windowSize;
  bool runAtStart = false;
};

struct Answer;

/// An option of one command.
struct Option {
  std::string name;       ///< "out" for --out, or in capitals for a positional argument.
  std::string valueName;  ///< Empty for a flag or a positional argument.
  std::string help;
  bool required = false;
  std::string field;  ///< What the engine's errors call it, if not `name`.
};

/// How much of a problem a command takes.
enum class Takes { Nothing, Problem, OptionalProblem };

struct Command {
  std::string name;
  std::string help;
  Takes takes = Takes::Nothing;
  std::vector<Option> options;
  Result<void> (*execute)(const Arguments&, Answer&) = nullptr;
  bool takesRunOptions = false;
  bool takesGpuMath = false;
};

Result<Arguments> parseCommandLine(int argc, const char* const* argv,
                                   std::span<const Command> commands);
Result<Arguments> parseWindowArguments(int argc, const char* const* argv);

/// For standard error: the option at fault, the message and any fixes.
std::string describeError(const Error& error);

/// The documented exit code for an error.
int exitCode(const Error& error);

}  // namespace matlens
