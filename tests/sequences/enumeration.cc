#include "tests/sequences/enumeration.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace stemdb::testing {
namespace {

using Place = std::pair<Time, EventId>;

Place place_of(const Event& event) { return {event.time, event.id}; }

struct Listed {
  struct Link {
    double rest;  // The sum of the scores from here on.
    const Event* event;
    std::size_t step;
  };
  std::string label;
  std::vector<Link> links;

  [[nodiscard]] Place first() const { return place_of(*links[0].event); }
  [[nodiscard]] Place last() const {
    Place last = first();
    for (const Link& link : links)
      last = std::max(
          {last, place_of(*link.event), Place{link.event->end.value_or(link.event->time), 0}});
    return last;
  }
};

struct Lister {
  static constexpr std::size_t most = 20'000;

  void extend(Listed& match, std::size_t from, std::size_t first_step) {
    for (std::size_t i = from; i < own.size() && all.size() <= most; ++i) {
      const Event& event = *own[i];
      if (!match.links.empty()) {
        const Event& before = *match.links.back().event;
        if (slot && (event.time - earliest_time) / *slot >
                        (match.first().first - earliest_time) / *slot + 2)
          return;
        if (sequence.gap && event.time - before.end.value_or(before.time) > *sequence.gap) return;
        if (sequence.per && (event.time - earliest_time) / sequence.per->length !=
                                (before.time - earliest_time) / sequence.per->length)
          return;
      }
      for (std::size_t step = first_step; step < scores.size(); ++step) {
        if (!scores[step].contains(event.id)) continue;
        match.links.push_back({0, &event, step});
        double rest = 0;
        for (auto link = match.links.rbegin(); link != match.links.rend(); ++link)
          link->rest = rest += scores[link->step].at(link->event->id);
        all.push_back(match);
        if (step + 1 < scores.size()) extend(match, slot ? i : i + 1, step + 1);
        match.links.pop_back();
      }
    }
  }

  const Sequence& sequence;
  std::optional<Duration> slot;
  std::vector<std::map<EventId, double>> scores{};  // By step.
  std::vector<const Event*> own{};                  // One actor's.
  std::vector<Listed> all{};
};

bool comes_before(const Listed& a, const Listed& b, const std::optional<std::string>& by) {
  if (a.links[0].rest != b.links[0].rest) return a.links[0].rest > b.links[0].rest;
  if (a.first() != b.first()) return a.first() > b.first();
  if (by && a.label != b.label) {
    const Labels labels = labels_of(*a.links[0].event, *by);
    return std::ranges::find(labels, a.label) < std::ranges::find(labels, b.label);
  }
  const auto key = [](const Listed::Link& link) {
    return std::tuple{-link.rest, place_of(*link.event), link.step};
  };
  // A score too small to change the sum still makes a match longer.
  const auto [own, other] = std::ranges::mismatch(a.links, b.links, {}, key, key);
  return own != a.links.end() && (other == b.links.end() || key(*own) < key(*other));
}

}  // namespace

std::vector<Matched> matched_in(const std::vector<SequenceHit>& hits) {
  std::vector<Matched> all;
  for (const SequenceHit& hit : hits) {
    Matched& matched = all.emplace_back(Matched{hit.score, hit.label.value_or("")});
    for (const auto& step : hit.steps) matched.steps.push_back(step ? step->event.id : 0);
  }
  return all;
}

std::optional<std::vector<Matched>> enumerate_matches(const Schema& schema,
                                                      const std::vector<Event>& events,
                                                      const Sequence& sequence, const Cue& cue,
                                                      std::optional<Duration> slot) {
  Lister lister{sequence, slot};
  const AutoScales scales = reference_scales(schema, events);
  for (Cue step : sequence.steps) {
    auto& scores = lister.scores.emplace_back();
    for (const Scored& each : reference_recall(schema, events, step.top(events.size()), scales))
      scores[each.id] = each.score;
  }
  const std::vector<Event> passing =
      reference_select(schema, events, {.where = {.filters = cue.filters}});
  std::map<std::string, std::vector<const Event*>> by_actor;
  for (const Event& event : passing) {
    for (const std::string& label : sequence.by ? labels_of(event, *sequence.by) : Labels{""})
      by_actor[label].push_back(&event);
  }
  for (const auto& [label, own] : by_actor) {
    lister.own = own;
    Listed match{label, {}};
    lister.extend(match, 0, 0);
  }
  if (lister.all.size() > Lister::most) return std::nullopt;
  std::ranges::sort(lister.all, [&](const Listed& a, const Listed& b) {
    return comes_before(a, b, sequence.by);
  });

  std::vector<const Listed*> kept;
  std::vector<Matched> hits;
  for (const Listed& match : lister.all) {
    const double score = match.links[0].rest / static_cast<double>(sequence.steps.size());
    if (score < cue.min_score || hits.size() == cue.offset + cue.k) break;
    const auto rules_out = [&](const Listed* hit) {
      if (cue.min_gap && abs(hit->first().first - match.first().first) <= *cue.min_gap) return true;
      return hit->label == match.label && (cue.distinct_channel || (hit->first() <= match.last() &&
                                                                    match.first() <= hit->last()));
    };
    if (std::ranges::any_of(kept, rules_out)) continue;
    kept.push_back(&match);
    hits.push_back({score, match.label, std::vector<EventId>(sequence.steps.size())});
    for (const Listed::Link& link : match.links) hits.back().steps[link.step] = link.event->id;
  }
  hits.erase(hits.begin(), hits.begin() + std::min(cue.offset, hits.size()));
  return hits;
}

}  // namespace stemdb::testing
