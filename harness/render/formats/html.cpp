#include "render/formats/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "base/input/encoding.hpp"
#include "base/text.hpp"
#include "render/assets/assets.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t rows_at_a_glance = 15;

const char* cell_class(const Column& column) {
  return column.align == Align::right ? R"( class="number")" : "";
}

// A verdict or a status that calls for attention has a colour too.
const char* cell_class(const Column& column, const std::string& text) {
  if (column.title != "verdict" && column.title != "status") return cell_class(column);
  const auto is = [&](std::initializer_list<const char*> words) {
    return std::ranges::any_of(words, [&](const char* word) { return text.starts_with(word); });
  };
  if (is({"slower", "broken", "wrong_result", "launch_error", "crashed", "timeout"}))
    return R"( class="fail")";
  return is({"undecided", "missing", "not_run"}) ? R"( class="open")" : "";
}

std::string headline_html(const Document& document) {
  const std::string headline = "<h1>" + html_text(document.headline) + "</h1>";
  if (!document.outcome) return headline;
  const auto [css_class, word] =
      document.outcome == ExitCode::fine         ? std::pair("pass", "\u2713 Pass")
      : document.outcome == ExitCode::no_verdict ? std::pair("open", "? No verdict")
                                                 : std::pair("fail", "\u2717 Fail");
  return fmt::format(R"(<header class="{}"><p>{}</p>{}</header>)", css_class, word, headline);
}

std::vector<std::size_t> columns_with_text(const Table& table) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const auto has_text = [&](const auto& row) {
      return column < row.size() && !row[column].empty();
    };
    if (std::ranges::any_of(table.rows, has_text)) columns.push_back(column);
  }
  return columns;
}

std::string paragraphs(const std::vector<std::string>& lines, std::string_view css_class) {
  std::string html;
  for (const std::string& line : lines) {
    html += fmt::format("<p class=\"{}\">{}</p>\n", css_class, html_text(line));
  }
  return html;
}

std::string html_table(const Table& table) {
  if (table.rows.empty()) return "";
  std::string head;
  const std::vector<std::size_t> shown = columns_with_text(table);
  for (const std::size_t index : shown) {
    const Column& column = table.columns[index];
    head += fmt::format("<th scope=\"col\"{}>{}</th>", cell_class(column), html_text(column.title));
  }
  const bool sortable = table.interactive || table.rows.size() > rows_at_a_glance;
  std::string html = fmt::format(R"(<div class="scroll" tabindex="0"><table class="{}">)",
                                 sortable ? "sortable" : "plain");
  html += "<thead><tr>" + head + "</tr></thead><tbody>\n";
  for (const std::vector<std::string>& row : table.rows) {
    html += "<tr>";
    for (const std::size_t index : shown) {
      const std::string text = index < row.size() ? row[index] : "";
      html += fmt::format("<td{}>{}</td>", cell_class(table.columns[index], text), html_text(text));
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

}  // namespace

std::string html_text(std::string_view text) {
  constexpr std::string_view markup = "&<>\"'";
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string html;
  for (const char next : to_utf8(printable(text))) {
    if (const std::size_t index = markup.find(next); index != std::string_view::npos) {
      html += entities.at(index);
    } else {
      html += next;
    }
  }
  for (const char* forbidden : {"\ufffe", "\uffff"}) boost::replace_all(html, forbidden, "\ufffd");
  return html;
}

std::string html_grid(std::string_view items_html) {
  return fmt::format("<div class=\"grid\">\n{}</div>\n", items_html);
}

std::string html_chooser(std::string_view label, const std::vector<Choice>& choices) {
  std::string html = fmt::format("<div class=\"chooser\" data-label=\"{}\">\n", html_text(label));
  for (const Choice& choice : choices) {
    html += fmt::format("<div><h3>{}</h3>\n{}</div>\n", html_text(choice.title), choice.body_html);
  }
  return html + "</div>\n";
}

std::string html_page(const Document& document) {
  std::string body_html;
  for (const auto& [title, note, table, picture_html] : document.sections) {
    body_html += fmt::format("<section>\n<h2>{}</h2>\n{}{}{}</section>\n", html_text(title),
                             note.empty() ? "" : paragraphs({note}, "note"), picture_html,
                             html_table(table));
  }
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0} - warpgauge</title>
<style>
{1}{2}</style>
</head>
<body>
<main>
{7}
{3}{4}{5}</main>
<script>
{6}</script>
</body>
</html>
)",
      html_text(document.headline), chart_css, page_css, paragraphs(document.summary, "summary"),
      paragraphs(document.warnings, "warning"), body_html, page_js, headline_html(document));
}

}  // namespace warpgauge
