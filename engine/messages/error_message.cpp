#include "engine/messages/error_message.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "engine/core/text.h"
#include "engine/io/open.h"
#include "engine/messages/einsum.h"
#include "engine/messages/known_messages.h"
#include "engine/plan/inference.h"
#include "engine/plan/parse_problem.h"

namespace matlens {
namespace {

/// The error is at the end of a log, however long that is.
constexpr size_t readBytes = 1 << 18;

std::string joined(const Sizes& sizes) { return fmt::format("{}", fmt::join(sizes, ", ")); }

bool multiplies(const ProblemText& text) {
  const auto problem = parseOpenProblem(text);
  return problem && infer(*problem).plan;
}

/// Turns a match into a problem.
class Reader {
 public:
  Reader(const MessageText& message, const KnownMessage& known, Match match)
      : message_(message), captures_(std::move(match.captures)) {
    reading.library = known.library;
    text.a = filled(known.a);
    text.b = filled(known.b);
  }

  Result<void> apply(Remark remark) {
    switch (remark) {
      case Remark::None:
        break;
      case Remark::Folded:
        noteFolding();
        break;
      case Remark::Bmm:
        readBmm();
        break;
      case Remark::BatchAxis:
        readBatchAxis();
        break;
      case Remark::SummedAxes:
        readSummedAxes();
        break;
      case Remark::Bias:
        readBias();
        break;
      case Remark::Dense:
        note("The layer was built for {} features and got {}. Reshape its input, or build it anew.",
             last('b'), last('a'));
        break;
      case Remark::Flags:
        text.transposeA = last('t') == "1";
        text.transposeB = last('u') == "1";
        break;
      case Remark::HiddenFlags:
        findFlags();
        break;
      case Remark::GemmWeight:
        text.transposeB = last('n') != last('b');
        break;
      case Remark::Einsum:
      case Remark::EinsumLabel:
      case Remark::EinsumAxis:
        return readEinsum(remark);
    }
    return {};
  }

  MessageReading reading;
  ProblemText& text = reading.text;

 private:
  template <class... Args>
  void note(fmt::format_string<Args...> words, Args&&... args) {
    reading.notes.push_back(fmt::format(words, std::forward<Args>(args)...));
  }
  const std::string& first(char capture) const { return captures_.at(capture).front(); }
  const std::string& last(char capture) const { return captures_.at(capture).back(); }

  Index number(char capture, Index absent = 0) const {
    if (!captures_.contains(capture)) return absent;
    Index value = 0;
    std::from_chars(last(capture).data(), last(capture).data() + last(capture).size(), value);
    return value;
  }

  std::string filled(std::string_view form) const {
    std::string result(form);
    for (const auto& [name, sizes] : captures_)
      result = replaceAll(result, fmt::format("{{{}}}", name), joined(sizes));
    return result;
  }

  /// `count` batch axes of unknown size. They align from the right, so that is how they are named.
  static std::string batchAxes(Index count) {
    std::string axes;
    for (Index axis = std::min(count, maxRank); axis > 0; --axis)
      axes += axis > 1 ? fmt::format("batch{}, ", axis) : "batch, ";
    return axes;
  }

  void noteFolding() {
    if (message_.mentions("linear(")) {
      note(
          "The layer is nn.Linear({0}, {1}), but its input has {2} features. Make it "
          "nn.Linear({2}, {1}), "
          "or bring the input's last axis to {0}. B is its weight, transposed.",
          first('b'), last('b'), last('a'));
    }
    note("PyTorch reports A with any batch axes folded into its {} rows.", first('a'));
  }

  void readBmm() {
    text.a = fmt::format("{}, M, {}", first('a'), last('a'));
    text.b = fmt::format("{}, {}, N", first('b'), last('b'));
    // matmul stretches the batches before it calls bmm, so only bmm itself finds them unequal.
    if (first('a') != first('b')) {
      text.dialect = "torch-bmm";
    } else {
      note("PyTorch reports all batch axes, heads included, as one of {}.", first('a'));
    }
  }

  void readBatchAxis() {
    text.a = batchAxes(number('i')) + last('a') + ", M, K";
    text.b = batchAxes(number('i')) + last('b') + ", K, N";
    if (message_.mentions("attention") && number('b') > 0 && number('a') % number('b') == 0) {
      note(
          "If these are {} query heads and {} key/value heads, pass enable_gqa=True, or repeat "
          "each key/value head {} times.",
          last('a'), last('b'), number('a') / number('b'));
    } else if (reading.library == "PyTorch") {
      note(
          "Elementwise operations such as + give this message too. It is read as a product's batch "
          "axis.");
    }
  }

  void readSummedAxes() {
    const Index axisA = number('i', 1), axisB = number('j', 0);
    text.transposeB = axisB > 0 && message_.mentions("transpose_y=True");
    text.a = axisA == 0 ? last('a') : batchAxes(axisA - 1) + "M, " + last('a');
    text.b = text.transposeB ? batchAxes(axisB - 1) + "N, " + last('b')
                             : batchAxes(axisB) + last('b') + ", N";
  }

  void readBias() {
    Sizes rows = captures_.at('o');
    rows.back() = "K";
    text.a = joined(rows);
    text.b = "K, " + last('o');
    text.addend = joined(captures_.at('c'));
    note("expand and assignments give this message too. It is read as the addend C of addmm.");
  }

  /// Graphs list the flags, and a traceback may show them in the line that made the call.
  void findFlags() {
    const auto isSet = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::any_of(names, [&](std::string_view name) {
        return message_.mentions(fmt::format("{}=true", name));
      });
    };
    text.transposeA = isSet({"transpose_a", "adjoint_a", "adj_x"});
    text.transposeB = isSet({"transpose_b", "adjoint_b", "adj_y"});
    if (text.transposeA || text.transposeB || !multiplies(text)) return;
    text.transposeB = true;
    if (multiplies(text)) std::swap(text.transposeA, text.transposeB);
    note(
        "These shapes multiply as they stand, so the call must transpose one. It is taken to be "
        "{}.",
        text.transposeA ? "A" : "B");
  }

  Result<void> readEinsum(Remark remark) {
    Sizes a = captures_.at('a'), b = captures_.at('b');
    const std::string source = message_.equation();
    if (source.empty()) {
      note(
          "The einsum's equation is not in the text, so a plain product is assumed. Paste the "
          "whole traceback.");
      if (remark != Remark::Einsum) text.a = "M, " + last('a');
      if (remark != Remark::Einsum) text.b = b[std::min<size_t>(number('j'), b.size() - 1)] + ", N";
      return {};
    }
    const Equation equation = Equation::parse(source);
    if (remark == Remark::EinsumLabel) {
      a = labelledSizes(equation.a, last('*')[0], last('a'));
      b = labelledSizes(equation.b, last('*')[0], last('b'));
    } else if (remark == Remark::EinsumAxis) {
      // After an ellipsis, labels are counted from the right.
      const size_t axis = std::min<size_t>(number('j'), b.size() - 1);
      const size_t at = axis < equation.b.find('.') ? axis : axis + equation.b.size() - b.size();
      a = labelledSizes(equation.a, at < equation.b.size() ? equation.b[at] : '.', last('a'));
    }
    MATLENS_TRY(const EinsumProduct product, asProduct(equation, a, b));
    text = product.text;
    if (product.rearranged)
      note("The axes of '{}' are shown in the order of a matrix product, some of them merged.",
           source);
    return {};
  }

  const MessageText& message_;
  std::map<char, Sizes> captures_;
};

Result<MessageReading> readKnown(const MessageText& message, const KnownMessage& known,
                                 Match match) {
  Reader reader(message, known, std::move(match));
  MATLENS_CHECK(reader.apply(known.remark));
  if (reader.text.dialect.empty()) reader.text.dialect = known.dialect;
  return std::move(reader.reading);
}

Result<MessageReading> readUnknown(const MessageText& message) {
  const std::vector<Sizes> shapes = message.shapes();
  constexpr std::array<std::string_view, 6> hints{"matmul", "matrix", "multipl",
                                                  "gemm",   "bmm",    "dot"};
  if (shapes.size() < 2 ||
      std::ranges::none_of(hints, [&](auto hint) { return message.mentions(hint); })) {
    return fail(
        ErrorCode::BadArgument,
        "No shapes of a matrix product were found in the text. Paste the whole error from PyTorch, "
        "NumPy, TensorFlow, JAX, ONNX Runtime or Paddle.");
  }
  return MessageReading{
      "",
      {.a = joined(shapes[shapes.size() - 2]), .b = joined(shapes.back())},
      {"The wording is not a known one, so its last two shapes are taken as A and B."}};
}

Result<MessageReading> readLast(const MessageText& message) {
  const KnownMessage* best = nullptr;
  Match match;
  for (const KnownMessage& known : knownMessages()) {
    if (auto found = message.find(known.pattern); found && found->end > match.end) {
      best = &known;
      match = std::move(*found);
    }
  }
  for (const auto& [library, pattern, meaning] : shapelessMessages()) {
    if (const auto found = message.find(pattern); found && found->end > match.end) {
      return fail(ErrorCode::BadArgument,
                  "This message from {} gives no shapes. It means that {}. Print both shapes and "
                  "enter them as A and B.",
                  library, meaning);
    }
  }
  return best != nullptr ? readKnown(message, *best, std::move(match)) : readUnknown(message);
}

}  // namespace

Result<MessageReading> readErrorMessage(std::string_view message) {
  MATLENS_TRY(
      MessageReading reading,
      readLast(MessageText(message.substr(message.size() - std::min(message.size(), readBytes)))));
  MATLENS_TRY(const Problem problem, inField("", parseOpenProblem(reading.text)));
  const auto isOpen = [](const Operand& operand) {
    return !std::ranges::all_of(operand.sizes(), &SymbolicSize::isKnown);
  };
  if (isOpen(problem.a) || isOpen(problem.b)) {
    reading.notes.insert(
        reading.notes.begin(),
        fmt::format("The message does not give the whole shape of {}. The sizes that it lacks are "
                    "shown as unknowns, and there may be more axes.",
                    !isOpen(problem.b)  ? "A"
                    : isOpen(problem.a) ? "A or B"
                                        : "B"));
  }
  if (infer(problem).plan) {
    reading.notes.emplace_back(
        "As far as the message gives them, these shapes multiply. The cause is in what it leaves "
        "out.");
  }
  return reading;
}

bool looksLikeError(std::string_view text) {
  return !spellsValues(text.substr(0, text.find_first_of("\r\n"))) &&
         text.find(' ') != std::string_view::npos &&
         (text.find("Error:") != std::string_view::npos ||
          text.find("Traceback") != std::string_view::npos ||
          text.find("[ONNXRuntimeError]") != std::string_view::npos ||
          !readErrorMessage(text).value_or(MessageReading()).library.empty());
}

}  // namespace matlens
