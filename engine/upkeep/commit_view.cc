#include "engine/upkeep/commit_view.h"

#include "engine/fields/query/field_reader.h"
#include "query/kernels/dispatch.h"

namespace stemdb::engine::upkeep {

std::shared_ptr<const View> view_of(std::shared_ptr<const storage::SealedRecords> records) {
  auto commit = std::make_shared<View::Commit>();
  commit->root = storage::decode_root(records->seal().root);
  commit->definition =
      std::make_shared<Definition>(storage::decode_catalog(records->get(commit->root.catalog)));
  commit->records = std::move(records);
  return std::make_shared<View>(std::move(commit), query::Settings{&query::choose_kernels({})});
}

std::shared_ptr<const storage::SuspectFile> open_sound(const std::filesystem::path& path) {
  auto file = std::make_shared<storage::SuspectFile>(path, storage::SuspectFile::Lookup::tree);
  if (!file->causes().empty()) throw Error(ErrorCode::damaged, file->causes().front());
  return file;
}

Contents contents_of(const std::shared_ptr<const View>& view) {
  const query::Source& source = view->source();
  Contents contents{.events = source.root.table(storage::TableId::events).extent().rows,
                    .mems = source.root.table(storage::TableId::mems).extent().rows};
  for_each_label_channel(source.catalog, [&](const Channel& /*channel*/, std::size_t column) {
    contents.labels += source.dictionary(column).size();
  });
  for (const Field& field : view->schema().fields) {
    contents.nodes += fields::FieldReader{view, field.name}.header().live_nodes;
  }
  const auto count = [&](storage::ShelfKind kind, std::uint64_t& total) {
    source.shelf({kind}).for_each([&](std::uint64_t /*index*/, storage::Ref /*ref*/) { ++total; });
  };
  count(storage::ShelfKind::scripts, contents.scripts);
  count(storage::ShelfKind::episodes, contents.episodes);
  return contents;
}

}  // namespace stemdb::engine::upkeep
