#include "io/read/row_reader.h"

#include "io/text/text.h"

namespace stemdb::io {

bool RowReader::read(RowChunk& rows) {
  rows.rows.clear();
  rows.slots.clear();
  rows.text.clear();
  rows.arrays.clear();
  rows.array_bytes = 0;
  rows.faults.clear();
  const auto has_any = [&] { return !rows.rows.empty() || !rows.faults.empty(); };
  while (!rows.full() && !(has_any() && lines_.would_wait())) {
    try {
      if (!read_row(rows)) break;
    } catch (const BadRow& fault) {
      rows.faults.push_back({.line = lines_.number(), .cause = fault.what()});
    }
  }
  return has_any();
}

const Cell* ArrayReader::read(const RowChunk& rows, RowChunk::Slot slot) {
  if (slot.type >= Cell::Type::strings) return &rows.arrays[slot.at];
  const auto text = rows.text_of(slot);
  if (slot.type != Cell::Type::untyped || !text.starts_with('[')) return nullptr;
  return (json_ ? *json_ : json_.emplace()).read_array(text, array_) ? &array_ : nullptr;
}

std::unique_ptr<RowReader> open_rows(LineReader& lines, const ImportOptions& options) {
  using Format = ImportOptions::Format;
  const std::size_t skipped = options.skip_lines.value_or(0);
  auto head = lines.head(skipped + 1);
  if (head.size() > skipped && !head[skipped].starts_with('{') && options.columns.empty())
    head = lines.head(skipped + 2, true);  // A header and a row.
  std::string_view first;
  for (std::size_t i = skipped; i < head.size(); ++i) {
    const auto line = trim(without_ending(head[i]));
    const bool comment =
        first.starts_with('#') || first.starts_with("//") || first.starts_with('`');
    const bool joined_midway = lines.input().is_live() && first.ends_with('}');
    if (first.empty() || ((comment || joined_midway) && line.starts_with("{\""))) first = line;
  }
  if (head.empty()) refuse(lines.input().name() + " is empty");
  if (options.format != Format::csv && (first == "[" || first.starts_with("[{"))) {
    lines.refuse(1, "this is one JSON array; `jq -c '.[]'` turns it into JSON Lines");
  }
  const bool json =
      options.format == Format::detect ? first.starts_with('{') : options.format == Format::jsonl;
  return json ? open_json_rows(lines, options) : open_csv_rows(lines, options);
}

}  // namespace stemdb::io
