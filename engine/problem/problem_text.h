#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "engine/core/shape.h"

namespace matlens {

/// A problem as it was typed: what the form edits, the command line fills in and documents store.
/// An empty field takes its default.
struct ProblemText {
  std::string a, b, addend;
  std::string heads, kvHeads, split;
  std::string alpha, beta;
  std::string dtype, dtypeA, dtypeB, dtypeAddend, outDtype;
  std::string fill, seed;
  std::string dimensions;  ///< "B=8, T=128"
  bool transposeA = false, transposeB = false;
  bool adjointA = false, adjointB = false;
  std::string check, arithmetic;
  std::string dialect;

  bool operator==(const ProblemText&) const = default;
};

/// One field of ProblemText. Its name is the option, the JSON key and Error::field.
template <class T>
struct Field {
  std::string_view name;
  T ProblemText::* member;
  std::string_view help;
};

inline constexpr std::array<Field<std::string>, 19> textFields{{
    {"a", &ProblemText::a,
     "The left operand: a shape such as 8,128,768 or B,T,H*D, a list such as [[1,2],[3,4]], or a "
     "tensor file"},
    {"b", &ProblemText::b, "The right operand"},
    {"heads", &ProblemText::heads, "Split the summed axis of A into this many heads (1)"},
    {"kv-heads", &ProblemText::kvHeads, "Slices of B that the heads share (one each)"},
    {"split", &ProblemText::split, "Cut B by rows or columns (inferred)"},
    {"alpha", &ProblemText::alpha, "Out = alpha·A·B + beta·C (1)"},
    {"beta", &ProblemText::beta, "The factor of C; with 0, C is not read (1)"},
    {"addend", &ProblemText::addend, "C: a shape or a file that broadcasts to Out"},
    {"dtype", &ProblemText::dtype, "f32, f64, f16, bf16, c64 or c128 (that of the files, or f32)"},
    {"dtype-a", &ProblemText::dtypeA, "The type of A alone"},
    {"dtype-b", &ProblemText::dtypeB, "The type of B alone"},
    {"dtype-c", &ProblemText::dtypeAddend, "The type of C alone"},
    {"out-dtype", &ProblemText::outDtype, "The type of Out (the narrowest that holds A and B)"},
    {"dialect", &ProblemText::dialect,
     "Whose rules apply: numpy, torch, torch-bmm, tf, tf-v1, tflite, one, onnx, paddle or "
     "paddle-v1 (numpy)"},
    {"fill", &ProblemText::fill,
     "normal, uniform, integers, ones, arange, identity, or special, which is normal with some NaN "
     "and infinities (normal)"},
    {"seed", &ProblemText::seed, "The seed of generated data (0)"},
    {"dim", &ProblemText::dimensions, "The size of a named axis, as in B=8; may repeat"},
    {"check", &ProblemText::check, "A file with another kernel's output, to be judged as well"},
    {"arithmetic", &ProblemText::arithmetic,
     "What that kernel means to do: full, tf32, f16-inputs, bf16-inputs, f16-sums or bf16-sums "
     "(full)"},
}};

inline constexpr std::array<Field<bool>, 4> flagFields{{
    {"transpose-a", &ProblemText::transposeA, "Swap the last two axes of A"},
    {"transpose-b", &ProblemText::transposeB, "Swap the last two axes of B"},
    {"adjoint-a", &ProblemText::adjointA, "Transpose and conjugate A"},
    {"adjoint-b", &ProblemText::adjointB, "Transpose and conjugate B"},
}};

/// The same text with a name bound to `size`, in the place where it is bound now, or else unbound.
ProblemText withSize(ProblemText text, const std::string& name, std::optional<Index> size);

/// The same problem with absolute paths, so that it opens from any folder.
ProblemText withAbsolutePaths(ProblemText text);

/// One word for a POSIX shell.
std::string shellQuoted(const std::string& word);

/// The arguments that give this problem, quoted for a POSIX shell.
std::string toArguments(const ProblemText& text);

}  // namespace matlens
