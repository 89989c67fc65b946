// Backup and compaction: both write a commit's live records afresh, so nothing deleted follows.
#include "engine/read/access.h"
#include "engine/upkeep/new_store.h"
#include "query/select/row_cursor.h"
#include "storage/columns/block.h"
#include "storage/table/run_builder.h"

namespace stemdb {
namespace {

using engine::Draft;
using engine::upkeep::NewStore;

// As one run of full blocks.
void copy_table(const query::Source& source, Draft& draft, storage::Table& table) {
  table.next_id = source.table.next_id;
  query::RowCursor cursor{source, {}};
  storage::RunBuilder builder{draft.records(), source.catalog.layout};
  storage::Rows rows{source.catalog.layout.size()};
  for (; cursor.next(rows, 2 * storage::max_block_rows) != 0; rows.truncate(0)) {
    builder.add(rows, rows.all());
  }
  if (const auto run = builder.finish()) table.runs.push_back(*run);
  storage::expect(table.extent().rows == source.table.extent().rows, "a table lacks rows");
}

void copy_shelf(const storage::Shelf& shelf, Draft& draft, storage::ShelfWriter& copy) {
  copy.set_counter(shelf.counter());
  shelf.for_each([&](std::uint64_t index, storage::Ref ref) {
    const storage::Record record = shelf.records().get(ref);
    copy.put(index, record.head(), record.payload());
    draft.checkpoint();
  });
}

Contents copy_commit(const engine::View& view, NewStore& target) {
  const query::Source& source = view.source();
  Draft& draft = target.draft();
  draft.set_properties(storage::read_properties(source.records, source.root.properties));
  engine::upkeep::copy_labels(
      source, draft, [](std::size_t /*column*/, storage::LabelCode /*code*/) { return true; });
  for (const auto& [id, root] : source.root.shelves) {
    if (std::ranges::count(storage::label_shelves, id.kind) == 0)
      copy_shelf(source.shelf(id), draft, draft.shelf(id));
  }
  for (const auto table : {storage::TableId::events, storage::TableId::mems}) {
    copy_table(view.of(table)->source(), draft, draft.table(table));
  }
  return target.commit();
}

// `file` is the one that the view reads, if any.
Contents save(const engine::View& view, const storage::File* file,
              const std::filesystem::path& target) {
  engine::upkeep::expect_unused(target);
  if (file != nullptr) engine::upkeep::expect_spared(file->path(), target);
  NewStore made{target, view.catalog()};
  const Contents contents = copy_commit(view, made);
  if (file != nullptr) made.file().copy_permissions(*file);
  made.publish();
  return contents;
}

}  // namespace

Contents backup(const std::filesystem::path& store, const std::filesystem::path& target) {
  const auto source = engine::open_sound(store);
  return save(*engine::view_of(source), &source->file(), target);
}

Contents backup(const Store& store, const std::filesystem::path& target) {
  engine::Access::whole_view(store, "backups");
  storage::Medium& medium = engine::Access::database(store)->medium();
  return save(*engine::view_of(medium.latest(storage::Verify::always)), medium.file(), target);
}

Compaction compact(const std::filesystem::path& store) {
  const auto environment = storage::Environment::open_alone(store);
  // It refuses a store that is read-only, or whose pages LMDB could fault on.
  const storage::Environment::WriterLock right_to_write{environment};
  const auto view = engine::view_of(
      std::make_shared<storage::RecordReader>(environment, storage::Verify::always));
  const storage::File& old = environment->file();
  NewStore made{old.path(), view->catalog()};
  copy_commit(*view, made);
  made.file().copy_permissions(old);
  const Compaction sizes{old.size(), made.file().file().size()};
  made.file().replace_target();
  return sizes;
}

}  // namespace stemdb
