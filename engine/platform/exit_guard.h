#pragma once

#include <cstdio>
#include <functional>

#include "engine/core/error.h"

namespace matlens {

/// Lives as long as a program's `main`, and tidies the ends that no Result can report. Running out
/// of memory or threads, on any thread, writes a message and exits with 2. That and a signal to
/// stop both remove the files that were being written.
class ExitGuard {
 public:
  /// `describe` is called now, while there is memory.
  ExitGuard(std::FILE* stream, const std::function<std::string(const Error&)>& describe);
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;
  ~ExitGuard();

  /// Otherwise a call of `exit` is taken to be that of OpenMP's runtime, which has no other way to
  /// say that it was refused a thread.
  static void letThisThreadExit();

  /// Runs work on a thread beside the window's. If it calls `exit`, the program ends before the
  /// static objects that the window still uses are destroyed.
  static void watch(const std::function<void()>& work);
};

}  // namespace matlens
