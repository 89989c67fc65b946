// Finds and removes the mems and episodes that only deleted events supported. An episode goes with
// its last event, and a mem with the last event that said the same during it. The next
// consolidation makes what is left of an episode again.
#include <algorithm>

#include "engine/episodes/store/episode_writer.h"
#include "engine/upkeep/derived/episodes/dropped_fates.h"
#include "engine/upkeep/derived/episodes/episode_data.h"

namespace stemdb::engine::upkeep {
namespace {

using namespace episodes;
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

class EpisodeEraser final : public Eraser {
 public:
  explicit EpisodeEraser(DeletionPlan& plan)
      : plan_(plan), reader_(plan.view), dropped_(reader_, plan) {
    if (plan.report.events != 0) affected_ = plan.doomed.events.starts();
    if (const auto& selection = plan.of_dropped) {
      affected_ = {std::min(affected_.from, selection->interval.from),
                   std::max(affected_.to, selection->interval.to)};
    }
    take_unsupported();
    dropped_.decide(erasure_);
    take_all_of(plan.orphans());
    plan.report.episodes = erasure_.episodes.size();
    plan.report.mems = erasure_.mem_count;
  }

  // A script may go on referring to an erased label, which then reads as no label.
  void add_labels_needed(CodeSets& needed) override {
    for_each_staying([&](const Episode& episode, const Columns& columns) {
      if (const auto& actor = columns.actor()) needed[actor->number()].insert(episode.actor);
      const auto going = erasure_.mems.find(episode.id);
      for (std::size_t i = 0; i < episode.mems.size(); ++i) {
        if (going != erasure_.mems.end() && going->second.contains(i)) continue;
        needed[columns.variable(episode.mems[i].variable).number()].insert(episode.mems[i].code);
      }
    });
  }

  void finish_plan() override {
    if (plan_.report.empty()) return;
    for (const ScriptVersion version : reader_.versions()) {
      const Interval learned = reader_.script(version).memory.script().span;
      if (learned.from <= affected_.to && affected_.from <= learned.to)
        plan_.report.scripts.push_back(version);
    }
  }

  void erase(Draft& draft) override {
    EpisodeWriter writer(&draft);
    for (const EpisodeId id : erasure_.episodes) writer.erase(reader_.episode(id));
    for (const auto& [id, positions] : erasure_.mems) {
      Episode episode = reader_.episode(id);
      const Mem* first = episode.mems.data();
      const auto& going = positions;
      writer.remove(episode, [&](const Mem& mem) { return going.contains(&mem - first); });
      episode.findings.clear();  // They may tell of what is deleted.
      episode.events.altered |= erasure_.altered.contains(id);
      writer.update(episode);
    }
    writer.flush();
    if (!plan_.erased_labels.empty()) forget_actors(draft);
    dropped_.save(draft);
  }

 private:
  void for_each_staying(const auto& visit) {
    reader_.episodes().for_each({}, [&](const Episode& episode, std::size_t /*bytes*/) {
      if (!erasure_.episodes.contains(episode.id))
        visit(episode, reader_.script_of(episode).columns);
    });
  }

  // Where events were dropped, mems are all that is left of them, so a selection takes mems too.
  void take_unsupported() {
    const auto& selection = plan_.of_dropped;
    const auto selected = selection ? selected_mems(*plan_.view, *selection) : std::set<EventId>{};
    Interval reach = affected_;  // An event may last into later days.
    if (plan_.report.events != 0) reach.to = std::max(reach.to, plan_.doomed.events.reach().to);
    reader_.episodes().for_each(reach, [&](const Episode& episode, std::size_t /*bytes*/) {
      if (episode.is_silent()) return;
      const Columns& columns = reader_.script_of(episode).columns;
      std::vector<Row> rows = columns.rows_of(episode);
      std::vector<Row> deleted;
      std::erase_if(rows, [&](const Row& row) {
        if (!plan_.doomed.events.ids.contains(row.position.id)) return false;
        deleted.push_back(row);
        return true;
      });
      if (!episode.events_dropped && rows.empty()) return erasure_.add_whole(episode);
      if (!episode.events_dropped && !deleted.empty()) erasure_.add_altered(episode);
      if (!deleted.empty()) erasure_.add_touched(episode);
      for (std::size_t i = 0; i < episode.mems.size(); ++i) {
        const Mem& mem = episode.mems[i];
        const bool unsupported = !deleted.empty() && supports(deleted, mem, episode) &&
                                 (rows.empty() || !supports(rows, mem, episode));
        // A mem ends where the next one starts, as a day's last does at midnight.
        const bool is_selected = episode.events_dropped && selected.contains(mem.row) &&
                                 (mem.to != selection->interval.from || mem.from == mem.to);
        if (unsupported || is_selected) erasure_.add_mem(episode, i);
      }
    });
  }

  // Their mems and findings, and the silent days of such actors.
  void take_all_of(const CodeSets& codes) {
    if (codes.empty()) return;
    const auto goes = [&](const LabelColumn& column, LabelCode code) {
      const auto going = codes.find(column.number());
      return going != codes.end() && going->second.contains(code);
    };
    for_each_staying([&](const Episode& episode, const Columns& columns) {
      const auto& actor = columns.actor();
      if (episode.is_silent() && actor && goes(*actor, episode.actor)) erasure_.add_whole(episode);
      for (std::size_t i = 0; i < episode.mems.size(); ++i) {
        const Mem& mem = episode.mems[i];
        if (goes(columns.variable(mem.variable), mem.code)) erasure_.add_mem(episode, i);
      }
      for (const storage::Finding& finding : episode.findings) {
        if (goes(columns.variable(finding.variable), finding.code)) erasure_.add_touched(episode);
      }
    });
  }

  // Takes from every script the timetables and habits of actors whose labels are erased.
  void forget_actors(Draft& draft) {
    const auto& erased = plan_.erased_labels;
    for (const ScriptVersion version : reader_.versions()) {
      const BoundScript& bound = reader_.script(version);
      const auto& actor = bound.columns.actor();
      const auto codes = actor ? erased.find(actor->number()) : erased.end();
      if (codes == erased.end()) continue;
      Script script = bound.memory.script();
      const auto is_erased = [&](const auto& model) {
        return std::ranges::binary_search(codes->second, model.actor);
      };
      if (std::erase_if(script.timetables, is_erased) + std::erase_if(script.habits, is_erased) ==
          0)
        continue;
      draft.shelf({storage::ShelfKind::scripts}).put(version, storage::encode_script(script));
    }
  }

  DeletionPlan& plan_;
  EpisodeReader reader_;
  DroppedFates dropped_;
  Interval affected_{latest_time, earliest_time};  // The deleted events' starts, and the selection.
  Erasure erasure_;
};

}  // namespace

std::unique_ptr<Eraser> EpisodeData::plan_erasure(DeletionPlan& plan) const {
  return std::make_unique<EpisodeEraser>(plan);
}

}  // namespace stemdb::engine::upkeep
