#include "io/read/row_reader.h"

#include <algorithm>

#include "io/text/column_names.h"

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
      rows.faults.push_back({.line = is_document ? items : lines_.number(), .cause = fault.what()});
    }
  }
  if (!options_.missing.empty()) apply_missing(rows);
  return has_any();
}

void RowReader::apply_missing(RowChunk& rows) const {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    auto words = missing_words_of(columns[column], options_);
    words.insert(words.end(), options_.missing.begin(), options_.missing.end());
    for (const RowChunk::Row& row : rows.rows) {
      if (column >= row.width) continue;
      RowChunk::Slot& slot = rows.slots[row.first_slot + column];
      if (slot.type < Cell::Type::strings && std::ranges::count(words, rows.text_of(slot)) > 0)
        slot = {.at = slot.at, .size = slot.size, .declared = true};
    }
  }
}

std::vector<std::string> missing_words_of(const std::string& column, const ImportOptions& options) {
  std::vector<std::string> words;
  for (const std::string& each : options.missing) {
    const std::size_t equals = each.find('=');
    if (equals != std::string::npos && name_key(each.substr(0, equals)) == name_key(column))
      words.push_back(each.substr(equals + 1));
  }
  return words;
}

const Cell* ArrayReader::read(const RowChunk& rows, RowChunk::Slot slot) {
  if (slot.type >= Cell::Type::strings) return &rows.arrays[slot.at];
  const auto text = rows.text_of(slot);
  if (slot.type != Cell::Type::untyped ||
      !(text.ends_with(']') || text.ends_with('}') || text.ends_with(')')))
    return nullptr;
  return (json_ ? *json_ : json_.emplace()).read_array(text, array_) ? &array_ : nullptr;
}

}  // namespace stemdb::io
