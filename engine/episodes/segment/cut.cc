// Lines up what is observed, and then lays the goals over it.
#include "engine/episodes/segment/cut.h"

#include <algorithm>

#include "engine/episodes/segment/goal_spans.h"
#include "engine/episodes/segment/open_events.h"

namespace stemdb::engine::episodes {
namespace {

// A time in which one event is to the fore, or none.
struct Stretch {
  Time from{};
  const Row* row = nullptr;  // Null for a pause.
  bool resumed = false;
};

class TraceBuilder {
 public:
  TraceBuilder(const Cut& cut, const EpisodeLayout& layout)
      : cut_(cut),
        rows_(all_rows(cut)),
        goals_(rows_, open_end()),
        trace_{.variables = layout.goals.size() + 1,
               .actor = cut.actor,
               .day = cut.day,
               .merges = layout.merge,
               .is_whole = cut.continuous},
        codes_(trace_.variables) {}

  Trace build() && {
    const Time end = line_up();
    for (std::size_t index = 0; index < stretches_.size(); ++index) {
      const Time until = index + 1 < stretches_.size() ? stretches_[index + 1].from : end;
      add_step(index, stretches_[index].from);
      for (Time time; (time = goals_.next_change(until)) < until;) add_step(index, time);
    }
    trace_.times.push_back(end);
    return std::move(trace_);
  }

 private:
  static std::vector<const Row*> all_rows(const Cut& cut) {
    std::vector<const Row*> rows;
    rows.reserve(cut.carried.size() + cut.rows.size());
    for (const Row& row : cut.carried) rows.push_back(&row);
    for (const Row& row : cut.rows) rows.push_back(&row);
    return rows;
  }

  [[nodiscard]] Time within_day(Time time) const {
    return cut_.day ? std::min(time, cut_.day->span.to) : time;
  }

  // Until when an event without an end may last.
  [[nodiscard]] std::optional<Time> open_end() const {
    if (!cut_.continuous) return std::nullopt;
    if (cut_.day) return cut_.day->span.to;
    Time end = cut_.start();
    for (const Row& row : cut_.rows) end = std::max(end, row.end.value_or(row.position.time));
    return end;
  }

  // Returns the episode's end.
  Time line_up() {
    const Time start = cut_.start();
    OpenEvents<const Row*> open;
    const auto resume = [&](Time time, const Row* row) { stretches_.push_back({time, row, true}); };
    const auto pause = [&](Time time) { stretches_.push_back({time}); };
    const Row* endless = nullptr;
    pause(start);
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const Row& row = *rows_[index];
      const Time time = std::max(start, row.position.time);
      if (goals_.has(index)) {
        // An event that states its own goals does not last into the next goal.
        if (endless == nullptr || !endless->has_goals()) continue;
        endless = nullptr;
        pause(time);
        continue;
      }
      open.advance(time, resume, pause);
      const Stretch last = stretches_.back();
      const bool hides = last.row == nullptr || index < cut_.carried.size();
      if (last.from == time && hides) stretches_.pop_back();
      stretches_.push_back({time, &row});
      const auto end = cut_.continuous ? row.end : row.end.value_or(time);
      open.add(time, end ? std::optional{within_day(*end)} : end, &row);
      endless = end ? nullptr : &row;
    }
    trace_.is_open = endless != nullptr || (!rows_.empty() && !rows_.back()->end);
    const bool fills_day = cut_.day && (endless != nullptr || cut_.is_silent());
    const Time end =
        fills_day ? cut_.day->span.to : within_day(std::max(open.busy_until(), goals_.last_end()));
    open.advance(end, resume, pause);
    return end;
  }

  // A pause stays within the goals that the steps on both sides of it share.
  void share_goals(std::size_t pause) {
    if (pause == 0 || pause + 1 == stretches_.size()) return;
    const Row* before = stretches_[pause - 1].row;
    const Row* after = stretches_[pause + 1].row;
    if (before == nullptr || after == nullptr) return;
    const auto& goals = before->codes;
    const auto shared = std::mismatch(goals.begin(), goals.end() - 1, after->codes.begin()).first;
    std::copy(goals.begin(), shared, codes_.begin());
  }

  void add_step(std::size_t index, Time time) {
    const auto& [from, row, resumed] = stretches_[index];
    const bool starts = goals_.move_to(time) || (time == from && row != nullptr && !resumed);
    goals_.lend(row, std::span{codes_}.first(trace_.levels()));
    codes_.back() = row == nullptr ? no_label : row->codes.back();
    const Row* span = goals_.innermost();
    if (row == nullptr && span == nullptr) share_goals(index);

    const bool states_instance = row != nullptr && (row->has_goals() || row->instance != no_label);
    const Row* marked = states_instance || span == nullptr ? row : span;
    const bool repeat = starts && marked != nullptr && instance_ && instance_ != marked->instance;
    if (marked != nullptr) instance_ = marked->instance;

    const bool may_merge = trace_.merges || (time != from && !starts);
    if (may_merge && !repeat && trace_.steps() > 0 &&
        std::equal(codes_.begin(), codes_.end(), trace_.codes.end() - codes_.size())) {
      return;
    }
    require(trace_.steps() < limits::episode_steps,
            "the episode that starts with event {} has more than {} steps, which "
            "is the limit: learn a script with shorter episodes",
            cut_.rows.empty() ? 0 : cut_.rows.front().position.id, limits::episode_steps);
    trace_.codes.insert(trace_.codes.end(), codes_.begin(), codes_.end());
    trace_.times.push_back(time);
    trace_.repeats.push_back(repeat);
    trace_.origins.push_back(time == from && row != nullptr && !resumed ? row->position.id : 0);
  }

  const Cut& cut_;
  std::vector<const Row*> rows_;
  GoalSpans goals_;
  std::vector<Stretch> stretches_;
  Trace trace_;
  std::vector<LabelCode> codes_;
  std::optional<LabelCode> instance_;
};

}  // namespace

storage::Provenance Cut::provenance() const {
  const storage::EventPosition midnight{start()};
  storage::Provenance events{.first = rows.empty() ? midnight : rows.front().position,
                             .last = rows.empty() ? midnight : rows.back().position,
                             .count = rows.size()};
  for (const auto* part : {&rows, &carried}) {
    for (const Row& row : *part) events.newest = std::max(events.newest, row.position.id);
  }
  return events;
}

Trace Cut::trace(const EpisodeLayout& layout) const { return TraceBuilder{*this, layout}.build(); }

}  // namespace stemdb::engine::episodes
