// Finds a layout's sealed episodes, and cuts the remaining events around them.
#include "engine/episodes/store/seals.h"

#include <algorithm>

namespace stemdb::engine::episodes {

bool Seals::Sealed::any(Interval during, const auto& accepts) const {
  return std::any_of(episodes.lower_bound(during.from - longest), episodes.upper_bound(during.to),
                     [&](const auto& entry) {
                       return entry.second.last.time >= during.from && accepts(entry.second);
                     });
}

Seals::Seals(EpisodeReader& archive, const Columns& columns, Interval interval)
    : columns_(columns), zone_(archive.source().zone), interval_(interval) {
  const Interval reach = reach_of(columns.layout(), zone_, interval);
  archive.episodes().for_each(reach, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
    if (!episode.events_dropped) return;
    if (archive.script_of(episode).columns.layout() != columns.layout()) return;
    Sealed& sealed = actors_[episode.actor];
    const storage::Provenance& events = episode.events;
    sealed.episodes.emplace(events.first.time, events);
    sealed.edges.insert({events.first, events.last});
    sealed.longest = std::max(sealed.longest, events.last.time - events.first.time);
    if (interval.from <= episode.span.from && episode.span.from <= interval.to) ++count_;
  });
}

void Seals::cut(const std::function<void(const Cut&, bool continuous)>& sink) {
  const auto is_unsealed = [&](const Row& row) {
    return !actors_[row.actor].any(
        {row.position.time, row.position.time},
        [&](const storage::Provenance& events) { return events.covers(row.position); });
  };
  // The change of channel that parted two episodes may have gone with the events between them.
  const auto are_parted = [&](const Row& before, const Row& after) {
    if (columns_.layout().bound != EpisodeLayout::Bound::channel) return false;
    const auto& edges = actors_[before.actor].edges;
    const auto next = edges.upper_bound(before.position);
    return next != edges.end() && *next < after.position;
  };
  columns_.cut(interval_, is_unsealed, are_parted,
               [&](const Cut& cut) { sink(cut, is_continuous(cut)); });
}

bool Seals::is_continuous(const Cut& cut) {
  const Sealed& sealed = actors_[cut.actor()];
  if (columns_.layout().bound == EpisodeLayout::Bound::day) {
    return !sealed.any(local_day(zone_, cut.start()), [](const auto& /*events*/) { return true; });
  }
  const storage::EventPosition first = cut.rows.front().position;
  const storage::EventPosition last = cut.rows.back().position;
  return !sealed.any({first.time, last.time}, [&](const storage::Provenance& events) {
    return events.first < last && first < events.last;
  });
}

}  // namespace stemdb::engine::episodes
