#include "engine/upkeep/erase/doomed_events.h"

#include "query/select/row_cursor.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine::upkeep {

DoomedEvents::DoomedEvents(const View& view, const Deletion& deletion) {
  const query::Source& source = view.source();
  const storage::Layout& layout = source.catalog.layout;
  storage::Rows rows{layout.size()};
  for (const EventId id : deletion.ids) {
    const auto [block, row] = view.address_of(id);
    storage::Block{source.records.get(block)}.decode(layout, {row, row + 1}, rows);
    add(layout, rows);
    rows.truncate(0);
  }
  if (!deletion.selection) return;
  query::scan_rows(source, *deletion.selection,
                   [&](const storage::Rows& some) { add(layout, some); });
}

void DoomedEvents::add(const storage::Layout& layout, const storage::Rows& rows) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!events.add(rows.position(row), rows.ends[row])) continue;
    for (std::size_t column = 0; column < layout.size(); ++column) {
      if (layout[column].shape != storage::Shape::labels) continue;
      for (const auto code : rows.columns[column].values<storage::LabelCode>(row)) {
        ++codes[column][code];
      }
    }
  }
}

std::uint64_t DoomedEvents::count(std::size_t column, storage::LabelCode code) const {
  const auto counts = codes.find(column);
  return counts != codes.end() && counts->second.contains(code) ? counts->second.at(code) : 0;
}

Census::Census(const query::Source& source, const DoomedEvents& doomed) {
  storage::for_each_block(source.records, source.table, [&](const storage::Block& block) {
    for (std::size_t number = 0; number < source.catalog.layout.size(); ++number) {
      const storage::ColumnType& type = source.catalog.layout[number];
      if (type.shape != storage::Shape::labels) continue;
      storage::Column column;
      storage::decode_column(block.column(number), type, {0, block.size()}, column);
      std::vector<std::uint64_t>& counts = counts_[number];
      for (const auto code : column.values<storage::LabelCode>({0, block.size()})) {
        if (code >= counts.size()) counts.resize(code + std::size_t{1});
        ++counts[code];
      }
    }
  });
  for (const auto& [column, codes] : doomed.codes) {
    for (const auto& [code, lost] : codes) counts_[column].at(code) -= lost;
  }
}

std::uint64_t Census::count(std::size_t column, storage::LabelCode code) const {
  const auto counts = counts_.find(column);
  return counts != counts_.end() && code < counts->second.size() ? counts->second[code] : 0;
}

}  // namespace stemdb::engine::upkeep
