#include "engine/messages/pattern.h"

#include <algorithm>

#include "engine/core/shape.h"
#include "engine/core/text.h"

namespace matlens {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view digits = "0123456789";
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
constexpr size_t longestSkip = 400;  // A long sentence, but not the next error of a log.

bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// Keeps a space only between two digits.
std::string squeezed(std::string_view text) {
  std::string kept;
  bool afterBlank = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\x1b[")) {
      at = std::min(text.find_first_not_of("0123456789;", at + 2), text.size());
    } else if (static_cast<unsigned char>(text[at]) <= ' ') {
      afterBlank = true;
    } else if (text.substr(at).starts_with("\u00a0") || text.substr(at).starts_with("\\n")) {
      afterBlank = true;
      ++at;
    } else {
      if (afterBlank && isDigit(text[at]) && !kept.empty() && isDigit(kept.back())) kept += ' ';
      kept += text[at];
      afterBlank = false;
    }
  }
  return kept;
}

}  // namespace

MessageText::MessageText(std::string_view text) : text_(squeezed(text)), lower_(lowerCase(text_)) {}

std::optional<Sizes> MessageText::takeSizes(size_t& at) const {
  std::string_view rest = std::string_view(lower_).substr(at, 32 * maxRank);
  const char* start = rest.data();
  const auto take = [&](std::string_view token) {
    if (!rest.starts_with(token)) return false;
    rest.remove_prefix(token.size());
    return true;
  };
  take(" ");
  // What stands before a bracket: `float32[2,3]`, `paddle.Size([2,3])`; at most 13 letters.
  if (rest.find_first_of(letters) == 0 && rest.find_first_of("[(") < 14) {
    rest.remove_prefix(rest.find_first_of("[("));
  }
  int brackets = 0;
  while (brackets < 2 && (take("[") || take("(") || take("{"))) ++brackets;

  Sizes sizes;
  do {
    if (take("?") || take("none") || take("-1")) {
      sizes.emplace_back("?");
      continue;
    }
    const size_t name = brackets > 0 && rest.starts_with('s') ? 1 : 0;  // PyTorch's symbol s0.
    const std::string_view size = rest.substr(0, rest.find_first_not_of(digits, name));
    if (size.size() == name) break;
    sizes.emplace_back(size);
    take(size);
  } while ((brackets > 0 && take(",")) || (rest.find_first_of(digits) == 1 && take("x")));
  for (; brackets > 0; --brackets) {
    if (!take("]") && !take(")") && !take("}")) return {};
  }
  if (sizes.empty()) return {};
  at += rest.data() - start;
  return sizes;
}

std::optional<Match> MessageText::matchAt(size_t at, std::string_view pattern) const {
  Match match;
  while (!pattern.empty()) {
    if (pattern[0] == '{') {
      if (at == text_.size()) return {};
      const auto sizes = pattern[1] == '*' ? Sizes{text_.substr(at++, 1)} : takeSizes(at);
      if (!sizes) return {};
      match.captures[pattern[1]] = *sizes;
      pattern.remove_prefix(3);
      continue;
    }
    const bool skips = pattern[0] == '~';
    pattern.remove_prefix(skips ? 1 : 0);
    const std::string_view words = pattern.substr(0, pattern.find_first_of("{~"));
    const size_t found =
        std::string_view(lower_).substr(at, words.size() + (skips ? longestSkip : 0)).find(words);
    if (found == npos) return {};
    at += found + words.size();
    pattern.remove_prefix(words.size());
  }
  match.end = at;
  return match;
}

std::optional<Match> MessageText::find(std::string_view pattern) const {
  const std::string plain = lowerCase(squeezed(pattern));
  const std::string opening = plain.substr(0, plain.find_first_of("{~"));
  for (size_t at = lower_.rfind(opening); at != npos;
       at = at > 0 ? lower_.rfind(opening, at - 1) : npos) {
    if (auto match = matchAt(at, plain)) return match;
  }
  return {};
}

std::string MessageText::equation() const {
  constexpr std::string_view parts = "abcdefghijklmnopqrstuvwxyz.,";
  std::string last;
  for (size_t arrow = lower_.find("->"); arrow != npos; arrow = lower_.find("->", arrow + 2)) {
    const size_t open = arrow > 0 ? lower_.find_last_not_of(parts, arrow - 1) : npos;
    const size_t close = lower_.find_first_not_of(parts, arrow + 2);
    if (open == npos || close == npos || close - open > 3 * maxRank) continue;
    const std::string found = text_.substr(open + 1, close - open - 1);
    if ((text_[open] == '"' || text_[open] == '\'') && std::ranges::count(found, ',') == 1 &&
        found.find(',') < found.find("->")) {
      last = found;
    }
  }
  return last;
}

std::vector<Sizes> MessageText::shapes() const {
  std::vector<Sizes> found;
  for (size_t at = lower_.find_first_of("[({"); at != npos; at = lower_.find_first_of("[({", at)) {
    const std::optional<Sizes> sizes = takeSizes(at);
    if (!sizes) ++at;
    if (sizes && sizes->size() > 1) found.push_back(*sizes);
  }
  return found;
}

}  // namespace matlens
