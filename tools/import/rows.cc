#include "tools/import/rows.h"

#include "tools/formats/text.h"

namespace stemdb::tools {

void Rows::clear() {
  rows.clear();
  slots.clear();
  text.clear();
  arrays.clear();
  array_bytes = 0;
  faults.clear();
}

bool RowReader::read(Rows& rows) {
  rows.clear();
  while (!rows.full() && read_row(rows)) {
  }
  return !rows.rows.empty() || !rows.faults.empty();
}

std::unique_ptr<RowReader> open_rows(LineReader& lines, const ImportOptions& options) {
  const auto head = lines.head();
  std::string_view first;
  for (std::size_t i = options.skip_lines.value_or(0); i < head.size(); ++i) {
    const auto line = trim(without_ending(head[i]));
    const bool comment =
        first.starts_with('#') || first.starts_with("//") || first.starts_with('`');
    if (first.empty() || (comment && line.starts_with("{\""))) first = line;
  }
  if (head.empty()) throw std::runtime_error(lines.input().name() + " is empty");
  if (options.syntax != ImportOptions::Syntax::csv && (first == "[" || first.starts_with("[{"))) {
    lines.refuse(1, "this is one JSON array; `jq -c '.[]'` turns it into JSON Lines");
  }
  const bool json =
      options.syntax ? options.syntax == ImportOptions::Syntax::jsonl : first.starts_with('{');
  return json ? open_json_rows(lines, options) : open_csv_rows(lines, options);
}

}  // namespace stemdb::tools
