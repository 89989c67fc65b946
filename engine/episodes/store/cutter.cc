// Knows where dropped events were, so that those left are not mistaken for all that happened.
#include <algorithm>
#include <set>

#include "engine/episodes/store/operations.h"

namespace stemdb::engine::episodes {
namespace {

using storage::EventPosition;
using storage::Provenance;

// One actor's episodes whose events were dropped.
class DroppedEpisodes {
 public:
  void add(const Provenance& events) {
    episodes_.emplace(events.first.time, events);
    edges_.insert({events.first, events.last});
    longest_ = std::max(longest_, events.last.time - events.first.time);
  }

  [[nodiscard]] bool any(Interval during, const auto& accepts) const {
    return std::any_of(episodes_.lower_bound(during.from - longest_),
                       episodes_.upper_bound(during.to), [&](const auto& entry) {
                         return entry.second.last.time >= during.from && accepts(entry.second);
                       });
  }

  [[nodiscard]] bool has_edge_between(EventPosition before, EventPosition after) const {
    const auto next = edges_.upper_bound(before);
    return next != edges_.end() && *next < after;
  }

 private:
  std::multimap<Time, Provenance> episodes_;  // By first event.
  std::set<EventPosition> edges_;             // Their first and last events.
  Duration longest_{};
};

struct ActorState {
  Bounds bounds;
  DroppedEpisodes dropped{};
  Cut cut{};  // The latest, so far.
};

}  // namespace

std::uint64_t cut_episodes(EpisodeReader& reader, const Columns& columns, Interval interval,
                           const std::function<void(const Cut&)>& sink) {
  const EpisodeLayout& layout = columns.layout();
  const query::ZoneRules& zone = reader.source().zone;
  const Interval range = scan_range(layout, zone, interval);
  const auto is_wanted = [&](Time start) { return interval.from <= start && start <= interval.to; };
  const ActorState fresh{{layout, zone}};
  std::map<LabelCode, ActorState> actors;

  std::uint64_t left_out = 0;
  reader.episodes().for_each(range, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
    if (!episode.events_dropped || reader.script_of(episode).columns.layout() != layout) return;
    actors.try_emplace(episode.actor, fresh).first->second.dropped.add(episode.events);
    if (is_wanted(episode.span.from)) ++left_out;
  });

  const auto finish = [&](Cut& cut, const DroppedEpisodes& dropped) {
    if (cut.rows.empty() || !is_wanted(cut.start())) return;
    const EventPosition first = cut.rows.front().position;
    const EventPosition last = cut.rows.back().position;
    const bool is_day = layout.bound == EpisodeLayout::Bound::day;
    const Interval during = is_day ? local_day(zone, first.time) : Interval{first.time, last.time};
    cut.continuous = !dropped.any(during, [&](const Provenance& events) {
      return is_day || (events.first < last && first < events.last);
    });
    sink(cut);
  };
  columns.scan(range, [&](const Row& row) {
    auto& [bounds, dropped, cut] = actors.try_emplace(row.actor, fresh).first->second;
    const auto covers = [&](const Provenance& events) { return events.covers(row.position); };
    if (dropped.any({row.position.time, row.position.time}, covers)) return;
    // The change of channel that parted two episodes may have gone with the events between them.
    const bool bound_changed =
        !cut.rows.empty() && (cut.rows.back().bound != row.bound ||
                              dropped.has_edge_between(cut.rows.back().position, row.position));
    if (bounds.starts_episode(row.position.time, row.end, bound_changed)) {
      finish(cut, dropped);
      cut.rows.clear();
    }
    cut.rows.push_back(row);
    cut.deadline = bounds.deadline();
  });
  for (auto& [actor, state] : actors) {
    state.cut.is_last = true;
    finish(state.cut, state.dropped);
  }
  return left_out;
}

}  // namespace stemdb::engine::episodes
