#include "engine/upkeep/derived/episodes/dropped_fates.h"

#include <algorithm>

#include "engine/fields/query/field_reader.h"

namespace stemdb::engine::upkeep {

using storage::DroppedGroup;
using storage::Episode;

namespace {

// The other days of the actor into which the events of a day's group last.
void add_days_reached(episodes::EpisodeReader& reader, const DroppedGroup& group,
                      std::set<EpisodeId>& reached) {
  const auto own = reader.episodes().find(group.subject.code);
  if (!own || (own->span.from <= group.starts.from && group.ends.to <= own->span.to)) return;
  const EpisodeLayout& layout = reader.script_of(*own).columns.layout();
  reader.episodes().for_each(
      {group.starts.from, group.ends.to}, [&](const Episode& other, std::size_t /*bytes*/) {
        if (other.id != own->id && other.actor == own->actor && group.starts.from < other.span.to &&
            other.span.from < group.ends.to && reader.script_of(other).columns.layout() == layout) {
          reached.insert(other.id);
        }
      });
}

}  // namespace

DroppedFates::DroppedFates(episodes::EpisodeReader& reader, DeletionPlan& plan)
    : reader_(reader), plan_(plan), tally_(reader) {
  if (plan.of_dropped) filter_.emplace(reader.source(), *plan.of_dropped);
}

void DroppedFates::decide(Erasure& erasure) {
  const std::vector<Episode> in_doubt = take_selected_episodes(erasure);
  const EpisodesLeft left{reader_, erasure.episodes};
  tally_.remove_if([&](const DroppedGroup& group) {
    if (group.subject.column == storage::episode_column) return false;
    const Taken taken = left.may_hold(group) ? selected(group) : Taken::all;
    note(group, taken);
    tallied_[group.subject] += group.events;
    by_column_and_actor_[{group.subject.column, group.actor}].push_back(
        {group.subject.code, {group.starts.from, group.ends.to}, taken});
    return taken == Taken::all;
  });
  for (const Episode& episode : in_doubt) take_unsupported(episode, erasure);
  std::ranges::sort(plan_.report.kept_episodes);
  tally_.remove_if([&](const DroppedGroup& group) {
    if (group.subject.column != storage::episode_column) return false;
    const bool goes = erasure.episodes.contains(group.subject.code);
    const bool kept = std::ranges::binary_search(plan_.report.kept_episodes, group.subject.code);
    note(group, goes ? Taken::all : kept ? Taken::perhaps_some : Taken::none);
    return goes;
  });
  for (const Field& field : reader_.view()->schema().fields) {
    judge_untallied_members(field, left);
  }
}

Taken DroppedFates::selected(const DroppedGroup& group) const {
  return filter_ ? filter_->takes(group) : Taken::none;
}

void DroppedFates::note(const DroppedGroup& group, Taken taken) {
  if (taken != Taken::none) {
    plan_.dropped.concerned.insert(group.subject);
    plan_.dropped.concerned.insert(group.shared.begin(), group.shared.end());
  }
  if (taken == Taken::all) {
    plan_.dropped.going[group.subject] += group.events;
    ++plan_.report.tallies;
  } else {
    plan_.dropped.staying.insert(group.subject);
    plan_.dropped.mentioned.insert(group.shared.begin(), group.shared.end());
  }
}

// Returns the tallied episodes of which the selection may take some events.
std::vector<Episode> DroppedFates::take_selected_episodes(Erasure& erasure) {
  std::vector<Episode> in_doubt;
  if (!filter_) return in_doubt;
  std::map<EpisodeId, Taken> tallied;
  // An event that spans days is tallied under only one of them.
  std::set<EpisodeId> reached;
  tally_.for_each([&](const DroppedGroup& group) {
    if (group.subject.column != storage::episode_column) return;
    if ((tallied[group.subject.code] = selected(group)) != Taken::none)
      add_days_reached(reader_, group, reached);
  });
  reader_.episodes().for_each({}, [&](Episode episode, std::size_t /*bytes*/) {
    if (!episode.events_dropped && !episode.is_silent()) return;
    const auto own = tallied.find(episode.id);
    const bool is_tallied = own != tallied.end() || reached.contains(episode.id);
    Taken taken = own != tallied.end()
                      ? own->second
                      : selected(episodes::outline_of(episode, reader_.script_of(episode).columns));
    if (reached.contains(episode.id)) taken = std::max(taken, Taken::perhaps_some);
    if (taken == Taken::all) erasure.add_whole(episode);
    if (taken != Taken::perhaps_some || episode.is_silent()) return;
    erasure.add_touched(episode);
    if (!is_tallied) return plan_.report.kept_episodes.push_back(episode.id);
    in_doubt.push_back(std::move(episode));
  });
  return in_doubt;
}

// Each of a tallied episode's events is in a group of its actor, for each variable that it had.
bool DroppedFates::has_verdict(const Episode& episode, std::size_t variable, const auto& accepts) {
  const std::size_t column = reader_.script_of(episode).columns.variable(variable).number();
  return std::ranges::any_of(by_column_and_actor_[{column, episode.actor}], accepts);
}

void DroppedFates::take_unsupported(const Episode& episode, Erasure& erasure) {
  const auto overlaps = [](const Verdict& group, Time from, Time to) {
    return group.span.from <= to && from <= group.span.to;
  };
  const auto any_other_than = [&](Taken taken) {
    const auto accepts = [&](const Verdict& group) {
      return group.taken != taken && overlaps(group, episode.span.from, episode.events.last.time);
    };
    for (std::size_t i = 0; i < reader_.script_of(episode).columns.variables(); ++i) {
      if (has_verdict(episode, i, accepts)) return true;
    }
    return false;
  };
  if (!any_other_than(Taken::none)) return;
  if (!any_other_than(Taken::all)) return erasure.add_whole(episode);
  std::size_t unsupported = 0;
  for (std::size_t i = 0; i < episode.mems.size(); ++i) {
    const storage::Mem& mem = episode.mems[i];
    const auto has_support = [&](bool that_goes) {
      return has_verdict(episode, mem.variable, [&](const Verdict& group) {
        return group.code == mem.code && (group.taken == Taken::all) == that_goes &&
               overlaps(group, mem.from, mem.to);
      });
    };
    if (!has_support(true) || has_support(false)) continue;
    erasure.add_mem(episode, i);
    ++unsupported;
  }
  // A day that only earlier events reached has nothing else to tell of.
  const bool is_emptied =
      episode.events.count == 0 && unsupported > 0 && unsupported == episode.mems.size();
  if (is_emptied) return erasure.add_whole(episode);
  plan_.report.kept_episodes.push_back(episode.id);
}

// Members that were dropped without a tally, or lost to damage. Only the node tells of them.
void DroppedFates::judge_untallied_members(const Field& field, const EpisodesLeft& left) {
  const fields::FieldReader reader{reader_.view(), field.name};
  const auto column = static_cast<std::uint32_t>(reader.column());
  std::uint64_t accounted = 0;
  for (const auto& [subject, events] : tallied_) accounted += subject.column == column ? events : 0;
  storage::for_each_block(reader_.source().records, reader_.source().table,
                          [&](const storage::Block& block) {
                            accounted += block.column(column).presence().rank(block.size());
                          });
  if (reader.header().members == accounted) return;

  const auto judge = [&](const DroppedGroup& group) {
    note(group, left.may_hold(group) ? selected(group) : Taken::all);
  };
  reader.for_each(0, [&](NodeId id, const storage::NodeRecord& node) {
    const std::uint64_t stored = plan_.doomed.count(column, id) + plan_.survivors.count(column, id);
    storage::expect(stored <= node.events, "a node has more events than it counts");
    const auto tallied = tallied_.find({column, id});
    const std::uint64_t known = stored + (tallied == tallied_.end() ? 0 : tallied->second);
    if (known >= node.events) return true;

    const Interval starts{storage::time_at(node.first), storage::time_at(node.last)};
    DroppedGroup members{{column, id}, storage::no_label, node.events - known, starts, starts};
    std::vector<ColumnCode> labels;
    for (const storage::NodeLabel& label : node.labels) {
      const fields::Slot& slot = reader.layout().slots.at(label.channel);
      const auto own = reader_.view()->catalog().column_of(slot.name).value_or(0);
      labels.push_back({static_cast<std::uint32_t>(own), label.code});
      // A member with another label would have worn it down.
      if (label.weight == 1 && slot.beta > 0) members.shared.push_back(labels.back());
    }
    std::ranges::sort(members.shared);
    judge(members);
    members.events = 0;
    for (const ColumnCode label : labels) {
      members.subject = label;
      judge(members);
    }
    return true;
  });
}

}  // namespace stemdb::engine::upkeep
