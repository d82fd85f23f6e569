#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>  // Has fmt::join since fmt 11.

#include <string>
#include <tl/expected.hpp>
#include <utility>
#include <vector>

namespace matlens {

enum class ErrorCode { BadArgument, BadFile, Limit, ShapeMismatch, Unavailable, Cancelled };

/// A user's mistake or a limit of the machine. It is a value, never an exception.
struct Error {
  ErrorCode code = ErrorCode::BadArgument;
  std::string message;
  std::string field;  ///< The option at fault ("a", "heads"), if there is one.
  std::vector<std::string> fixes;
};

template <class T>
using Result = tl::expected<T, Error>;
using Failure = tl::unexpected<Error>;

template <class... Args>
Failure fail(ErrorCode code, fmt::format_string<Args...> text, Args&&... args) {
  return Failure(Error{code, fmt::format(text, std::forward<Args>(args)...), {}, {}});
}

inline Failure outOfMemory() {
  return fail(ErrorCode::Limit, "The system has too little memory for this.");
}

/// Names the option that a failed result came from.
template <class T>
Result<T> inField(std::string_view field, Result<T> result) {
  if (!result) result.error().field = field;
  return result;
}

}  // namespace matlens

/// Returns the error of a failed Result from the enclosing function.
#define MATLENS_CHECK(result)                                                      \
  do {                                                                             \
    if (const auto& checked = (result); !checked) return Failure(checked.error()); \
  } while (false)

#define MATLENS_JOIN_TOKENS(a, b) a##b
#define MATLENS_JOIN(a, b) MATLENS_JOIN_TOKENS(a, b)

/// Assigns the value of a Result to `target`, or returns its error.
#define MATLENS_TRY(target, result)              \
  auto MATLENS_JOIN(tried, __LINE__) = (result); \
  MATLENS_CHECK(MATLENS_JOIN(tried, __LINE__));  \
  target = std::move(*MATLENS_JOIN(tried, __LINE__))  // NOLINT(bugprone-macro-parentheses)
