// Episode bounds, and the merging of events into steps.
#include "engine/episodes/segment/cutter.h"

#include <algorithm>

#include "engine/episodes/segment/unfinished.h"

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

bool Bounds::starts_episode(Time time, std::optional<Time> end, LabelCode bound) {
  const bool by_label = bound_ == EpisodeLayout::Bound::channel;
  const bool starts = !started_ || (by_label ? bound != label_ : time > deadline_);
  started_ = true;
  label_ = bound;
  if (bound_ == EpisodeLayout::Bound::gap) {
    const Time reach = end.value_or(time) + gap_;
    deadline_ = starts ? reach : std::max(deadline_, reach);
  } else if (starts && !by_label) {
    deadline_ = local_day(zone_, time).to;
  }
  return starts;
}

std::optional<Time> Bounds::deadline() const {
  return bound_ == EpisodeLayout::Bound::channel ? std::nullopt : std::optional{deadline_};
}

storage::Provenance Cut::provenance() const {
  storage::Provenance events{
      .first = rows.front().position, .last = rows.back().position, .count = rows.size()};
  for (const Row& row : rows) events.newest = std::max(events.newest, row.position.id);
  return events;
}

Trace Cut::trace(const EpisodeLayout& layout, bool continuous) const {
  Trace trace{.variables = rows.front().codes.size(), .actor = actor()};
  const auto add_step = [&](Time time, const std::vector<LabelCode>& codes, bool repeat) {
    if (layout.merge && !repeat && trace.steps() > 0 &&
        std::equal(codes.begin(), codes.end(), trace.codes.end() - codes.size())) {
      return;
    }
    if (trace.steps() == limits::episode_steps) {
      refuse(
          "the episode that starts with event {} has more than {} steps, which "
          "is the limit: learn a script with shorter episodes",
          rows.front().position.id, limits::episode_steps);
    }
    trace.codes.insert(trace.codes.end(), codes.begin(), codes.end());
    trace.times.push_back(time);
    trace.repeats.push_back(repeat);
  };

  const Row* previous = nullptr;
  Time busy_until = start();  // The latest end so far.
  Unfinished<const Row*> unfinished;
  const auto resume = [&](Time time, const Row* row) {
    add_step(time, row->codes, false);
    previous = row;
  };
  const auto has_end = [&](const Row& row) { return row.end || !continuous; };
  for (const Row& row : rows) {
    if (previous != nullptr && has_end(*previous)) {
      unfinished.resume_before(row.position.time, resume);
      if (row.position.time - busy_until > longest_seam) {
        add_step(busy_until, pause_between(*previous, row), false);
      }
    }
    add_step(row.position.time, row.codes,
             previous != nullptr && previous->instance != row.instance);
    const Time end = row.end.value_or(row.position.time);
    if (has_end(row)) unfinished.add(end, &row);
    busy_until = std::max(busy_until, end);
    previous = &row;
  }
  if (has_end(rows.back())) unfinished.resume_before(busy_until, resume);
  if (continuous && layout.bound == EpisodeLayout::Bound::day && !rows.back().end && deadline) {
    busy_until = std::max(busy_until, std::min(*deadline + Duration{1}, latest_time));
  }
  trace.times.push_back(busy_until);
  return trace;
}

void Cutter::add(const Row& row) {
  auto found = open_.find(row.actor);
  if (found == open_.end()) found = open_.emplace(row.actor, Open{fresh_, {}}).first;
  Open& open = found->second;
  if (open.bounds.starts_episode(row.position.time, row.end, row.bound) ||
      are_parted_(open.cut.rows.back(), row)) {
    if (!open.cut.rows.empty()) sink_(open.cut);
    open.cut.rows.clear();
  }
  open.cut.rows.push_back(row);
  open.cut.deadline = open.bounds.deadline();
}

void Cutter::finish() {
  for (auto& [actor, open] : open_) {
    open.cut.is_last = true;
    sink_(open.cut);
  }
  open_.clear();
}

}  // namespace stemdb::engine::episodes
