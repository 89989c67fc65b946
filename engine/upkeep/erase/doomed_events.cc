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
  query::RowCursor cursor{source, *deletion.selection};
  for (; cursor.next(rows, storage::max_block_rows) != 0; rows.truncate(0)) add(layout, rows);
}

void DoomedEvents::add(const storage::Layout& layout, const storage::Rows& rows) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!ids.insert(rows.ids[row])) continue;
    extent.include(rows.extent({row, row + 1}));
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

void DoomedEvents::remove(Draft& draft) const {
  const auto concerns = [&](const storage::Extent& part) {
    return part.min_time <= extent.max_time && extent.min_time <= part.max_time &&
           ids.may_meet(part.min_id, part.max_id);
  };
  draft.table_writer(storage::TableId::events).edit(concerns, [&](storage::Rows& rows) {
    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      if (!ids.contains(rows.ids[row])) kept.push_back(row);
    }
    if (kept.size() == rows.size()) return false;
    storage::Rows rest{rows.columns.size()};
    rest.append(rows, kept);
    rows = std::move(rest);
    return true;
  });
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
