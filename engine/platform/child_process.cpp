#include "engine/platform/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "engine/core/stopwatch.h"
#include "engine/core/text.h"
#include "engine/platform/memory.h"

namespace matlens {
namespace {

constexpr size_t mostPrinted = 2000;
constexpr int tickMilliseconds = 10;

bool connect(Descriptor& ours, Descriptor& theirs) {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  ours.reset(ends[0]);
  theirs.reset(ends[1]);
  return ends[0] >= 0;
}

bool openPipe(Descriptor& reader, Descriptor& writer) {
  std::array<int, 2> ends{-1, -1};
  const bool opened = pipe2(ends.data(), O_CLOEXEC) == 0;
  reader.reset(ends[0]);
  writer.reset(ends[1]);
  return opened;
}

std::string describeEnd(const siginfo_t& end) {
  if (end.si_code == CLD_EXITED) return fmt::format("exited with status {}", end.si_status);
  return fmt::format("was ended by signal {} ({})", end.si_status, strsignal(end.si_status));
}

}  // namespace

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

SharedMemory::SharedMemory() { file_.reset(memfd_create("matlens", MFD_CLOEXEC)); }

Result<void> SharedMemory::reserve(Index bytes) {
  if (bytes <= bytes_) return {};
  const bool fits = static_cast<double>(bytes - bytes_) <= availableMemory();
  void* start = fits && ftruncate(file_.get(), bytes) == 0
                    ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0)
                    : MAP_FAILED;
  if (start == MAP_FAILED) {
    return fail(ErrorCode::Limit, "There is no room for the kernel's copy of the tensors, {}.",
                formatBytes(static_cast<double>(bytes)));
  }
  mapping_.reset(static_cast<std::byte*>(start), [bytes](std::byte* old) { munmap(old, bytes); });
  bytes_ = bytes;
  return {};
}

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(std::vector<std::string> command,
                                                          const SharedMemory& memory) {
  auto child = std::make_unique<ChildProcess>();
  Descriptor channel, prints, lifeline;
  if (!connect(child->channel_, channel) || !openPipe(child->prints_, prints) ||
      !openPipe(lifeline, child->lifeline_)) {
    return fail(ErrorCode::Limit, "Cannot start a process: {}.", std::strerror(errno));
  }
  command.push_back(std::to_string(channel.get()));
  command.push_back(std::to_string(memory.descriptor()));
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, prints.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, prints.get(), STDERR_FILENO);
  for (const int kept : {channel.get(), memory.descriptor(), lifeline.get()}) {
    posix_spawn_file_actions_adddup2(&files, kept, kept);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  const int error = posix_spawnp(&id, words[0], &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    return fail(ErrorCode::BadFile, "Cannot start {}: {}.", command[0], std::strerror(error));
  }
  child->id_ = id;

  // Only we can write to the lifeline. When it closes, the system kills the child's whole group.
  fcntl(lifeline.get(), F_SETOWN, -id);
  fcntl(lifeline.get(), F_SETSIG, SIGKILL);
  fcntl(lifeline.get(), F_SETFL, O_ASYNC);
  fcntl(child->prints_.get(), F_SETFL, O_NONBLOCK);
  const rlimit noCoreFiles{};
  prlimit(id, RLIMIT_CORE, &noCoreFiles, nullptr);
  return child;
}

ChildProcess::~ChildProcess() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

Result<ChildProcess::Reply> ChildProcess::ask(const std::string& line, double seconds,
                                              const Progress& progress) {
  // If this fails, the child has ended, which the loop finds out.
  send(channel_.get(), (line + "\n").c_str(), line.size() + 1, MSG_NOSIGNAL);
  std::string answer;
  std::array<pollfd, 2> watched{{{channel_.get(), POLLIN}, {prints_.get(), POLLIN}}};
  for (const Stopwatch waited;;) {
    MATLENS_CHECK(progress.check());
    poll(watched.data(), watched.size(), tickMilliseconds);
    std::array<char, 1024> chunk{};
    const ssize_t count = recv(channel_.get(), chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count > 0) answer.append(chunk.data(), count);
    siginfo_t end{};
    // It is left unreaped, so that its number cannot go to another process before we kill the
    // group.
    waitid(P_PID, id_, &end, WEXITED | WNOHANG | WNOWAIT);
    readPrinted();
    if (answer.ends_with('\n')) return Reply{Event::Answered, answer};
    if (end.si_pid != 0) return Reply{Event::Ended, describeEnd(end)};
    if (waited.seconds() > seconds) return Reply{Event::TimedOut};
    for (pollfd& file : watched) {
      if ((file.revents & POLLHUP) != 0) file.fd = -1;
    }
  }
}

void ChildProcess::readPrinted() {
  // One read empties a pipe, and a child that never stops printing cannot hold us here.
  static thread_local std::array<char, 1 << 16> chunk;
  const ssize_t count = read(prints_.get(), chunk.data(), chunk.size());
  if (count > 0) printed_.append(chunk.data(), count);
  if (printed_.size() > mostPrinted) printed_.replace(0, printed_.size() - mostPrinted, "...");
}

std::string ChildProcess::takePrinted() { return std::exchange(printed_, {}); }

}  // namespace matlens
