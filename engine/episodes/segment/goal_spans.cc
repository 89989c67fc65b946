#include "engine/episodes/segment/goal_spans.h"

namespace stemdb::engine::episodes {

GoalSpans::GoalSpans(std::span<const Row* const> rows, std::optional<Time> open_end)
    : is_span_(rows.size()) {
  std::vector<std::optional<Time>> replaced_at(limits::goal_levels, open_end);  // By level.
  for (std::size_t index = rows.size(); index-- > 0;) {
    const Row& row = *rows[index];
    if (!row.has_goals()) continue;
    const Time from = row.position.time;
    const Time to = row.end.value_or(replaced_at[row.coarsest()].value_or(from));
    if (open_end) std::fill(replaced_at.begin() + row.coarsest(), replaced_at.end(), from);
    if (row.has_symbol() || to <= from) continue;
    is_span_[index] = true;
    waiting_.push_back({&row, to});
    last_end_ = std::max(last_end_, to);
  }
}

bool GoalSpans::move_to(Time time) {
  const std::size_t waited = waiting_.size();
  for (; !waiting_.empty() && waiting_.back().row->position.time <= time; waiting_.pop_back()) {
    const Span next = waiting_.back();
    std::erase_if(open_, [&](const Span& span) {
      return span.to <= next.to && span.row->codes == next.row->codes;
    });
    open_.push_back(next);
  }
  std::erase_if(open_, [&](const Span& span) { return span.to <= time; });
  return waiting_.size() < waited;
}

Time GoalSpans::next_change(Time until) const {
  const Time start = waiting_.empty() ? until : std::min(until, waiting_.back().row->position.time);
  Time change = start;
  for (const Span& span : open_) {
    if (start - span.to > max_ignored_gap) change = std::min(change, span.to);
  }
  return change;
}

void GoalSpans::lend(const Row* observed, std::span<LabelCode> goals) const {
  for (std::size_t level = 0; level < goals.size(); ++level) {
    const auto has_say = [&](const Row& row) {
      const auto agrees = [](LabelCode goal, LabelCode own) {
        return own == goal || own == no_label;
      };
      return row.codes[level] != no_label &&
             std::equal(goals.begin(), goals.begin() + level, row.codes.begin(), agrees);
    };
    const auto span = std::find_if(open_.rbegin(), open_.rend(),
                                   [&](const Span& each) { return has_say(*each.row); });
    const Row* source = span == open_.rend() ? nullptr : span->row;
    if (observed != nullptr && has_say(*observed) &&
        (source == nullptr || source->position.time <= observed->position.time)) {
      source = observed;
    }
    goals[level] = source == nullptr ? no_label : source->codes[level];
  }
}

}  // namespace stemdb::engine::episodes
