// Events and mems, a line each.
#include "engine/read/cursor.h"
#include "engine/upkeep/archive/sections.h"
#include "engine/write/event_encoder.h"

namespace stemdb::engine::upkeep {

void members(Event& x, auto& member) {
  member("id", x.id)("time", x.time)("end", x.end)("values", x.values)("nodes", x.nodes);
}

void write_rows(std::shared_ptr<const View> table, std::string_view kind, ArchiveWriter& lines) {
  Cursor::Impl cursor{std::move(table), {}};
  for (Event event; cursor.next(event);) lines.put(kind, event);
}

void restore_rows(ArchiveReader& lines, std::string_view kind, storage::TableId table,
                  Draft& draft) {
  const storage::Catalog& catalog = draft.catalog();
  storage::Rows rows{catalog.layout.size()};
  while (const auto event = lines.take<Event>(kind)) {
    if (event->id == 0 || event->id >= draft.table(table).next_id) {
      refuse("id {} was never given out", event->id);
    }
    EventEncoder{catalog.schema, *event}.encode(draft, rows);
    rows.ids.push_back(event->id);
    std::size_t placed = 0;
    for (const Field& field : catalog.schema.fields) {
      storage::Column& column = rows.columns[catalog.column_of(field)];
      if (const auto node = event->nodes.find(field.name); node != event->nodes.end()) {
        column.push(storage::bytes_of_one(node->second));
        ++placed;
      } else {
        column.push_missing();
      }
    }
    if (placed != event->nodes.size()) refuse("'nodes' names a field that is not in the schema");
    if (rows.should_flush()) {
      draft.table_writer(table).insert(rows);
    }
    draft.checkpoint();
  }
  draft.table_writer(table).insert(rows);
}

}  // namespace stemdb::engine::upkeep
