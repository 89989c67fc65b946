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

// The runs of one level, from its events in order.
class RunList {
 public:
  RunList(std::size_t level, Interval span, bool merges)
      : level_(level), span_(span), merges_(merges), now_(span.from) {}

  /// Ends an event that has no end. A goal that is an event of its own holds over what is observed.
  void interrupt(Time time, bool by_goal, bool by_observed) {
    if (going_.empty() || going_.back().has_end) return;
    Going& open = going_.back();
    if (by_goal || (open.is_observed && by_observed)) open.to = std::min(open.to, time);
  }

  void add(const Event& event, const std::string& label, bool is_observed) {
    pass_until(std::max(event.time, span_.from));
    going_.push_back({label, std::min(event.end.value_or(span_.to), span_.to),
                      event.end.has_value(), is_observed});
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
    bool is_observed;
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
    if (is_earlier && (!is_day || event.end == span.from)) continue;
    // Unless a gap parts them, one episode may end just as the next begins.
    const bool may_be_next = layout.bound != EpisodeLayout::Bound::gap && events >= episode.events;
    if (event.time == span.to && (is_day || may_be_next)) break;
    const bool is_observed = label_in(event, layout.observed).has_value();
    bool has_goal = false;
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const auto label = label_in(event, levels[level]);
      const bool is_goal = level < layout.goals.size();
      has_goal = has_goal || (label && is_goal);
      lists[level].interrupt(event.time, has_goal && is_goal, is_observed);
      if (label) lists[level].add(event, *label, is_observed);
    }
    if (!is_earlier && (has_goal || is_observed)) ++events;
  }
  if (events < episode.events) return std::nullopt;
  EpisodeLog log{.has_grown = events > episode.events};
  for (RunList& list : lists)
    std::ranges::move(std::move(list).finish(), std::back_inserter(log.rows));
  return log;
}

}  // namespace stemdb::tools
