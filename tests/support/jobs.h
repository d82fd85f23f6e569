#pragma once

#include <QTest>
#include <functional>

#include "engine/problem/operands.h"
#include "engine/run/checking.h"
#include "engine/run/run_job.h"

namespace matlens::test {

/// The value of a result that must have succeeded.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// The error of a result that must have failed.
template <class T>
Error refusal(const Result<T>& result) {
  if (result) throw std::runtime_error("It was not refused.");
  return result.error();
}

/// A job, with the problem that it is judged by.
struct TestJob : Job {
  Problem problem;
};

/// A job on two threads, with its operands loaded and Out full of NaN.
TestJob makeJob(const ProblemText& text);
const Backend& backendNamed(std::string_view name);
void execute(const Backend& backend, const Job& job);
/// As the output of one of our back ends, or of a kernel that declares only what the problem says.
Verdict judge(const TestJob& job, SumTraits sums = {});
Verdict judgeForeign(const TestJob& job);

/// Sets every element from its flat index.
void fillWith(const Tensor& tensor, const std::function<Value(Index)>& value);

/// The `cpu` back end under another name, whose output `spoil` then changes.
Backend spoiledBackend(const std::function<void(const Job&)>& spoil);

/// Runs a seeded RapidCheck property on random problems, and shrinks one that fails. The property
/// returns what is wrong, or nothing.
bool holdsForProblems(int count, Index largest,
                      const std::function<std::string(const ProblemText&)>& property);

}  // namespace matlens::test

template <>
inline char* QTest::toString(const std::string& text) {
  return qstrdup(text.c_str());
}

#define VERIFY_CONTAINS(text, part)                                       \
  do {                                                                    \
    const std::string searched{std::string_view(text)};                   \
    QVERIFY2(searched.find(part) != std::string::npos, searched.c_str()); \
  } while (false)
