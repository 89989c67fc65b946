#include "engine/write/amend.h"

namespace stemdb::engine {
namespace {

bool has_dependents(const Schema& schema, const Channel& channel) {
  return channel.has_labels() || channel.has_auto_scale() ||
         std::ranges::any_of(schema.fields, [&](const Field& field) {
           return std::ranges::count(field.channels, channel.name) != 0;
         });
}

bool have_same_cell(const storage::Column& one, const storage::Column& other) {
  return one.has(0) == other.has(0) && std::ranges::equal(one.bytes({0, 1}), other.bytes({0, 1}));
}

void set_cell(storage::Column& cells, std::size_t row, const storage::Column& one) {
  storage::Column changed;
  changed.append(cells, storage::RowRange{0, row});
  changed.append(one, storage::RowRange{0, 1});
  changed.append(cells, storage::RowRange{row + 1, cells.size()});
  cells = std::move(changed);
}

}  // namespace

bool amend(Draft& draft, const storage::Rows& stored, const storage::Rows& fresh) {
  if (stored.times != fresh.times || stored.ends != fresh.ends) return false;
  const Schema& schema = draft.catalog().schema;
  std::vector<std::size_t> columns;
  for (const Channel& channel : schema.channels) {
    const std::size_t column = draft.catalog().column_of(channel);
    if (have_same_cell(stored.columns[column], fresh.columns[column])) continue;
    if (has_dependents(schema, channel)) return false;
    columns.push_back(column);
  }
  storage::RowSet event;
  event.add(stored.position(0));
  draft.table_writer(storage::TableId::events)
      .edit([&](const storage::Extent& part) { return event.may_meet(part); },
            [&](storage::Rows& rows) {
              const std::size_t row = std::ranges::find(rows.ids, stored.ids[0]) - rows.ids.begin();
              if (row == rows.size()) return false;
              for (const std::size_t column : columns)
                set_cell(rows.columns[column], row, fresh.columns[column]);
              return !columns.empty();
            });
  return true;
}

}  // namespace stemdb::engine
