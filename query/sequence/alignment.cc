#include "query/sequence/alignment.h"

#include <algorithm>

namespace stemdb::query {
namespace {

constexpr storage::Position no_barrier{INT64_MAX, UINT64_MAX};

}  // namespace

Alignment::Alignment(const SequenceQuestion& question, Calendar& calendar,
                     std::span<Leaf* const> leaves, std::size_t starting)
    : question_(question),
      calendar_(calendar),
      leaves_(leaves),
      steps_(question.steps.size()),
      later_(steps_),
      best_starts_(starting) {
  // Leaves in time order usually leave each actor's events in order too.
  storage::Order by_time = storage::order_as_given(leaves.size());
  std::ranges::sort(by_time, {},
                    [&](std::size_t leaf) { return leaves[leaf]->tree.extent.min_time; });
  std::vector<Entry> loaded;
  std::vector<storage::LabelCode> actors;
  std::size_t count = 0;
  for (const Leaf* leaf : leaves) count += leaf->events.size();
  loaded.reserve(count);
  actors.reserve(count);
  for (const std::uint32_t leaf : by_time) {
    const double* scores = leaves[leaf]->scores.data();
    for (const Candidate& event : leaves[leaf]->events) {
      loaded.push_back({&event, std::exchange(scores, scores + steps_), leaf});
      actors.push_back(event.actor);
    }
  }
  storage::Order order = storage::order_as_given(loaded.size());
  storage::sort_by_keys(actors, order);
  entries_.reserve(count);
  for (const std::size_t i : order) entries_.push_back(loaded[i]);
  next_.resize(entries_.size() * steps_);
  for (std::size_t first = 0, end = 0; first < entries_.size(); first = end) {
    while (end < entries_.size() && actors[order[end]] == actors[order[first]]) ++end;
    const auto own = std::span{entries_}.subspan(first, end - first);
    const auto position = [](const Entry& entry) { return entry.event->position; };
    if (!std::ranges::is_sorted(own, {}, position)) std::ranges::sort(own, {}, position);
    align_by_slots({first, end});
  }
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].leaf >= starting) continue;
    const Start start{entries_[i].best.value, entries_[i].event->position.time, i, i};
    if (!starts_.empty() && starts_.back().entry + 1 == i && starts_.back().value == start.value &&
        entries_[i - 1].event->actor == entries_[i].event->actor) {
      starts_.back() = {start.value, start.time, i, starts_.back().first};
    } else {
      starts_.push_back(start);
    }
    if (Rank& best = best_starts_[entries_[i].leaf]; rank_of(i).beats(best)) best = rank_of(i);
  }
}

Rank Alignment::rank_of(std::size_t entry) const {
  const storage::Position position = entries_[entry].event->position;
  return {entries_[entry].best.value, 0, position.time, position.id};
}

// From the earliest slot on, so that each entry is left with the value for a match that it starts.
void Alignment::align_by_slots(storage::RowRange entries) {
  const auto time_of = [&](std::size_t entry) { return entries_[entry].event->position.time; };
  for (std::size_t first = entries.begin, end = first; first < entries.end;) {
    const std::int64_t until = question_.last_in_slots(time_of(first));
    while (end < entries.end && time_of(end) <= until) ++end;
    align({first, end}, until, no_barrier);
    while (first < end && question_.last_in_slots(time_of(first)) == until) ++first;
  }
}

void Alignment::align(storage::RowRange entries, std::int64_t until, storage::Position barrier) {
  const bool stretches = question_.example.has_value();
  untils_.push_back(until);
  for (auto& options : later_) options.clear();
  for (std::size_t at = entries.end; at-- > entries.begin;) {
    Entry& entry = entries_[at];
    const std::int64_t time = entry.event->position.time;
    const std::int64_t latest =
        std::min(entry.event->last_moment + question_.gap, calendar_.period_at(time).to);
    entry.pass = untils_.size() - 1;
    Option own;  // The best of this event as a later step.
    for (std::size_t step = entry.event->reach() < barrier ? steps_ : 0; step-- > 0;) {
      std::vector<Later>& options = later_[step];
      Option here;
      if (entry.scores[step] > 0) {
        const auto found = std::ranges::partition_point(
            options, [&](const Later& later) { return later.time > latest; });
        Option rest = found == options.end() ? Option{} : found->option;
        if (stretches && own.value >= rest.value) rest = own;
        here = {entry.scores[step] + rest.value, at * steps_ + step};
        next_[here.state] = rest.state;
      }
      if (own.value > 0) {
        while (!options.empty() && options.back().option.value <= own.value) options.pop_back();
        options.push_back({time, own});
      }
      if (here.value > 0 && here.value >= own.value) own = here;
    }
    entry.best = own;
  }
}

// As many entries again before the start are included, since they are likely to be asked for next.
void Alignment::align_before(std::size_t start, storage::Position barrier) {
  const storage::LabelCode actor = entries_[start].event->actor;
  const auto place_of = [&](storage::Position position) -> std::size_t {
    const auto key = [](const Entry& entry) {
      return std::pair{entry.event->actor, entry.event->position};
    };
    return std::ranges::lower_bound(entries_, std::pair{actor, position}, {}, key) -
           entries_.begin();
  };
  const std::int64_t until = question_.last_in_slots(entries_[start].event->position.time);
  const std::size_t end = place_of(std::min(barrier, {until, UINT64_MAX}));
  align({start - std::min(end - start, start - place_of({INT64_MIN, 0})), end}, until, barrier);
}

bool Alignment::is_sound(std::size_t start, storage::Position barrier) const {
  const std::int64_t until = question_.last_in_slots(entries_[start].event->position.time);
  if (untils_[entries_[start].pass] < until) return false;
  for (State state = entries_[start].best.state; state != nowhere; state = next_[state]) {
    const Entry& entry = entries_[state / steps_];
    if (entry.pass != entries_[start].pass || entry.event->position.time > until ||
        entry.event->reach() >= barrier)
      return false;
  }
  return true;
}

SequenceMatch Alignment::match_from(std::size_t start, storage::Position& reach) const {
  SequenceMatch match{rank_of(start), entries_[start].event->actor};
  match.steps.reserve(steps_);
  reach = entries_[start].event->position;
  for (State state = entries_[start].best.state; state != nowhere; state = next_[state]) {
    const Entry& entry = entries_[state / steps_];
    match.steps.push_back(
        {state % steps_, entry.event->position, {leaves_[entry.leaf]->tree.ref, entry.event->row}});
    reach = std::max(reach, entry.event->reach());
  }
  return match;
}

auto Alignment::worse() const {
  return [this](const Start& a, const Start& b) {
    if (a.value != b.value || a.time != b.time)
      return std::tie(a.value, a.time) < std::tie(b.value, b.time);
    const Candidate& first = *entries_[a.entry].event;
    const Candidate& second = *entries_[b.entry].event;
    return std::tie(first.position, second.label_place) <
           std::tie(second.position, first.label_place);
  };
}

void Alignment::wait(double value, std::size_t first, std::size_t end) {
  if (first == end || value == 0) return;
  starts_.push_back({value, entries_[end - 1].event->position.time, end - 1, first});
  std::ranges::push_heap(starts_, worse());
}

// If the match from a start runs into a hit, the events before that hit are aligned again.
std::vector<SequenceMatch> Alignment::take_hits(std::size_t count,
                                                std::vector<std::size_t>& hit_leaves) {
  const Cue& cue = question_.cue;
  const std::int64_t apart =
      cue.min_gap ? checked_gap(*cue.min_gap, "the gap that keeps hits apart") : -1;
  std::vector<SequenceMatch> hits;
  Taken taken;
  std::set<std::int64_t> times;
  std::ranges::make_heap(starts_, worse());
  while (!starts_.empty() && hits.size() < count &&
         starts_.front().value / static_cast<double>(steps_) >= cue.min_score) {
    std::ranges::pop_heap(starts_, worse());
    const auto [value, time, start, first] = starts_.back();
    starts_.pop_back();
    const Candidate& event = *entries_[start].event;
    const auto after = taken.upper_bound({event.actor, event.position});
    const auto before = after == taken.begin() ? taken.end() : std::prev(after);
    const auto is_own = [&](Taken::iterator hit) {
      return hit != taken.end() && hit->first.first == event.actor;
    };
    if (cue.distinct_channel && (is_own(before) || is_own(after))) continue;
    std::size_t end = start;
    const bool is_taken = is_own(before) && event.position <= before->second;
    while (is_taken && end > first && entries_[end - 1].event->position >= before->first.second)
      --end;
    wait(value, first, end);
    if (is_taken) continue;

    const storage::Position barrier = is_own(after) ? after->first.second : no_barrier;
    if (!is_sound(start, barrier)) align_before(start, barrier);
    if (entries_[start].best.value != value) {
      wait(entries_[start].best.value, start, start + 1);
    } else if (const auto near = times.lower_bound(time - apart);
               apart < 0 || near == times.end() || *near > time + apart) {
      hits.push_back(match_from(start, taken[{event.actor, event.position}]));
      hit_leaves.push_back(entries_[start].leaf);
      if (apart >= 0) times.insert(time);
    }
  }
  return hits;
}

}  // namespace stemdb::query
