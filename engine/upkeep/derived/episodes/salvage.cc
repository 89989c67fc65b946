// Copies the scripts and episodes of a damaged store that can still be read. The table of mems is
// made afresh from the episodes, so mems get new ids.
#include <fmt/core.h>

#include "engine/episodes/store/episode_writer.h"
#include "engine/upkeep/derived/episodes/episode_data.h"

namespace stemdb::engine::upkeep {
namespace {

using storage::ShelfKind;
using storage::unless_damaged;

// False if it is lost.
bool salvage_episode(storage::Episode episode, episodes::EpisodeReader& reader,
                     const IntactLabels& labels, episodes::EpisodeWriter& writer,
                     FaultList& losses) {
  const episodes::Columns* columns = nullptr;
  const auto is_intact = [&](const episodes::LabelColumn& column, storage::LabelCode code) {
    return code == storage::no_label || labels.has(column.number(), {&code, 1});
  };
  if (!unless_damaged([&] { columns = &reader.script_of(episode).columns; })) return false;
  if (const auto& actor = columns->actor(); actor && !is_intact(*actor, episode.actor)) {
    return false;
  }
  for (storage::Mem& mem : episode.mems) mem.row = 0;
  const std::size_t lost = writer.remove(episode, [&](const storage::Mem& mem) {
    return !is_intact(columns->variable(mem.variable), mem.code);
  });
  if (lost != 0) {
    losses.add({fmt::format("{} of the mems of episode {}", lost, episode.id), episode.span});
  }
  writer.add(episode, *columns);
  return true;
}

}  // namespace

void EpisodeData::salvage(Salvage& salvage) const {
  const query::Source& source = salvage.view->source();
  Draft& draft = salvage.draft;
  FaultList& losses = salvage.losses;
  const storage::Shelf scripts = source.shelf({ShelfKind::scripts});
  draft.shelf({ShelfKind::scripts}).set_counter(scripts.counter());
  for (ScriptVersion version = 1; version <= scripts.counter(); ++version) {
    const bool intact = unless_damaged([&] {
      const auto record = scripts.find(version);
      if (record) draft.shelf({ShelfKind::scripts}).put(version, record->head());
    });
    if (!intact) losses.add({fmt::format("script {}", version)});
    draft.checkpoint();
  }

  const EpisodeId last = source.root.shelf({ShelfKind::episodes}).counter;
  draft.shelf({ShelfKind::episodes}).set_counter(last);
  draft.table(storage::TableId::mems).next_id = source.root.table(storage::TableId::mems).next_id;
  episodes::EpisodeReader reader{salvage.view};
  episodes::EpisodeWriter writer{&draft};
  for (EpisodeId id = 1; id <= last; ++id) {
    std::optional<storage::Episode> episode;
    const bool intact = unless_damaged([&] { episode = reader.episodes().find(id); });
    if (!intact ||
        (episode && !salvage_episode(*episode, reader, salvage.labels, writer, losses))) {
      losses.add(
          {fmt::format("episode {}", id), episode ? std::optional{episode->span} : std::nullopt});
    }
  }
  writer.flush();

  // Part of a tally would pass for all of it.
  episodes::DroppedTally tally;
  const auto keep = [&](storage::DroppedGroup group) { tally.add(std::move(group)); };
  if (unless_damaged([&] { episodes::for_each_dropped(source, keep); })) return tally.save(draft);
  losses.add({"the tally of dropped events, so a deletion will remove less of what they left"});
}

}  // namespace stemdb::engine::upkeep
