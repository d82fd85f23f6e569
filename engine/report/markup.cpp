#include "engine/report/markup.h"

#include "engine/core/text.h"

namespace matlens {

std::string htmlText(std::string_view text) {
  std::string escaped(text);
  for (const auto& [from, to] :
       {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
    escaped = replaceAll(std::move(escaped), from, to);
  return escaped;
}

namespace {

/// On one line. Brackets make a link only with what follows them, so shapes stay easy to read.
std::string markdownText(std::string_view text) {
  std::string escaped;
  const size_t first = text.find_first_not_of(" \t\r\n0123456789");
  for (size_t i = 0; i < text.size(); ++i) {
    const auto isIn = [&](std::string_view letters) {
      return letters.find(text[i]) != std::string_view::npos;
    };
    const bool startsBlock = i == first && isIn("-+=.)") &&
                             (i + 1 == text.size() || text[i + 1] == ' ' || text[i + 1] == text[i]);
    const bool makesLink = i > 0 && text[i - 1] == ']' && isIn("(:[");
    if (isIn("<&")) {
      escaped += htmlText(text.substr(i, 1));
    } else if (isIn(" \t\r\n")) {
      if (!escaped.empty()) escaped += ' ';
    } else {
      if (startsBlock || makesLink || isIn("\\`*_>|#~$@")) escaped += '\\';
      escaped += text[i];
    }
  }
  return escaped;
}

}  // namespace

std::string Markup::element(std::string_view tag, std::string_view text) const {
  return html_ ? fmt::format("<{0}>{1}</{0}>", tag, htmlText(text)) : markdownText(text);
}

void Markup::heading(int level, std::string_view text) {
  text_ += (html_ ? "" : std::string(level, '#') + " ") + element(fmt::format("h{}", level), text) +
           "\n\n";
}

void Markup::paragraph(std::string_view text) { text_ += element("p", text) + "\n\n"; }

void Markup::list(const std::vector<std::string>& items) {
  if (items.empty()) return;
  if (html_) text_ += "<ul>\n";
  for (const std::string& item : items) text_ += (html_ ? "" : "- ") + element("li", item) + "\n";
  text_ += html_ ? "</ul>\n\n" : "\n";
}

void Markup::table(const Rows& rows) {
  if (html_) text_ += "<table>\n";
  for (const auto& row : rows) {
    const bool isHeader = &row == rows.data();
    text_ += html_ ? "<tr>" : "| ";
    for (const std::string& cell : row)
      text_ += element(isHeader ? "th" : "td", cell) + (html_ ? "" : " | ");
    text_ += html_ ? "</tr>\n" : "\n";
    if (isHeader && !html_)
      text_ += fmt::format("|{}|\n", fmt::join(std::vector<std::string>(row.size(), "---"), "|"));
  }
  text_ += html_ ? "</table>\n\n" : "\n";
}

void Markup::code(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  text_ += (html_ ? element("pre", text) : fmt::format("{0}sh\n{1}\n{0}", fence, text)) + "\n\n";
}

void Markup::image(std::string_view url, std::string_view description) {
  // In Markdown, an unmatched bracket in the description would end it.
  text_ +=
      html_ ? fmt::format("<img src=\"{}\" alt=\"{}\">\n\n", htmlText(url), htmlText(description))
            : fmt::format("![picture]({})\n\n", url);
}

std::string htmlPage(std::string_view title, std::string_view body, bool dark) {
  constexpr std::string_view style = R"(
body { font: 15px/1.5 Inter, system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1.5em; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; } h2 { margin-top: 1.6em; } h3 { margin: 1.2em 0 0; } p, ul { margin: 0.4em 0; }
table { border-collapse: collapse; margin: 0.6em 0; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: 0.3em 1.3em 0.3em 0; border-bottom: 1px solid #8884; }
th { font-size: 13px; font-weight: 500; opacity: 0.75; }
pre { background: #8882; padding: 0.8em 1em; border-radius: 6px; white-space: pre-wrap; }
img { width: 100%; box-sizing: border-box; border: 1px solid #8884; border-radius: 6px; }
)";
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="{}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{} – Matlens</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     dark ? "dark" : "light", htmlText(title), style, body);
}

}  // namespace matlens
