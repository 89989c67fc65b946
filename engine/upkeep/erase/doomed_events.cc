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
    add(source, rows);
    rows.truncate(0);
  }
  if (!deletion.selection) return;
  query::scan_rows(source, {deletion.selection->interval, deletion.selection->where},
                   [&](const storage::Rows& some) { add(source, some); });
}

void DoomedEvents::add(const query::Source& source, const storage::Rows& rows) {
  const storage::Layout& layout = source.catalog.layout;
  for (const Channel& channel : source.catalog.schema.channels) {
    const std::size_t column = source.catalog.column_of(channel);
    if (channel.has_auto_scale() && !sampled.contains(column) &&
        storage::concerns_sample(source.shelf({storage::ShelfKind::scale_samples}), column, rows))
      sampled.insert(column);
  }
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

}  // namespace stemdb::engine::upkeep
