#include "io/infer/column.h"

#include "io/text/column_names.h"

namespace stemdb::io {

std::optional<std::size_t> find_column(const Columns& columns, std::string_view name,
                                       bool taken_too) {
  const std::string key = name_key(name);
  std::optional<std::size_t> similar;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].key != key) continue;
    const bool usable = !columns[i].taken || (taken_too && !is_output_column(columns[i].name));
    if (columns[i].name == name) return usable ? std::optional{i} : std::nullopt;
    if (usable && !similar) similar = i;
  }
  return similar;
}

ColumnIndexes find_columns(const Columns& columns, const std::vector<std::string>& names,
                           bool taken_too) {
  ColumnIndexes indexes;
  for (const std::string& name : names) {
    const auto index = find_column(columns, name, taken_too);
    if (!index) return {};
    indexes.push_back(*index);
  }
  return indexes;
}

std::vector<std::string> names_of(const Columns& columns, const ColumnIndexes& indexes) {
  std::vector<std::string> names;
  for (const std::size_t index : indexes) names.push_back(columns[index].name);
  return names;
}

FileMarks::FileMarks(const Columns& columns, char delimiter, ImportOptions::Decimal option) {
  if (option == ImportOptions::Decimal::comma) stated = ',';
  if (option == ImportOptions::Decimal::point || delimiter == 0) stated = '.';
  bool points = false;
  bool commas = false;
  for (const Column& column : columns) {
    if (column.notation->numbers * 2 < column.notation->values) continue;
    points |= column.notation->points > 0;
    commas |= column.notation->commas > 0;
  }
  if (points != commas) proven = points ? '.' : ',';
  point_is_usual = delimiter != ';' && !commas;
  comma_is_unusual = delimiter == ',' || points;
}

}  // namespace stemdb::io
