// Reads a commit's events, and hands each to the splitter of its actor.
#include <algorithm>

#include "engine/episodes/segment/bounds.h"
#include "engine/episodes/store/operations.h"

namespace stemdb::engine::episodes {

std::uint64_t cut_episodes(EpisodeReader& reader, const Columns& columns, const Cutting& cutting,
                           const std::function<void(const Cut&)>& sink) {
  const EpisodeLayout& layout = columns.layout();
  const query::Source& source = reader.source();
  const bool by_day = layout.bound == EpisodeLayout::Bound::day;
  Interval range = scan_range(layout, source.zone, cutting.interval);
  if (by_day) {  // Whether a day lies within a history depends on those around it.
    const Duration margin = longest_silence + std::chrono::days{1};
    range.from = std::max(earliest_time, range.from - margin);
    if (cutting.looks_ahead) range.to = std::min(latest_time, range.to + margin);
  }
  const Interval wanted{cutting.interval.from, std::min(cutting.interval.to, latest_time)};
  const Time log_end = storage::time_at(source.table.extent().max_end);
  const Splitting splitting{layout,  source.zone,         wanted, source.present(),
                            log_end, cutting.goal_starts, sink};

  std::uint64_t left_out = 0;
  std::map<LabelCode, DroppedEpisodes> dropped;
  reader.episodes().for_each(range, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
    if (!episode.events_dropped || reader.script_of(episode).columns.layout() != layout) return;
    dropped[episode.actor].add(episode);
    if (splitting.wants(episode.span.from)) ++left_out;
  });

  const auto make = by_day ? make_day_splitter : make_run_splitter;
  std::map<LabelCode, std::unique_ptr<Splitter>> splitters;
  for (auto& [actor, own] : dropped) splitters[actor] = make(splitting, actor, std::move(own));
  columns.scan(range, [&](const Row& row) {
    auto& splitter = splitters[row.actor];
    if (!splitter) splitter = make(splitting, row.actor, {});
    splitter->add(row);
  });
  for (const auto& [actor, splitter] : splitters) splitter->finish();
  return left_out;
}

std::vector<Trace> read_traces(EpisodeReader& reader, const Columns& columns, Interval interval,
                               std::uint64_t* dropped) {
  std::vector<Trace> finished;
  std::vector<Trace> going_on;
  const Time present = reader.source().present();
  const std::uint64_t left_out = cut_episodes(reader, columns, {interval}, [&](const Cut& cut) {
    if (!cut.continuous) return;
    (cut.is_going_on(present) ? going_on : finished).push_back(cut.trace(columns.layout()));
  });
  if (dropped != nullptr) *dropped = left_out;
  return std::move(finished.empty() ? going_on : finished);
}

BoundScript& with_habits(EpisodeReader& reader, ScriptVersion version) {
  BoundScript& bound = reader.script(version);
  if (const Script& script = bound.memory.script(); script.habits.empty()) {
    const Interval starts{script.span.from,
                          std::max(script.span.from, script.span.to - Duration{1})};
    std::vector<Trace> traces = read_traces(reader, bound.columns, starts);
    const storage::Extent events = reader.source().table.extent();
    if (2 * traces.size() < script.episodes && events.rows > 0) {
      const Time from = std::max(starts.from, storage::time_at(events.min_time));
      const Duration length = std::max(longest_silence, starts.to - starts.from);
      traces = read_traces(reader, bound.columns, {from, from + length});
    }
    bound.memory.learn_habits(std::move(traces));
  }
  return bound;
}

}  // namespace stemdb::engine::episodes
