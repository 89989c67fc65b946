// Tells CSV, JSON Lines and JSON documents apart by how they start.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/read/json_walker.h"
#include "io/read/row_reader.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

constexpr std::string_view json_spaces = " \t\r\n";

std::string_view past_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(json_spaces), text.size()));
}

// The start of the text below the skipped lines and the comments. `above` counts those lines.
std::string_view first_text(LineReader& lines, const ImportOptions& options, std::size_t& above) {
  const bool is_live = lines.input().is_live();
  const std::size_t skipped = options.skip_lines.value_or(0);
  std::size_t at = 0;
  for (above = 0; at < line_bytes_limit; ++above) {
    const auto text = lines.peek(at + (is_live ? 1 : 4096)).substr(at);
    const bool is_passed =
        above < skipped || (options.columns.empty() && text.find_first_of("#\r\n") == 0);
    if (!is_passed) return text;
    std::size_t end = text.find(lines.ending());
    for (std::size_t size = text.size(); end == std::string_view::npos;) {
      const auto more = lines.peek(at + size + 1).substr(at);
      if (more.size() == size || size > line_bytes_limit) return {};
      end = more.find(lines.ending(), std::exchange(size, more.size()));
    }
    at += end + 1;
  }
  return {};
}

// For a file that starts with an object. Throws if that may only wrap the rows.
bool has_an_object_a_line(LineReader& lines) {
  JsonWalker walker{std::nullopt};
  bool spans_lines = false;
  std::string_view text;
  for (std::size_t at = 0; at < line_bytes_limit; ++at) {
    if (at + 2 > text.size() && (text = lines.peek(at + 2)).size() == at) break;
    const bool was_whole = walker.is_between_documents();
    if (was_whole && json_spaces.find(text[at]) != std::string_view::npos) continue;
    if (was_whole && at != text.find('{')) return !spans_lines;
    if (text[at] == lines.ending() && !std::exchange(spans_lines, true)) {
      const auto line = trim(without_ending(text.substr(0, at)));
      if (text.substr(at + 1).starts_with('{') && !line.ends_with('[') && !line.ends_with(','))
        return true;  // Its first line is bad.
    }
    if (walker.take(text[at]) == JsonWalker::Step::malformed) break;
  }
  if (walker.arrays.empty()) return !spans_lines;
  for (std::string& path : walker.arrays) path = as_argument(path);
  refuse(
      fmt::format("{}: this is one JSON object; for the rows within it, give --array {}; if it is "
                  "one event, --format json",
                  lines.input().name(), fmt::join(walker.arrays, " or --array ")));
}

// JSON Lines below a remark, or a live input that was joined in the middle of a line.
bool has_json_below(LineReader& lines, const ImportOptions& options) {
  const std::size_t skipped = options.skip_lines.value_or(0);
  const auto head =
      options.columns.empty() ? lines.head(skipped + 2, true) : lines.head(skipped + 1);
  std::string_view first;
  for (std::size_t i = skipped; i < head.size(); ++i) {
    const auto line = trim(without_ending(head[i]));
    const bool is_stray = first.starts_with("//") || first.starts_with('`') ||
                          (lines.input().is_live() && first.ends_with('}'));
    if (first.empty() || (is_stray && line.starts_with("{\""))) first = line;
  }
  return first.starts_with('{');
}

}  // namespace

std::unique_ptr<RowReader> open_rows(LineReader& lines, const ImportOptions& options) {
  using Format = ImportOptions::Format;
  if (lines.peek(1).empty()) refuse(lines.input().name() + " is empty");
  if (options.format == Format::csv || options.format == Format::tsv)
    return open_csv_rows(lines, options);
  std::size_t above = 0;
  const auto text = past_spaces(first_text(lines, options, above));
  const bool is_array = text.starts_with('[') &&
                        past_spaces(text.substr(1)).substr(0, 1).find_first_not_of("{[]") != 0;
  const bool is_object = text.starts_with('{');
  if (!is_array && !is_object && options.format == Format::detect && !options.array &&
      !has_json_below(lines, options))
    return open_csv_rows(lines, options);

  while (lines.number() < above && lines.next()) {
  }
  const bool is_document = options.array || is_array || options.format == Format::json ||
                           (is_object && options.format == Format::detect &&
                            !lines.input().is_live() && !has_an_object_a_line(lines));
  return open_json_rows(lines, options, is_document);
}

}  // namespace stemdb::io
