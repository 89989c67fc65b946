// An episode to and from its record.
#include "storage/derived/episode_records.h"

#include <algorithm>

#include "episode_generated.h"
#include "storage/derived/flat_span.h"
#include "storage/records/flat.h"

namespace stemdb::storage {
namespace {

namespace stored = fb::episodes;

static_assert(limits::episode_steps <= std::numeric_limits<std::uint16_t>::max());

stored::Recipe store(const Recipe& recipe) {
  return {recipe.min_loss, recipe.tolerance.value_or(Duration{-1}).count(), recipe.budget,
          recipe.rule == Recipe::Rule::surprise, recipe.exact};
}

Recipe load(const stored::Recipe& recipe) {
  const Duration tolerance{recipe.tolerance()};
  return {recipe.by_surprise() ? Recipe::Rule::surprise : Recipe::Rule::describe, recipe.budget(),
          recipe.exact(), recipe.min_loss(),
          tolerance < Duration{} ? std::nullopt : std::optional{tolerance}};
}

template <class T>
const std::vector<T>* if_any(const std::vector<T>& items) {
  return items.empty() ? nullptr : &items;
}

bool fits(const Episode& episode) {
  const Time from = episode.span.from;
  const Time to = episode.span.to;
  const auto mem_fits = [&](const Mem& mem) {
    return mem.first <= mem.last && mem.last < episode.steps && from <= mem.from &&
           mem.from <= mem.to && mem.to <= to;
  };
  const auto anchor_fits = [&](const Anchor& anchor) { return anchor.step < episode.steps; };
  const auto finding_fits = [&](const Finding& finding) {
    return finding.kind <= Reason::Kind::disorder && earliest_time <= finding.span.from &&
           finding.span.from <= finding.span.to && finding.span.to <= latest_time;
  };
  return std::ranges::all_of(episode.findings, finding_fits) && episode.steps > 0 &&
         episode.steps <= limits::episode_steps && earliest_time <= from && from <= to &&
         to <= latest_time && (!episode.by_clock || from < to) &&
         std::ranges::all_of(episode.mems, mem_fits) &&
         std::ranges::all_of(episode.anchors, anchor_fits);
}

}  // namespace

Bytes encode_episode(const Episode& episode) {
  std::vector<stored::Mem> mems;
  mems.reserve(episode.mems.size());
  for (const Mem& mem : episode.mems) {
    mems.emplace_back(store_span({mem.from, mem.to}), mem.row, mem.code, mem.gain, mem.first,
                      mem.last, mem.value, mem.variable, mem.whole);
  }
  std::vector<stored::Anchor> anchors;
  anchors.reserve(episode.anchors.size());
  for (const Anchor& anchor : episode.anchors)
    anchors.emplace_back(micros(anchor.time), anchor.step);
  std::vector<stored::Finding> findings;
  findings.reserve(episode.findings.size());
  for (const Finding& each : episode.findings) {
    findings.emplace_back(store_span(each.span), each.code, each.surprise, each.amount,
                          each.usual_low, each.usual_high, static_cast<std::uint8_t>(each.kind),
                          each.variable);
  }
  const auto& [first, last, newest, count, altered] = episode.events;
  const stored::Provenance events{store_span({first.time, last.time}), first.id, last.id, newest,
                                  count};
  const stored::Span span = store_span(episode.span);
  const stored::Recipe recipe = store(episode.recipe);
  flatbuffers::FlatBufferBuilder builder;
  return copy_of(finish(
      builder,
      stored::CreateEpisodeDirect(
          builder, episode.id, episode.script, episode.actor, &span, episode.steps, &events,
          &recipe, episode.surprise, episode.forgotten, episode.by_clock, episode.guessed_goals,
          episode.exact, episode.pinned, episode.events_dropped, &mems, &anchors, altered,
          if_any(findings), if_any(episode.boldness), if_any(episode.trust))));
}

Episode decode_episode(const Record& record) {
  const auto& head = head_of<stored::Episode>(record);
  const auto& events = *head.events();
  Episode episode{head.id(),
                  head.script(),
                  head.actor(),
                  load_span(*head.span()),
                  head.steps(),
                  {{time_at(events.times().from()), events.first_id()},
                   {time_at(events.times().to()), events.last_id()},
                   events.newest(),
                   events.count(),
                   head.events_altered()},
                  load(*head.recipe()),
                  head.surprise(),
                  head.forgotten(),
                  head.by_clock(),
                  head.guessed_goals(),
                  head.exact(),
                  head.pinned(),
                  head.events_dropped()};
  for (const auto& mem : span_of(head.mems())) {
    episode.mems.push_back({mem.variable(), mem.value(), mem.first(), mem.last(), mem.code(),
                            time_at(mem.span().from()), time_at(mem.span().to()), mem.whole(),
                            mem.gain(), mem.row()});
  }
  for (const auto& anchor : span_of(head.anchors())) {
    episode.anchors.push_back({anchor.step(), time_at(anchor.time())});
  }
  for (const auto& each : span_of(head.findings())) {
    episode.findings.push_back({Reason::Kind{each.kind()}, each.variable(), each.code(),
                                load_span(each.span()), each.surprise(), each.amount(),
                                each.usual_low(), each.usual_high()});
  }
  episode.boldness = copy_of(head.boldness());
  episode.trust = copy_of(head.trust());
  expect(fits(episode), "an episode is malformed");
  return episode;
}

void check_episode(const Episode& episode, const Script& script) {
  const auto is_known = [&](const Mem& mem) {
    return mem.variable < script.alphabets.size() &&
           mem.value < script.alphabets[mem.variable].size();
  };
  const auto has_variable = [&](const Finding& finding) {
    return finding.variable < script.alphabets.size();
  };
  expect(std::ranges::all_of(episode.findings, has_variable) &&
             episode.boldness.size() <= script.alphabets.size() &&
             episode.trust.size() <= trust_parts * script.levels() &&
             (!episode.by_clock || !script.timetables.empty()) &&
             std::ranges::all_of(episode.mems, is_known),
         "an episode does not fit its script");
}

}  // namespace stemdb::storage
