// Makes a sound store of what a damaged one still holds. Label codes and node ids stay the same.
#include "engine/read/view.h"
#include "engine/upkeep/damage/tables.h"
#include "engine/upkeep/derived_kinds.h"
#include "engine/upkeep/new_store.h"

namespace stemdb::engine::upkeep {
namespace {

void copy_intact(const storage::SuspectFile& file, const std::shared_ptr<const View>& view,
                 Draft& draft, FaultList& losses) {
  const query::Source& source = view->source();
  storage::Properties properties;
  if (!storage::unless_damaged(
          [&] { properties = storage::read_properties(source.records, source.root.properties); })) {
    losses.add({"the properties, which record what files were imported"});
  }
  draft.set_properties(properties);

  const IntactLabels labels{source, losses};
  copy_labels(source, draft, [&](std::size_t column, storage::LabelCode code) {
    return labels.has(column, {&code, 1});
  });
  Salvage salvage{view, labels, draft, losses};
  const auto survive = [&](std::size_t column, std::span<const storage::LabelCode> codes) {
    const auto live = salvage.live_ids.find(column);
    if (live == salvage.live_ids.end()) return labels.has(column, codes);
    return std::ranges::all_of(
        codes, [&](std::size_t id) { return id < live->second.size() && live->second[id]; });
  };
  in_copying_order([&](const Derived& kind) { kind.salvage(salvage); },
                   [&] { salvage_events(file, source, survive, draft, losses); });
}

}  // namespace
}  // namespace stemdb::engine::upkeep

namespace stemdb {

Findings salvage(const std::filesystem::path& store, const std::filesystem::path& target) {
  using namespace engine::upkeep;
  expect_unused(target);
  expect_spared(store, target);
  const auto file =
      std::make_shared<const storage::SuspectFile>(store, storage::SuspectFile::Lookup::whole_file);
  std::shared_ptr<const engine::View> view;
  if (!storage::unless_damaged([&] { view = engine::view_of(file); })) {
    storage::throw_damaged("its schema is lost, and nothing can be read without it");
  }
  FaultList losses;
  if (!file->is_latest()) {
    losses.add({"perhaps the latest writes, deletions included: this is the last intact commit"});
  }
  NewStore made{target, view->catalog()};
  copy_intact(*file, view, made.draft(), losses);
  const Contents contents = made.commit();
  const bool had_events = !file->is_latest() || view->source().table.extent().rows != 0;
  // An empty store must not pass for a rescue.
  if (had_events && contents.events == 0 && contents.episodes == 0) {
    storage::throw_damaged(file->is_latest()
                               ? "none of its events can be found"
                               : "its latest root is lost, and nothing is left of earlier commits");
  }
  made.file().copy_permissions(file->file());
  made.publish();
  return {losses.faults(), contents};
}

}  // namespace stemdb
