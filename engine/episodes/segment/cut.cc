// Episode bounds, and the merging of events into steps.
#include "engine/episodes/segment/cut.h"

#include <algorithm>

#include "engine/episodes/segment/open_events.h"

namespace stemdb::engine::episodes {
namespace {

// A pause stays within the goals that the steps on both sides of it share.
std::vector<LabelCode> pause_between(const Row& before, const Row& after) {
  std::vector<LabelCode> codes(before.codes.size(), no_label);
  const auto shared =
      std::mismatch(before.codes.begin(), before.codes.end() - 1, after.codes.begin()).first;
  std::copy(before.codes.begin(), shared, codes.begin());
  return codes;
}

}  // namespace

Interval local_day(const query::ZoneRules& zone, Time time) {
  const auto day = zone.day_of(time);
  const Time next = zone.start_of(day + std::chrono::days{1});
  // Where clocks go back across midnight, a date comes round twice.
  return {std::min(time, zone.start_of(day)), std::max(time, next - Duration{1})};
}

bool Bounds::starts_episode(Time time, std::optional<Time> end, bool bound_changed) {
  const bool by_label = bound_ == EpisodeLayout::Bound::channel;
  const bool starts = !started_ || (by_label ? bound_changed : time > deadline_);
  started_ = true;
  if (bound_ == EpisodeLayout::Bound::gap) {
    const Time latest = end.value_or(time) + gap_;
    deadline_ = starts ? latest : std::max(deadline_, latest);
  } else if (starts && !by_label) {
    deadline_ = local_day(zone_, time).to;
  }
  return starts;
}

storage::Provenance Cut::provenance() const {
  storage::Provenance events{
      .first = rows.front().position, .last = rows.back().position, .count = rows.size()};
  for (const Row& row : rows) events.newest = std::max(events.newest, row.position.id);
  return events;
}

Trace Cut::trace(const EpisodeLayout& layout) const {
  Trace trace{.variables = rows.front().codes.size(), .actor = actor()};
  const auto add_step = [&](Time time, const std::vector<LabelCode>& codes, bool repeat) {
    if (layout.merge && !repeat && trace.steps() > 0 &&
        std::equal(codes.begin(), codes.end(), trace.codes.end() - codes.size())) {
      return;
    }
    require(trace.steps() < limits::episode_steps,
            "the episode that starts with event {} has more than {} steps, which "
            "is the limit: learn a script with shorter episodes",
            rows.front().position.id, limits::episode_steps);
    trace.codes.insert(trace.codes.end(), codes.begin(), codes.end());
    trace.times.push_back(time);
    trace.repeats.push_back(repeat);
  };

  const Row* previous = nullptr;
  OpenEvents<const Row*> open;
  const auto resume = [&](Time time, const Row* row) {
    add_step(time, row->codes, false);
    previous = row;
  };
  for (const Row& row : rows) {
    const Time time = row.position.time;
    open.advance(time, resume,
                 [&](Time from) { add_step(from, pause_between(*previous, row), false); });
    add_step(time, row.codes, previous != nullptr && previous->instance != row.instance);
    open.add(time, continuous ? row.end : row.end.value_or(time), &row);
    previous = &row;
  }
  Time end = open.busy_until();
  open.advance(end, resume, [](Time /*from*/) {});
  if (continuous && layout.bound == EpisodeLayout::Bound::day && !rows.back().end && deadline) {
    end = std::max(end, std::min(*deadline + Duration{1}, latest_time));
  }
  trace.times.push_back(end);
  return trace;
}

}  // namespace stemdb::engine::episodes
