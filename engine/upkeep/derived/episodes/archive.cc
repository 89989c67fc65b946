// Mems, scripts, episodes and the tally of dropped events, as lines of an archive.
#include "engine/episodes/store/dropped_tally.h"
#include "engine/upkeep/archive/sections.h"
#include "engine/upkeep/derived/episodes/episode_data.h"
#include "engine/upkeep/derived/episodes/members.h"

namespace stemdb::engine::upkeep {
namespace {

using storage::ShelfKind;

// In the schema's order, which unlike that of the columns is the same in a restored store.
void write_dropped(const query::Source& source, ArchiveWriter& lines) {
  const std::vector<std::string> names = source.catalog.column_names();
  const auto write_column = [&](std::size_t column) {
    episodes::for_each_dropped(source, column, [&](storage::DroppedGroup group) {
      DroppedLine line;
      if (column != storage::episode_column) line.channel = names[column];
      for (const auto& label : group.shared) line.shared[names[label.column]].push_back(label.code);
      line.group = std::move(group);
      lines.put("dropped", std::move(line));
    });
  };
  std::ranges::for_each(source.catalog.channel_columns, write_column);
  std::ranges::for_each(source.catalog.field_columns, write_column);
  write_column(storage::episode_column);
}

void restore_dropped(ArchiveReader& lines, Draft& draft) {
  const auto column_of = [&](const std::string& name) {
    const auto column = draft.catalog().column_of(name);
    if (!column || draft.catalog().layout[*column].shape != storage::Shape::labels) {
      refuse("'{}' has no labels", name);
    }
    return static_cast<std::uint32_t>(*column);
  };
  episodes::DroppedTally tally;
  while (auto line = lines.take<DroppedLine>("dropped")) {
    line->group.subject.column =
        line->channel ? column_of(*line->channel) : storage::episode_column;
    for (const auto& [name, codes] : line->shared) {
      for (const auto code : codes) line->group.shared.push_back({column_of(name), code});
    }
    std::ranges::sort(line->group.shared);
    tally.add(std::move(line->group));
  }
  tally.save(draft);
}

void expect_new_id(const storage::Shelf& shelf, std::uint64_t id, std::string_view what) {
  if (id == 0 || id > shelf.counter()) refuse("{} {} was never given out", what, id);
  if (shelf.ref(id)) refuse("{} {} comes twice", what, id);
}

}  // namespace

void EpisodeData::write_archive(const ViewPtr& view, ArchiveWriter& lines) const {
  const query::Source& source = view->source();
  write_rows(view->of(storage::TableId::mems), "mem", lines);
  source.shelf({ShelfKind::scripts}).for_each([&](std::uint64_t /*version*/, storage::Ref ref) {
    lines.put("script", storage::decode_script(source.records.get(ref)));
  });
  source.shelf({ShelfKind::episodes}).for_each([&](std::uint64_t /*id*/, storage::Ref ref) {
    lines.put("episode", storage::decode_episode(source.records.get(ref)));
  });
  write_dropped(source, lines);
}

void EpisodeData::restore(ArchiveReader& lines, Draft& draft) const {
  restore_rows(lines, "mem", storage::TableId::mems, draft);
  storage::ShelfWriter& scripts = draft.shelf({ShelfKind::scripts});
  while (const auto script = lines.take<storage::Script>("script")) {
    expect_new_id(scripts, script->version, "script");
    scripts.put(script->version, storage::encode_script(*script));
    draft.checkpoint();
  }
  storage::ShelfWriter& shelf = draft.shelf({ShelfKind::episodes});
  storage::EpisodeShelfWriter writer{shelf, draft.shelf({ShelfKind::episode_index})};
  while (const auto episode = lines.take<storage::Episode>("episode")) {
    expect_new_id(shelf, episode->id, "episode");
    writer.put(*episode);
    draft.checkpoint();
  }
  writer.flush();
  restore_dropped(lines, draft);
}

}  // namespace stemdb::engine::upkeep
