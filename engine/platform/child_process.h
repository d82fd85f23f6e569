#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/core/progress.h"

namespace matlens {

/// Closes its file when it ends.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  void reset(int number = -1);
  int get() const { return number_; }

 private:
  int number_ = -1;
};

/// Memory that a child process can map as well. It has no name, so nothing is ever left behind.
class SharedMemory {
 public:
  SharedMemory();

  /// Makes it at least this large, which may move it.
  Result<void> reserve(Index bytes);
  std::byte* data() const { return mapping_.get(); }
  int descriptor() const { return file_.get(); }

 private:
  Descriptor file_;
  std::shared_ptr<std::byte> mapping_;
  Index bytes_ = 0;
};

/// A program that answers lines on a channel of its own. It and all that it starts are killed when
/// this object ends, and also when this process does, however that happens.
class ChildProcess {
 public:
  enum class Event { Answered, Ended, TimedOut };
  struct Reply {
    Event event;
    std::string text;  ///< The answer, or how it ended: "exited with status 3".
  };

  /// Adds two arguments to the command: the descriptors of the channel and of the memory.
  static Result<std::unique_ptr<ChildProcess>> start(std::vector<std::string> command,
                                                     const SharedMemory& memory);
  ~ChildProcess();

  /// Fails only when cancelled. Unless it answered, the child is of no further use.
  Result<Reply> ask(const std::string& line, double seconds, const Progress& progress);
  /// The end of what it has written to standard output and error since the last call.
  std::string takePrinted();

 private:
  void readPrinted();

  int id_ = 0;
  Descriptor channel_, prints_, lifeline_;
  std::string printed_;
};

}  // namespace matlens
