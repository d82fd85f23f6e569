#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace matlens {

/// The sizes of a shape as a message gives them: digits, or a name where it gives none.
using Sizes = std::vector<std::string>;

struct Match {
  size_t end = 0;
  std::map<char, Sizes> captures;
};

/// Pasted text without its colours and blanks, so that it matches however a terminal wrapped it.
class MessageText {
 public:
  explicit MessageText(std::string_view text);

  /// The last place where `pattern` fits, in any letter case. In it `{a}` takes a number or a
  /// shape, `{*}` takes any one letter as capture `*`, and `~` skips a few words.
  std::optional<Match> find(std::string_view pattern) const;
  bool mentions(std::string_view words) const { return find(words).has_value(); }

  /// The last einsum equation of two operands: "bik,bkj->bij". Empty if there is none.
  std::string equation() const;
  /// Everything in brackets that could be a shape, in order.
  std::vector<Sizes> shapes() const;

 private:
  std::optional<Match> matchAt(size_t at, std::string_view pattern) const;
  std::optional<Sizes> takeSizes(size_t& at) const;

  std::string text_, lower_;
};

}  // namespace matlens
