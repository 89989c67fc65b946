#include "tools/report/episode_log.h"

#include <algorithm>
#include <iterator>

#include "stemdb/syntax.h"
#include "tools/report/time_bins.h"

namespace stemdb::tools {
namespace {

std::optional<std::string> label_in(const Event& event, const std::string& name) {
  if (event.has(name)) return event.label(name);
  const auto node = event.nodes.find(name);
  return node == event.nodes.end() ? std::nullopt : std::optional{std::to_string(node->second)};
}

struct Role {
  bool is_observed = false;
  bool has_goals = false;
};

// The runs of one level, from its events in order.
class RunList {
 public:
  RunList(std::size_t level, Interval span, bool merges)
      : level_(level), span_(span), merges_(merges), now_(span.from) {}

  /// Ends an event that has no end. A goal that is an event of its own holds over what is observed,
  /// and ends only those observed events that state goals themselves.
  void interrupt(Time time, Role next, bool has_goal_this_coarse) {
    if (going_.empty() || going_.back().has_end) return;
    Going& open = going_.back();
    const bool is_over =
        open.role.is_observed ? next.is_observed || open.role.has_goals : has_goal_this_coarse;
    if (is_over) open.to = std::min(open.to, time);
  }

  void add(const Event& event, const std::string& label, Role role) {
    pass_until(std::max(event.time, span_.from));
    going_.push_back(
        {label, std::min(event.end.value_or(span_.to), span_.to), event.end.has_value(), role});
    extend(label, now_, merges_);
  }

  std::vector<OutlineRow> finish() && {
    pass_until(span_.to);
    return std::move(rows_);
  }

 private:
  struct Going {
    std::string label;
    Time to;
    bool has_end;
    Role role;
  };

  void pass_until(Time time) {
    for (; !going_.empty(); going_.pop_back()) {
      const Going& latest = going_.back();
      if (std::min(latest.to, time) > now_) extend(latest.label, std::min(latest.to, time), true);
      if (latest.to > time) break;
    }
    now_ = time;
  }

  void extend(const std::string& label, Time to, bool may_merge) {
    if (!may_merge || rows_.empty() || rows_.back().value.label != label ||
        now_ - rows_.back().to > std::chrono::seconds{1}) {
      rows_.push_back({.level = level_, .value = {label}, .from = now_});
    }
    rows_.back().to = now_ = to;
  }

  std::size_t level_;
  Interval span_;
  bool merges_;
  Time now_;
  std::vector<Going> going_;  // The latest to start is last.
  std::vector<OutlineRow> rows_;
};

// A day runs to its end even where its events did not, since more may have come.
Interval span_to_read(const Reader& store, const EpisodeInfo& episode, bool is_day) {
  if (!is_day) return episode.span;
  const Interval day =
      Zone{shown_zone(store.schema())}.period_at(episode.span.from, {std::chrono::days{1}});
  return {day.from, std::min(day.to + Duration{1}, latest_time)};
}

}  // namespace

std::optional<EpisodeLog> read_log(const Reader& store, const EpisodeInfo& episode,
                                   const EpisodeLayout& layout) {
  if (episode.events_dropped) return std::nullopt;
  const bool is_day = layout.bound == EpisodeLayout::Bound::day;
  const Interval span = span_to_read(store, episode, is_day);
  const std::vector<std::string> levels = levels_of(layout);
  std::vector<RunList> lists;
  for (std::size_t level = 0; level < levels.size(); ++level)
    lists.emplace_back(level, span, layout.merge || level < layout.goals.size());
  std::vector<std::string> channels = levels;
  if (!layout.actor.empty()) channels.push_back(layout.actor);

  std::uint64_t events = 0;
  for (const Event& event : store.select({.interval = span, .channels = channels})) {
    if (label_in(event, layout.actor) != episode.actor) continue;
    const bool is_earlier = event.time < span.from;
    // Episodes that are no days may touch or overlap, so only their own events tell them apart.
    if (is_day ? is_earlier && event.end == span.from
               : events == 0 && event.id != episode.first_event)
      continue;
    if (is_day && event.time == span.to) break;
    const auto has = [&](const std::string& name) { return label_in(event, name).has_value(); };
    const Role role{has(layout.observed), std::ranges::any_of(layout.goals, has)};
    if (!role.is_observed && !role.has_goals) continue;
    bool has_label_so_far = false;
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const auto label = label_in(event, levels[level]);
      has_label_so_far = has_label_so_far || label;
      lists[level].interrupt(event.time, role, has_label_so_far);
      if (label) lists[level].add(event, *label, role);
    }
    if (!is_earlier) ++events;
    if (!is_day && event.id == episode.last_event) break;
  }
  if (events < episode.events) return std::nullopt;
  EpisodeLog log{.has_grown = events > episode.events};
  for (RunList& list : lists)
    std::ranges::move(std::move(list).finish(), std::back_inserter(log.rows));
  return log;
}

}  // namespace stemdb::tools
