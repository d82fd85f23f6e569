#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace matlens {

/// Writes a document as HTML or Markdown. Whatever text it is given stays text.
class Markup {
 public:
  enum class Format { Html, Markdown };
  using Rows = std::vector<std::vector<std::string>>;

  explicit Markup(Format format) : html_(format == Format::Html) {}

  void heading(int level, std::string_view text);
  void paragraph(std::string_view text);
  void list(const std::vector<std::string>& items);
  /// The first row holds the headings.
  void table(const Rows& rows);
  void code(std::string_view text);
  void image(std::string_view url, std::string_view description);

  const std::string& text() const { return text_; }

 private:
  std::string element(std::string_view tag, std::string_view text) const;

  bool html_;
  std::string text_;
};

/// Escaped for HTML or XML, in an element or in an attribute.
std::string htmlText(std::string_view text);

/// A whole page around a body of HTML.
std::string htmlPage(std::string_view title, std::string_view body, bool dark);

}  // namespace matlens
