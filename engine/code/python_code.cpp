#include "engine/code/code.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/core/text.h"
#include "engine/io/nested_list.h"

namespace matlens {
namespace {

/// How a library spells each step. `{0}` is the tensor.
struct Syntax {
  std::string_view imports;
  std::string_view transpose, conjugate;
  std::string_view reshape;   ///< To the sizes `{1}`.
  std::string_view swap;      ///< Axes -3 and -2, which is the permutation `{1}`.
  std::string_view repeat;    ///< Each entry of axis -3, or `{2}`, `{1}` times, to give `{3}`.
  std::string_view multiply;  ///< With the transpose flags `{0}`.
  std::string_view flagA, flagB;
  std::string_view cast;     ///< To the type named `{1}`.
  std::string_view convert;  ///< From NumPy, to the type named `{1}`.
  bool has16BitProduct = false;
};

constexpr Syntax numpy{"import numpy as np",
                       "{0}.swapaxes(-1, -2)",
                       "{0}.conj()",
                       "{0}.reshape({1})",
                       "{0}.swapaxes(-3, -2)",
                       "{0}.repeat({1}, axis=-3)",
                       "a @ b",
                       "",
                       "",
                       "{0}.astype(np.{1})",
                       "np.asarray({0}, np.{1})"};
constexpr Syntax torch{"import numpy as np\nimport torch",
                       "{0}.mT",
                       "{0}.conj()",
                       "{0}.reshape({1})",
                       "{0}.transpose(-3, -2)",
                       "{0}.repeat_interleave({1}, dim=-3)",
                       "a @ b",
                       "",
                       "",
                       "{0}.to(torch.{1})",
                       "torch.tensor({0}, dtype=torch.{1})",
                       true};
constexpr Syntax tensorflow{"import numpy as np\nimport tensorflow as tf",
                            "tf.linalg.matrix_transpose({0})",
                            "tf.math.conj({0})",
                            "tf.reshape({0}, [{1}])",
                            "tf.transpose({0}, [{1}])",
                            "tf.repeat({0}, {1}, axis=-3)",
                            "tf.matmul(a, b{0})",
                            "transpose_a",
                            "transpose_b",
                            "tf.cast({0}, tf.{1})",
                            "tf.cast({0}, tf.{1})",
                            true};
constexpr Syntax paddle{"import numpy as np\nimport paddle", "{0}.transpose([{1}])", "{0}.conj()",
                        "{0}.reshape([{1}])", "{0}.transpose([{1}])",
                        // Its repeat_interleave takes no complex numbers.
                        "paddle.index_select({0}, paddle.arange({3}) // {1}, axis={2})",
                        "paddle.matmul(a, b{0})", "transpose_x", "transpose_y",
                        "{0}.astype(\"{1}\")", "paddle.to_tensor({0}).astype(\"{1}\")"};
constexpr std::array syntaxes{numpy, torch, numpy, tensorflow, paddle};

template <class... Args>
std::string spell(std::string_view form, const Args&... args) {
  return fmt::format(fmt::runtime(form), args...);
}

/// The permutation that swaps the axis `fromEnd` places before the last with the next one.
std::string swapped(Index rank, Index fromEnd) {
  Shape order(rank);
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[rank - 1 - fromEnd], order[rank - fromEnd]);
  return fmt::format("{}", fmt::join(order, ", "));
}

std::string stringLiteral(const std::string& text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
    literal += plain ? std::string(1, c) : fmt::format("\\x{:02x}", c);
  }
  return literal + '"';
}

/// A NumPy array with the operand's own values, where NumPy can get at them, or else random ones.
std::string sampleOf(const Operand& operand, DType type) {
  if (const auto& file = operand.file) {
    if (file->path.empty()) {
      const std::string list = toNestedList(*file);
      return fmt::format("np.array({}, {})",
                         replaceAll(replaceAll(list, "nan", "np.nan"), "inf", "np.inf"),
                         isComplex(type) ? "complex" : "float");
    }
    if ((file->member || file->path.extension() == ".npy") &&
        (!file->dtype || traits(*file->dtype).isInNumpy()) && !file->bigEndian) {
      return fmt::format("np.load({}){}", stringLiteral(file->path.string()),
                         file->member ? "[" + stringLiteral(file->name) + "]" : "");
    }
  }
  const std::string normal = fmt::format("random.standard_normal({})", formatShape(operand.shape));
  return isComplex(type) ? fmt::format("{0} + 1j * {0}", normal) : normal;
}

class PythonWriter {
 public:
  PythonWriter(const Problem& problem, const Plan& plan, CodeTarget target)
      : given_(problem),
        problem_(asNumpy(problem)),
        plan_(plan),
        target_(target),
        syntax_(syntaxes[static_cast<size_t>(target)]) {}

  std::string write() {
    text_ = fmt::format("{}\n\n\ndef matmul({}):\n", syntax_.imports, arguments());
    const bool scales = problem_.alpha != 1.0 || problem_.readsAddend();
    const TensorTypes types = problem_.types();
    const DType sums = traits(types.common).accumulator;
    const bool widens =
        !types.areAlike() || (sums != types.common && (scales || !syntax_.has16BitProduct));
    const bool roundsLikeA = lacks(types.out) && types.out == types.a;
    if (widens) {
      line(fmt::format("# Summed in {} and rounded once.", traits(sums).longName));
      if (roundsLikeA) line("dtype = a.dtype");
      for (const std::string_view name : names())
        assign(name, spell(syntax_.cast, name, traits(sums).longName));
    }
    prepare("a", given_.a, problem_.a);
    prepare("b", given_.b, problem_.b);
    target_ == CodeTarget::Einsum ? writeEinsum() : plan_.heads > 1 ? writeHeads() : writeProduct();
    if (plan_.heads > 1) {
      assign("out",
             reshaped("out", target_ == CodeTarget::Einsum && grouped() ? 3 : 2,
                      size(plan_.out.columns)),
             "the heads side by side");
    }
    std::string result = factor(problem_.alpha) + "out";
    if (problem_.readsAddend()) result += " + " + factor(problem_.beta) + "c";
    if (widens && scales) assign("out", std::exchange(result, "out"));
    if (roundsLikeA) {
      result = "out.astype(dtype)";
    } else if (lacks(types.out)) {
      result += fmt::format("  # NumPy has no {} to round it to.", traits(types.out).longName);
    } else if (widens) {
      result = spell(syntax_.cast, "out", traits(types.out).longName);
    }
    line("return " + result);
    writeMain();
    return text_;
  }

 private:
  void line(const std::string& code) { text_ += "    " + code + "\n"; }
  void assign(std::string_view name, const std::string& value, std::string_view remark = "") {
    line(fmt::format("{} = {}{}{}", name, value, remark.empty() ? "" : "  # ", remark));
  }

  std::vector<std::string_view> names() const {
    if (problem_.readsAddend()) return {"a", "b", "c"};
    return {"a", "b"};
  }
  std::string arguments() const { return fmt::format("{}", fmt::join(names(), ", ")); }
  bool grouped() const { return plan_.kvHeads != plan_.heads; }
  bool lacks(DType type) const {
    return !traits(type).isInNumpy() && syntax_.imports == numpy.imports;
  }
  static bool turns(const Operand& operand) { return operand.transpose && operand.rank() > 1; }

  /// With unknown sizes, the library works this one out.
  std::string size(Index known) const { return std::to_string(given_.hasUnknowns() ? -1 : known); }

  std::string factor(Value value) const {
    if (value == 1.0) return "";
    const DType type = traits(problem_.dtype).accumulator;
    if (value.imag() != 0) return fmt::format("({}) * ", exactText(value, type));
    return exactText(value, isDoublePrecision(type) ? DType::F64 : DType::F32) + " * ";
  }

  /// Replaces the last `dropped` axes by `sizes`.
  std::string reshaped(std::string_view name, Index dropped, const std::string& sizes) const {
    return spell(syntax_.reshape, name, fmt::format("*{}.shape[:-{}], {}", name, dropped, sizes));
  }

  void prepare(std::string_view name, const Operand& given, const Operand& operand) {
    if (given.shape != operand.shape) {
      assign(name, spell(syntax_.reshape, name, fmt::format("{}", fmt::join(operand.shape, ", "))),
             "as paddle-v1 reads it");
    }
    if (operand.conjugate && isComplex(problem_.dtype))
      assign(name, spell(syntax_.conjugate, name));
    const bool byFlag = plan_.heads == 1 && !syntax_.flagA.empty();
    if (turns(operand) && !byFlag && target_ != CodeTarget::Einsum) {
      assign(name, spell(syntax_.transpose, name, swapped(operand.rank(), 1)));
    }
  }

  void writeProduct() {
    std::string flags;
    if (turns(problem_.a)) flags += fmt::format(", {}=True", syntax_.flagA);
    if (turns(problem_.b)) flags += fmt::format(", {}=True", syntax_.flagB);
    const bool row = target_ == CodeTarget::Tensorflow && problem_.a.rank() == 1;
    const bool column = target_ == CodeTarget::Tensorflow && problem_.b.rank() == 1;
    if (row) assign("a", "a[None, :]", "tf.matmul takes no vectors");
    if (column) assign("b", "b[:, None]", "tf.matmul takes no vectors");
    assign("out", spell(syntax_.multiply, flags));
    if (row || column)
      assign("out", fmt::format("out[..., {}, {}]", row ? "0" : ":", column ? "0" : ":"));
  }

  /// Splits the last axis into heads and moves them in front of the rows.
  void splitColumns(std::string_view name, Index rank, Index heads, Index each,
                    std::string_view remark) {
    assign(name, reshaped(name, 1, fmt::format("{}, {}", heads, size(each))));
    assign(name, spell(syntax_.swap, name, swapped(rank + 1, 2)), remark);
  }

  void writeHeads() {
    const Index rankB = problem_.b.rank();
    splitColumns("a", problem_.a.rank(), plan_.heads, plan_.depth, "[..., heads, rows, depth]");
    constexpr std::string_view axesB = "[..., heads, depth, columns]";
    if (plan_.split == Split::Rows) {
      assign("b",
             reshaped("b", 2, fmt::format("{}, {}, b.shape[-1]", plan_.kvHeads, size(plan_.depth))),
             axesB);
    } else {
      splitColumns("b", rankB, plan_.kvHeads, plan_.headColumns, axesB);
    }
    if (grouped() && plan_.kvHeads > 1) {
      const Index group = plan_.heads / plan_.kvHeads;
      assign("b", spell(syntax_.repeat, "b", group, rankB - 2, plan_.heads),
             fmt::format("each serves {} heads", group));
    }
    assign("out", spell(syntax_.multiply, ""));
    assign("out", spell(syntax_.swap, "out", swapped(std::ssize(plan_.shape) + 1, 2)));
  }

  /// The labels of one operand, which is first reshaped if `heads` cut its rows or its columns.
  std::string einsumOperand(std::string_view name, const Operand& operand,
                            std::array<std::string, 2> labels, size_t cut, const std::string& heads,
                            const std::string& sizes) {
    if (operand.rank() == 1) return "k";
    labels[cut].insert(0, heads);
    if (turns(operand)) std::swap(labels[0], labels[1]);
    if (!heads.empty()) {
      const bool cutsLast = (cut == 1) != turns(operand);
      assign(name, cutsLast ? reshaped(name, 1, sizes)
                            : reshaped(name, 2, fmt::format("{}, {}.shape[-1]", sizes, name)));
    }
    return (operand.rank() > 2 ? "..." : "") + labels[0] + labels[1];
  }

  void writeEinsum() {
    const std::string headsB = plan_.heads == 1 ? "" : grouped() ? "g" : "h";
    const std::string headsA = grouped() ? "gh" : headsB;
    const std::string countsA =
        grouped() ? fmt::format("{}, {}", plan_.kvHeads, plan_.heads / plan_.kvHeads)
                  : std::to_string(plan_.heads);
    const bool byRows = plan_.split == Split::Rows;
    const std::string a =
        einsumOperand("a", problem_.a, {"m", "k"}, 1, headsA, countsA + ", " + size(plan_.depth));
    const std::string b = einsumOperand(
        "b", problem_.b, {"k", "n"}, byRows ? 0 : 1, headsB,
        fmt::format("{}, {}", plan_.kvHeads, size(byRows ? plan_.depth : plan_.headColumns)));
    assign("out",
           fmt::format("np.einsum(\"{},{}->{}{}{}{}\", a, b, optimize=True)", a, b,
                       std::max(problem_.a.rank(), problem_.b.rank()) > 2 ? "..." : "",
                       problem_.a.rank() > 1 ? "m" : "", headsA, problem_.b.rank() > 1 ? "n" : ""),
           grouped() ? "g: key/value head, h: head in its group" : "");
  }

  void writeMain() {
    text_ += "\n\nif __name__ == \"__main__\":\n";
    std::vector<std::string> samples;
    for (size_t role = 0; role < names().size(); ++role)
      samples.push_back(sampleOf(given_.operand(static_cast<Role>(role)), problem_.dtype));
    const bool isRandom = std::ranges::any_of(
        samples, [](const std::string& code) { return code.starts_with("random"); });
    if (isRandom) assign("random", "np.random.default_rng(0)");
    bool remarked = false;
    for (size_t i = 0; i < samples.size(); ++i) {
      const DType type = given_.typeOf(static_cast<Role>(i));
      const std::string_view name = traits(type).longName;
      if (lacks(type) && !std::exchange(remarked, true))
        line(fmt::format("# NumPy has no {0}. Arrays of ml_dtypes.{0} work too.", name));
      assign(names()[i], spell(syntax_.convert, samples[i], lacks(type) ? "float32" : name));
    }
    line(fmt::format("print(matmul({}){})", arguments(), isRandom ? ".shape" : ""));
  }

  const Problem& given_;
  Problem problem_;
  const Plan& plan_;
  CodeTarget target_;
  const Syntax& syntax_;
  std::string text_;
};

}  // namespace

std::string pythonCode(const Problem& problem, const Plan& plan, CodeTarget target) {
  return PythonWriter(problem, plan, target).write();
}

}  // namespace matlens
