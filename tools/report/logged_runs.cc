#include "tools/report/logged_runs.h"

#include <algorithm>

#include "tools/output/outline.h"

namespace stemdb::tools {
namespace {

std::optional<std::string> label_in(const Event& event, const std::string& name) {
  if (event.has(name)) return event.label(name);
  const auto node = event.nodes.find(name);
  return node == event.nodes.end() ? std::nullopt : std::optional{std::to_string(node->second)};
}

// The runs of one level. One without an end is open, and lasts to the episode's until it is closed.
class RunList {
 public:
  RunList(Interval span, std::size_t most, bool merges)
      : span_(span), most_(most), merges_(merges) {}

  void add(const Event& event, const std::string& label, bool is_observed) {
    const Time from = std::max(event.time, span_.from);
    const Time to = std::min(event.end.value_or(span_.to), span_.to);
    if (runs_.size() > most_) return;
    if (merges_ && !runs_.empty() && runs_.back().label == label &&
        from - runs_.back().to <= std::chrono::seconds{1}) {
      runs_.back().to = std::max(runs_.back().to, to);
    } else {
      runs_.push_back({label, from, to});
    }
    is_open_ = !event.end;
    is_observed_ = is_observed;
  }

  /// A goal that is an event of its own holds over what is observed, until another goal comes.
  void close(Time time, bool by_goal, bool by_observed) {
    if (!is_open_ || !(by_goal || (is_observed_ && by_observed))) return;
    runs_.back().to = std::clamp(time, runs_.back().from, span_.to);
    is_open_ = false;
  }

  [[nodiscard]] const std::vector<LoggedRun>& runs() const { return runs_; }

 private:
  Interval span_;
  std::size_t most_;
  bool merges_;
  std::vector<LoggedRun> runs_;
  bool is_open_ = false;
  bool is_observed_ = false;
};

}  // namespace

std::optional<std::vector<std::vector<LoggedRun>>> logged_runs(const Reader& store,
                                                               const EpisodeInfo& episode,
                                                               const EpisodeLayout& layout,
                                                               std::size_t most) {
  if (episode.events_dropped) return std::nullopt;
  const std::vector<std::string> levels = levels_of(layout);
  std::vector<RunList> lists(layout.goals.size(), RunList{episode.span, most, true});
  lists.emplace_back(episode.span, most, layout.merge);
  std::vector<std::string> channels = levels;
  if (!layout.actor.empty()) channels.push_back(layout.actor);

  std::uint64_t events = 0;
  for (const Event& event : store.select({.interval = episode.span, .channels = channels})) {
    if (label_in(event, layout.actor) != episode.actor) continue;
    const bool is_earlier = event.time < episode.span.from;
    if (is_earlier && (event.end == episode.span.from || layout.bound != EpisodeLayout::Bound::day))
      continue;
    if (event.time == episode.span.to && events >= episode.events) break;  // It starts the next.
    const bool is_observed = label_in(event, layout.observed).has_value();
    bool has_goal = false;
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const auto label = label_in(event, levels[level]);
      const bool is_goal = level < layout.goals.size();
      has_goal = has_goal || (label && is_goal);
      lists[level].close(event.time, has_goal && is_goal, is_observed);
      if (label) lists[level].add(event, *label, is_observed);
    }
    if (!is_earlier && (has_goal || is_observed)) ++events;
  }
  if (events < episode.events) return std::nullopt;
  std::vector<std::vector<LoggedRun>> runs;
  runs.reserve(lists.size());
  for (const RunList& list : lists) runs.push_back(list.runs());
  return runs;
}

}  // namespace stemdb::tools
