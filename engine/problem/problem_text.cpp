#include "engine/problem/problem_text.h"

#include <fmt/format.h>

#include <span>

#include "engine/core/shape_text.h"
#include "engine/core/text.h"
#include "engine/io/open.h"

namespace matlens {

std::string shellQuoted(const std::string& word) {
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_,./=+-:";
  if (!word.empty() && word.find_first_not_of(safe) == std::string::npos) return word;
  return "'" + replaceAll(word, "'", R"('\'')") + "'";
}

ProblemText withSize(ProblemText text, const std::string& name, std::optional<Index> size) {
  const std::string entry = size ? fmt::format("{}={}", name, *size) : name;
  bool found = false;
  for (std::string* field : {&text.a, &text.b, &text.addend, &text.dimensions}) {
    NameScope scope;
    Result<NamedShape> shape = parseOpenShape(*field, scope);
    if (!shape || namesFile(*field)) continue;
    bool labelled = false;
    for (size_t axis = 0; axis < shape->names.size(); ++axis) {
      if (shape->names[axis] != name || shape->sources[axis] == name) continue;
      shape->sources[axis] = entry;
      labelled = found = true;
    }
    if (field == &text.dimensions) std::erase(shape->sources, name);
    if (labelled) *field = shape->sources.empty() ? "" : joinAxes(shape->sources, shape->dtype);
  }
  if (size && !found) text.dimensions += (trimmed(text.dimensions).empty() ? "" : ", ") + entry;
  return text;
}

ProblemText withAbsolutePaths(ProblemText text) {
  for (std::string* operand : {&text.a, &text.b, &text.addend, &text.check}) {
    if (namesFile(*operand)) *operand = withAbsolutePath(*operand);
  }
  return text;
}

std::string toArguments(const ProblemText& text) {
  std::string line = shellQuoted(text.a) + " " + shellQuoted(text.b);
  for (const auto& field : flagFields) {
    if (text.*field.member) line += fmt::format(" --{}", field.name);
  }
  for (const auto& field : std::span(textFields).subspan(2)) {
    const std::string value(trimmed(text.*field.member));
    if (value.empty()) continue;
    line += fmt::format(" --{}{}{}", field.name, value[0] == '-' ? '=' : ' ', shellQuoted(value));
  }
  return line;
}

}  // namespace matlens
