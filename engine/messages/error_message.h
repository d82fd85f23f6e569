#pragma once

#include "engine/problem/problem_text.h"

namespace matlens {

/// The problem behind a library's error message.
struct MessageReading {
  std::string library;  ///< "PyTorch". Empty if the wording is not a known one.
  ProblemText text;     ///< For `parseOpenProblem`: a size that the message lacks is a name.
  std::vector<std::string> notes;  ///< What the message leaves out, and advice on the call.
};

/// Takes a whole traceback, and reads its last error about a product. Fails if that has no shapes,
/// saying what it does mean.
Result<MessageReading> readErrorMessage(std::string_view message);

/// Whether pasted text is an error message rather than an operand.
bool looksLikeError(std::string_view text);

}  // namespace matlens
