#include "engine/platform/exit_guard.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <system_error>

#include "engine/platform/atomic_file.h"

namespace matlens {
namespace {

int descriptor = STDERR_FILENO;
std::string noMemory, noThreads;
std::terminate_handler usualTerminate = nullptr;
std::atomic<bool> guarding = false;
thread_local bool mayExit = false;

[[noreturn]] void giveUp(const std::string& message) {
  // Several threads may run out at once, and one message is enough.
  static std::atomic_flag ending;
  while (ending.test_and_set()) pause();
  removeDrafts();
  std::ignore = write(descriptor, message.data(), message.size());
  _exit(2);
}

void onTerminate() {
  // Where an exception leaves a parallel region, GCC may not make it the current one.
  if (!std::current_exception() && errno == ENOMEM) giveUp(noMemory);
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    giveUp(noMemory);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::resource_unavailable_try_again) giveUp(noThreads);
    if (error.code() == std::errc::not_enough_memory) giveUp(noMemory);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a bug, which the usual handler names.
  }
  removeDrafts();
  usualTerminate();
}

void onExit() {
  if (guarding && !mayExit) giveUp(noThreads);
}

/// Ends by the same signal, so that a shell sees what happened.
void onSignal(int number) {
  removeDrafts();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

ExitGuard::ExitGuard(std::FILE* stream, const std::function<std::string(const Error&)>& describe) {
  descriptor = fileno(stream);
  noMemory = describe(outOfMemory().value());
  noThreads = describe({ErrorCode::Limit,
                        "The system refused another thread, or the memory for one.",
                        {},
                        {"Try fewer with --threads, or raise the limits of ulimit -u and -v."}});
  guarding = true;
  usualTerminate = std::set_terminate(onTerminate);
  std::atexit(onExit);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ}) {
    // What nohup ignores stays ignored.
    if (std::signal(number, onSignal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

ExitGuard::~ExitGuard() { guarding = false; }

void ExitGuard::letThisThreadExit() { mayExit = true; }

void ExitGuard::watch(const std::function<void()>& work) {
  // `exit` destroys its own thread's objects before all others.
  thread_local struct Alarm {
    ~Alarm() {
      if (armed) onExit();
    }
    bool armed = false;
  } alarm;
  alarm.armed = true;
  work();
  alarm.armed = false;
}

}  // namespace matlens
