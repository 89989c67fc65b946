// Which dropped events an episode could still stand for.
#include <algorithm>

#include "engine/upkeep/derived/episodes/dropped_fates.h"

namespace stemdb::engine::upkeep {

EpisodesLeft::EpisodesLeft(episodes::EpisodeReader& reader, const std::set<EpisodeId>& going) {
  if (going.empty()) return;
  reader.episodes().for_each({}, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
    if (!episode.events_dropped) return;
    if (going.contains(episode.id)) return void(any_gone_ = true);
    const auto& actor = reader.script_of(episode).columns.actor();
    auto& by_actor = spans_[actor ? actor->number() : storage::episode_column];
    const Interval span{episode.events.first.time, episode.events.last.time};
    by_actor[storage::no_label].push_back(span);
    if (episode.actor != storage::no_label) by_actor[episode.actor].push_back(span);
  });
  for (auto& [column, by_actor] : spans_) {
    for (auto& [actor, spans] : by_actor) {
      std::ranges::sort(spans, {}, &Interval::from);
      for (std::size_t i = 1; i < spans.size(); ++i)
        spans[i].to = std::max(spans[i].to, spans[i - 1].to);
    }
  }
}

bool EpisodesLeft::may_hold(const storage::DroppedGroup& group) const {
  const auto overlap = [&](const auto& entry) {
    const auto actor = std::ranges::find(group.shared, entry.first, &storage::ColumnCode::column);
    const auto own =
        entry.second.find(actor == group.shared.end() ? storage::no_label : actor->code);
    if (own == entry.second.end()) return false;
    const auto after = std::ranges::upper_bound(own->second, group.starts.to, {}, &Interval::from);
    return after != own->second.begin() && std::prev(after)->to >= group.starts.from;
  };
  return !any_gone_ || std::ranges::any_of(spans_, overlap);
}

}  // namespace stemdb::engine::upkeep
