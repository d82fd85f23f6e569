#pragma once

#include "engine/backends/options.h"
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
  std::string out;
  std::string save;

  // The window only.
  std::string screenshot;
  std::vector<std::string> exports;
  std::string theme;
  std::string view;
  Shape windowSize;
  bool runAtStart = false;
};

Result<Arguments> parseCommandLine(int argc, const char* const* argv);
Result<Arguments> parseWindowArguments(int argc, const char* const* argv);

/// For standard error: the option at fault, the message and any fixes.
std::string describeError(const Error& error);

/// The documented exit code for an error.
int exitCode(const Error& error);

}  // namespace matlens
