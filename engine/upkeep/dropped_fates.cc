#include "engine/upkeep/dropped_fates.h"

#include <algorithm>

#include "engine/fields/field_reader.h"

namespace stemdb::engine::upkeep {

using storage::DroppedGroup;

/// The times that the episodes without events will still cover after an erasure.
class DroppedFates::EpisodesLeft {
 public:
  EpisodesLeft(episodes::Archive& archive, const episodes::Erasure& erasure) : erasure_(erasure) {
    if (erasure.episodes.empty()) return;
    archive.episodes().for_each({}, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
      if (!episode.events_dropped) return;
      if (erasure.episodes.contains(episode.id)) return void(any_gone_ = true);
      const auto& actor = archive.script_of(episode).columns.actor();
      const std::uint32_t column = actor ? actor->number() : storage::episode_column;
      const std::pair span{storage::micros(episode.events.first.time),
                           storage::micros(episode.events.last.time)};
      spans_[column][anyone].push_back(span);
      if (episode.actor != anyone) spans_[column][episode.actor].push_back(span);
    });
    for (auto& [column, actors] : spans_) {
      for (auto& [actor, spans] : actors) order(spans);
    }
  }

  [[nodiscard]] bool may_hold(const DroppedGroup& group) const {
    if (group.subject.column == storage::episode_column) {
      return !erasure_.episodes.contains(group.subject.code);
    }
    return !any_gone_ || std::ranges::any_of(spans_, [&](const auto& entry) {
      const auto label = std::ranges::find(group.shared, entry.first, &ColumnCode::column);
      const auto own = entry.second.find(label == group.shared.end() ? anyone : label->code);
      return own != entry.second.end() && overlaps(own->second, group);
    });
  }

 private:
  using Spans = std::vector<std::pair<std::int64_t, std::int64_t>>;
  static constexpr storage::LabelCode anyone = storage::no_label;

  // By start, each with the latest end so far.
  static void order(Spans& spans) {
    std::ranges::sort(spans);
    for (std::size_t i = 1; i < spans.size(); ++i) {
      spans[i].second = std::max(spans[i].second, spans[i - 1].second);
    }
  }

  static bool overlaps(const Spans& spans, const DroppedGroup& group) {
    const auto after = std::ranges::upper_bound(spans, group.last, {}, &Spans::value_type::first);
    return after != spans.begin() && std::prev(after)->second >= group.first;
  }

  const episodes::Erasure& erasure_;
  bool any_gone_ = false;
  std::map<std::uint32_t, std::map<storage::LabelCode, Spans>> spans_;  // By the actor's column.
};

DroppedFates::DroppedFates(const std::shared_ptr<const View>& view, const Deletion& deletion)
    : archive_(view), tally_(archive_) {
  if (deletion.selection) filter_.emplace(view->source(), *deletion.selection);
}

std::set<EpisodeId> DroppedFates::selected_episodes() const {
  std::set<EpisodeId> selected;
  tally_.for_each([&](const DroppedGroup& group) {
    if (group.subject.column != storage::episode_column) return;
    if (filter_ && filter_->takes(group) == Taken::all) selected.insert(group.subject.code);
  });
  return selected;
}

void DroppedFates::decide(const episodes::Erasure& erasure, const DoomedEvents& doomed,
                          const Census& survivors) {
  const EpisodesLeft left{archive_, erasure};
  tally_.remove_if([&](const DroppedGroup& group) {
    tallied_[group.subject] += group.events;
    return judge(group, left);
  });
  for (const Field& field : archive_.view()->schema().fields) {
    judge_untallied_members(field, doomed, survivors, left);
  }
}

// Returns whether the group goes.
bool DroppedFates::judge(const DroppedGroup& group, const EpisodesLeft& left) {
  Taken taken = filter_ ? filter_->takes(group) : Taken::none;
  if (!left.may_hold(group)) taken = Taken::all;
  if (taken != Taken::none) concerned_.insert(group.subject);
  if (taken == Taken::all) {
    going_[group.subject] += group.events;
    ++groups_going_;
    concerned_.insert(group.shared.begin(), group.shared.end());
    return true;
  }
  staying_.insert(group.subject);
  mentioned_.insert(group.shared.begin(), group.shared.end());
  return false;
}

// Members that were dropped without a tally, or lost to damage. Only the node tells of them.
void DroppedFates::judge_untallied_members(const Field& field, const DoomedEvents& doomed,
                                           const Census& survivors, const EpisodesLeft& left) {
  const fields::FieldReader reader{archive_.view(), field.name};
  const auto column = static_cast<std::uint32_t>(reader.column());
  reader.for_each(0, [&](NodeId id, const storage::NodeRecord& node) {
    const std::uint64_t stored = doomed.count(column, id) + survivors.count(column, id);
    storage::expect(stored <= node.events, "a node has more events than it counts");
    const auto tallied = tallied_.find({column, id});
    const std::uint64_t known = stored + (tallied == tallied_.end() ? 0 : tallied->second);
    if (known >= node.events) return true;

    DroppedGroup members{
        {column, id}, storage::no_label, node.events - known, node.first, node.last};
    std::vector<ColumnCode> labels;
    for (const storage::NodeLabel& label : node.labels) {
      const fields::Slot& slot = reader.layout().slots.at(label.channel);
      const auto own = archive_.view()->catalog().column_of(slot.name).value_or(0);
      labels.push_back({static_cast<std::uint32_t>(own), label.code});
      // A member with another label would have worn it down.
      if (label.weight == 1 && slot.beta > 0) members.shared.push_back(labels.back());
    }
    std::ranges::sort(members.shared);
    judge(members, left);
    members.events = 0;
    for (const ColumnCode label : labels) {
      members.subject = label;
      judge(members, left);
    }
    return true;
  });
}

}  // namespace stemdb::engine::upkeep
