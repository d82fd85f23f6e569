#include "engine/messages/intake.h"

#include <map>
#include <sstream>

#include "engine/core/text.h"
#include "engine/io/contents.h"
#include "engine/io/nested_list.h"
#include "engine/io/open.h"

namespace matlens {
namespace {

/// A one-line field holds 32,767 characters, and a value takes some 20.
constexpr Index mostPastedValues = 1500;
constexpr size_t longestLine = 20 * mostPastedValues;

std::string withSingleSpaces(const std::string& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
  return line;
}

}  // namespace

size_t nextFreeField(const ProblemText& text) {
  size_t next = 0;
  while (next < 2 && namesFile(text.*tensorFields[next])) ++next;
  return next;
}

std::optional<ProblemText> withNamedTensors(ProblemText text, const std::string& path) {
  constexpr std::array<std::pair<std::string_view, TextField>, 4> roles{
      {{"a", &ProblemText::a},
       {"b", &ProblemText::b},
       {"c", &ProblemText::addend},
       {"out", &ProblemText::check}}};
  std::map<std::string, std::string> names;
  for (const Member& member : listTensors(path).value_or(Contents()))
    names[lowerCase(member.name)] = member.name;
  if (!names.contains("a") || !names.contains("b")) return {};
  // Beside an Out, C is the addend. Alone, it is the output, as in C = A·B.
  if (names.contains("c") && !names.contains("out")) {
    names["out"] = names["c"];
    names.erase("c");
  }
  for (const auto& [role, field] : roles) {
    const auto found = names.find(std::string(role));
    text.*field = found == names.end() ? "" : path + ":" + found->second;
  }
  return text;
}

bool holdsValues(const std::string& pasted) {
  return spellsValues(pasted) || trimmed(pasted).find('\t') != std::string::npos;
}

bool fitsOneLine(const std::string& pasted) {
  return trimmed(pasted).find_first_of("\t\r\n") == std::string::npos &&
         pasted.size() < longestLine;
}

Result<std::string> valuesOnOneLine(const std::string& pasted) {
  const bool isList = isNestedList(pasted);
  // A single row of cells has no line break to show that it is not a shape.
  MATLENS_TRY(const TensorFile values,
              openTensor(isList || spellsValues(pasted) ? pasted : "#\n" + pasted));
  if (elementCount(values.shape) > mostPastedValues) {
    return fail(
        ErrorCode::Limit,
        "Up to {} values can be pasted, and these are {}. Save them as a .csv or .npy file.",
        formatCount(mostPastedValues), formatCount(elementCount(values.shape)));
  }
  // A printout keeps its own words, which may name its type.
  return isList ? withSingleSpaces(pasted) : toNestedList(values);
}

}  // namespace matlens
