#include "engine/sweep/kernel_host.h"

#include <nlohmann/json.hpp>

#include "engine/core/text.h"
#include "engine/platform/module.h"

namespace matlens {
namespace {

using nlohmann::json;
using Event = ChildProcess::Event;

/// Importing a framework and compiling on import can take minutes.
constexpr double loadingSeconds = 300;
/// A loop in pure Python is slow, but it has not hung.
constexpr double secondsPerMultiplication = 2e-6;

std::string toLine(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string textOf(const json& reply, const char* key) { return printable(reply.at(key)); }

std::string describeShape(const json& reply) {
  const Shape found = reply.at("shape"), wanted = reply.at("wanted");
  const auto withoutOnes = [](Shape shape) {
    std::erase(shape, 1);
    return shape;
  };
  const char* likeness =
      withoutOnes(found) == withoutOnes(wanted)    ? " An axis of size 1 was dropped or added."
      : found.size() < wanted.size()               ? " An axis is missing."
      : std::ranges::is_permutation(found, wanted) ? " Its axes are in another order."
                                                   : "";
  return fmt::format("The kernel returned the shape {} for {}, which should be {}.{}",
                     formatShape(found), textOf(reply, "tensor"), formatShape(wanted), likeness);
}

std::optional<Diagnosis> findingIn(const json& reply) {
  if (reply.contains("raised")) {
    return Diagnosis{"exception", "The kernel raised " + textOf(reply, "raised")};
  }
  if (reply.contains("status")) {
    return Diagnosis{"exception",
                     fmt::format("The kernel returned the status {}.", reply["status"].dump())};
  }
  if (reply.contains("shape")) return Diagnosis{"shape", describeShape(reply)};
  if (reply.contains("type")) {
    return Diagnosis{"type", fmt::format("The kernel returned {} instead of {}.",
                                         textOf(reply, "type"), textOf(reply, "wanted"))};
  }
  return std::nullopt;
}

}  // namespace

std::string printable(const std::string& text) {
  constexpr std::string_view unknown = "\uFFFD";
  std::string valid = json::parse(toLine(text));
  std::erase_if(valid,
                [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 127; });
  return replaceAll(replaceAll(valid, "\xef\xbf\xbe", unknown), "\xef\xbf\xbf", unknown);
}

KernelHost::KernelHost(KernelChoice choice, int threads)
    : choice_(std::move(choice)), threads_(threads) {}

Result<ChildProcess::Reply> KernelHost::ask(const json& request, double seconds,
                                            const Progress& progress) {
  auto reply = child_->ask(toLine(request), seconds, progress);
  printed_ = printable(child_->takePrinted());
  if (reply && reply->event == Event::Answered && !json::accept(reply->text)) {
    reply = {Event::Ended, "sent a reply that cannot be read"};
  }
  if (!reply || reply->event != Event::Answered) child_.reset();
  return reply;
}

Result<void> KernelHost::start(const Progress& progress) {
  if (child_) return {};
  const bool inPython = !choice_.python.empty();
  const std::vector<std::string> command =
      inPython
          ? std::vector<std::string>{choice_.python, "-B", "-u", moduleFolder() + "/kernel_host.py"}
          : std::vector{moduleFolder() + "/kernel-host"};
  MATLENS_TRY(child_,
              inField(inPython ? "python" : "kernel", ChildProcess::start(command, memory_)));
  const json kernel{{"path", choice_.path},
                    {"function", choice_.function},
                    {"torch", choice_.text.torch},
                    {"threads", threads_}};
  const double limit = std::max(loadingSeconds, choice_.timeout);
  MATLENS_TRY(const auto reply, ask({{"open", kernel}}, limit, progress));
  const json answer = reply.event == Event::Answered ? json::parse(reply.text) : json::object();
  if (answer.contains("device")) {
    abilities_ = {textOf(answer, "device"), answer.at("simple"), answer.at("gradients")};
    return {};
  }
  child_.reset();
  const std::string reason =
      answer.contains("refused") ? textOf(answer, "refused")
      : reply.event == Event::TimedOut
          ? fmt::format("It was still loading after {}.", formatSeconds(limit))
          : fmt::format("Its process {}.\n{}", reply.text, printed_);
  const std::string advice =
      reason.starts_with("ModuleNotFoundError")
          ? fmt::format(". Install it for {}, or name another Python.", choice_.python)
          : "";
  return inField<void>("kernel", fail(ErrorCode::BadFile, "Cannot load {}. {}{}", choice_.title(),
                                      trimmed(reason), advice));
}

Result<KernelHost::Call> KernelHost::call(const json& request, double work,
                                          const Progress& progress) {
  MATLENS_CHECK(start(progress));
  const double patience =
      hurried_ ? std::min(choice_.timeout, 0.25 + 4 * slowestCall_) : choice_.timeout;
  const double limit = patience + work * secondsPerMultiplication;
  MATLENS_TRY(const auto reply, ask(request, limit, progress));
  if (reply.event == Event::Ended) {
    return Call{.finding = {{"crash", fmt::format("The kernel's process {}.", reply.text)}}};
  }
  if (reply.event == Event::TimedOut) {
    return Call{.finding = {{"hang", fmt::format("The kernel had not returned after {}. If it is "
                                                 "only slow, allow it more with --timeout.",
                                                 formatSeconds(limit))}}};
  }
  const json answer = json::parse(reply.text);
  if (answer.value("restart", false)) child_.reset();
  if (answer.contains("unsupported")) {
    return fail(ErrorCode::Unavailable, "The kernel does not take this problem. {}",
                textOf(answer, "unsupported"));
  }
  Call done{answer.value("seconds", 0.0), findingIn(answer)};
  slowestCall_ = std::max(slowestCall_, done.seconds);
  return done;
}

}  // namespace matlens
