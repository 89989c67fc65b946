// Finds and removes the mems and episodes that only deleted events supported.
#include <algorithm>

#include "engine/episodes/store/episode_reader.h"
#include "engine/episodes/store/episode_writer.h"
#include "engine/episodes/upkeep/upkeep.h"

namespace stemdb::engine::episodes {
namespace {

using storage::Episode;

// Whether one of the rows, which are in time order, is of the kind that the mem was made from.
bool supports(const std::vector<Row>& rows, const Mem& mem, const Episode& episode) {
  const bool guessed = episode.guessed_goals && mem.variable + 1U < rows.front().codes.size();
  const auto first = std::ranges::lower_bound(rows, mem.from, {},
                                              [](const Row& each) { return each.position.time; });
  for (auto row = first; row != rows.end() && row->position.time <= mem.to; ++row) {
    const bool during = row->position.time < mem.to || mem.from == mem.to;
    if (guessed ? during : row->codes[mem.variable] == mem.code) return true;
  }
  // The mem may be of an earlier event that resumed.
  return std::any_of(rows.begin(), first, [&](const Row& row) {
    return row.end > mem.from && (guessed || row.codes[mem.variable] == mem.code);
  });
}

std::set<EventId> selected_mems(const View& view, const Selection& selection) {
  std::set<EventId> ids;
  scan_rows(view.of(storage::TableId::mems)->source(), selection,
            [&](const storage::Rows& rows) { ids.insert(rows.ids.begin(), rows.ids.end()); });
  return ids;
}

}  // namespace

void Erasure::add_whole(const Episode& episode) {
  const auto earlier = mems.extract(episode.id);
  mem_count += episode.mems.size() - (earlier ? earlier.mapped().size() : 0);
  episodes.insert(episode.id);
}

void Erasure::add_mem(const Episode& episode, std::size_t position) {
  if (mems[episode.id].insert(position).second) ++mem_count;
}

Erasure plan_erasure(const std::shared_ptr<const View>& view, const Deletion& deletion) {
  EpisodeReader archive(view);
  Erasure plan;
  Interval reach = deletion.interval;
  std::set<EventId> selected;
  if (const auto& selection = deletion.selection) {
    reach = {std::min(reach.from, selection->interval.from),
             std::max(reach.to, selection->interval.to)};
    selected = selected_mems(*view, *selection);
  }
  archive.episodes().for_each(reach, [&](const Episode& episode, std::size_t /*bytes*/) {
    const Columns& columns = archive.script_of(episode).columns;
    std::vector<Row> rows = columns.rows_of(episode);
    std::vector<Row> deleted;
    std::erase_if(rows, [&](const Row& row) {
      if (!deletion.deletes(row.position.id)) return false;
      deleted.push_back(row);
      return true;
    });
    if (!episode.events_dropped && rows.empty()) return plan.add_whole(episode);
    for (std::size_t i = 0; i < episode.mems.size(); ++i) {
      const Mem& mem = episode.mems[i];
      const bool unsupported = !deleted.empty() && supports(deleted, mem, episode) &&
                               (rows.empty() || !supports(rows, mem, episode));
      // A mem ends where the next one starts, as a day's last does at midnight.
      const bool is_selected = episode.events_dropped && selected.contains(mem.row) &&
                               (mem.to != deletion.selection->interval.from || mem.from == mem.to);
      if (unsupported || is_selected) plan.add_mem(episode, i);
    }
  });
  for (const ScriptVersion version : archive.versions()) {
    const Interval learned = archive.script(version).memory.script().span;
    if (learned.from <= reach.to && reach.from <= learned.to) plan.scripts.push_back(version);
  }
  return plan;
}

void erase(Draft& draft, const Erasure& plan) {
  const EpisodeReader archive(draft.start());
  EpisodeWriter writer(&draft);
  for (const EpisodeId id : plan.episodes) writer.erase(archive.episode(id));
  for (const auto& [id, positions] : plan.mems) {
    Episode episode = archive.episode(id);
    const Mem* first = episode.mems.data();
    const auto& going = positions;
    writer.remove(episode, [&](const Mem& mem) { return going.contains(&mem - first); });
    writer.update(episode);
  }
  writer.flush();
}

void add_mems_of(const std::shared_ptr<const View>& view, const CodesInUse& codes, Erasure& plan) {
  if (codes.empty()) return;
  EpisodeReader archive(view);
  archive.episodes().for_each({}, [&](const Episode& episode, std::size_t /*bytes*/) {
    if (plan.episodes.contains(episode.id)) return;
    const Columns& columns = archive.script_of(episode).columns;
    for (std::size_t i = 0; i < episode.mems.size(); ++i) {
      const auto going = codes.find(columns.variable(episode.mems[i].variable).number());
      if (going == codes.end() || !going->second.contains(episode.mems[i].code)) continue;
      plan.add_mem(episode, i);
    }
  });
}

void forget_actors(Draft& draft, const std::map<std::size_t, std::vector<LabelCode>>& erased) {
  if (erased.empty()) return;
  EpisodeReader archive(draft.start());
  for (const ScriptVersion version : archive.versions()) {
    const BoundScript& bound = archive.script(version);
    const auto& actor = bound.columns.actor();
    const auto codes = actor ? erased.find(actor->number()) : erased.end();
    if (codes == erased.end()) continue;
    Script script = bound.memory.script();
    const auto is_erased = [&](const storage::Timetable& timetable) {
      return std::ranges::binary_search(codes->second, timetable.actor);
    };
    if (std::erase_if(script.timetables, is_erased) == 0) continue;
    draft.shelf({storage::ShelfKind::scripts}).put(version, storage::encode_script(script));
  }
}

CodesInUse codes_in_episodes(const std::shared_ptr<const View>& view, const Erasure& plan) {
  EpisodeReader archive(view);
  CodesInUse used;
  archive.episodes().for_each({}, [&](const Episode& episode, std::size_t /*bytes*/) {
    if (plan.episodes.contains(episode.id)) return;
    const Columns& columns = archive.script_of(episode).columns;
    if (const auto& actor = columns.actor()) used[actor->number()].insert(episode.actor);
    const auto going = plan.mems.find(episode.id);
    for (std::size_t i = 0; i < episode.mems.size(); ++i) {
      if (going != plan.mems.end() && going->second.contains(i)) continue;
      used[columns.variable(episode.mems[i].variable).number()].insert(episode.mems[i].code);
    }
  });
  for (auto& [column, codes] : used) codes.erase(no_label);
  return used;
}

}  // namespace stemdb::engine::episodes
