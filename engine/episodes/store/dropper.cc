// Removes events in batches, so that memory stays bounded.
#include "engine/episodes/store/dropper.h"

#include <algorithm>

#include "engine/episodes/segment/bounds.h"
#include "engine/read/access.h"
#include "stemdb/reader.h"

namespace stemdb::engine::episodes {
namespace {

constexpr std::size_t events_per_batch = 1 << 20;
// An id, a start, a length, a label and an actor, packed in columns: 13 in whole seconds, and up to
// 20 in microseconds.
constexpr std::size_t bytes_per_mem_row = 16;

std::size_t stored_bytes(storage::Episode episode, const Columns& columns) {
  episode.id = std::max<EpisodeId>(episode.id, 1);  // A preview gives none, and 0 takes no space.
  const auto rows = std::ranges::count_if(
      episode.mems, [&](const Mem& mem) { return gets_row(mem, episode, columns); });
  return storage::encode_episode(episode).size() + rows * bytes_per_mem_row;
}

// The share of the trace's time, or of its steps if it takes none, in which `recalled` has every
// variable right. Goals count only if the trace has some.
double agreement(const std::vector<BelievedStep>& recalled, const Trace& truth) {
  const std::size_t first_variable = truth.has_goals() ? 0 : truth.levels();
  const auto agrees = [&](const BelievedStep& belief, std::size_t step) {
    for (std::size_t variable = first_variable; variable < truth.variables; ++variable) {
      if (belief.variables[variable].code != truth.code(step, variable)) return false;
    }
    return true;
  };
  const double total = seconds(truth.times.back() - truth.times.front());
  double right = 0;
  if (total == 0) {
    for (std::size_t step = 0; step < std::min(truth.steps(), recalled.size()); ++step) {
      right += agrees(recalled[step], step) ? 1 : 0;
    }
    return right / truth.steps();
  }
  for (std::size_t i = 0, step = 0; i < recalled.size() && step < truth.steps();) {
    const Time until = std::min(recalled[i].to, truth.times[step + 1]);
    if (agrees(recalled[i], step)) {
      right += std::max(0.0, seconds(until - std::max(recalled[i].from, truth.times[step])));
    }
    ++(recalled[i].to == until ? i : step);
  }
  return right / total;
}

}  // namespace

Dropper::Dropper(EpisodeReader& reader, EpisodeWriter& writer, const Columns& columns)
    : reader_(reader),
      writer_(writer),
      columns_(columns),
      tallied_(reader, columns),
      tally_(reader),
      tally_bytes_(tally_.bytes()) {
  if (columns.layout().bound != EpisodeLayout::Bound::day) return;
  reader.episodes().for_each({}, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
    if (episode.events_dropped && reader.script_of(episode).columns.layout() == columns.layout()) {
      note_day(episode);
    }
  });
}

void Dropper::note_day(const storage::Episode& episode) {
  const Time midnight = local_day(reader_.source().zone, episode.span.from).from;
  EventId& newest = dropped_days_.try_emplace({episode.actor, midnight}, ~EventId{}).first->second;
  newest = std::min(newest, episode.events.newest);  // Not that of its late events.
}

// Whether a day that it reaches still has its events, or lost them before this one came.
bool Dropper::is_needed(const Row& row) const {
  const query::ZoneRules& zone = reader_.source().zone;
  for (Interval day = local_day(zone, row.position.time);; day = local_day(zone, day.to)) {
    const auto dropped = dropped_days_.find({row.actor, day.from});
    if (dropped == dropped_days_.end() || dropped->second < row.position.id) return true;
    if (!row.lasts_beyond(day.to)) return false;
  }
}

void Dropper::add(const Cut& cut, const Trace& trace, const storage::Episode& episode) {
  // A preview gives no ids, but its tally must be as large.
  const EpisodeId id = episode.id != 0 ? episode.id : no_label - 1 - drop_.episodes;
  if (cut.day) note_day(episode);
  for (const auto* rows : {&cut.carried, &cut.rows}) {
    for (const Row& row : *rows) {
      const Time start = row.position.time;
      const bool crosses = cut.day && (start < cut.start() || row.lasts_beyond(cut.day->span.to));
      if (crosses && is_needed(row)) continue;
      events_.add({storage::micros(start), row.position.id},
                  storage::micros(row.end.value_or(start)));
      episode_of_[row.position.id] = id;
      ++drop_.events;
    }
  }
  drop_.episode_bytes += stored_bytes(episode, columns_);
  ++drop_.episodes;
  if (episode.exact) ++drop_.exact_episodes;
  const double length = seconds(episode.span.to - episode.span.from + Duration{1});
  seconds_ += length;
  seconds_recalled_ +=
      length * agreement(reader_.script_of(episode).memory.reconstruct(episode), trace);
  if (events_.extent.rows >= events_per_batch) flush();
}

void Dropper::flush() {
  if (events_.extent.rows == 0) return;
  note_events();
  mark_other_layouts();
  writer_.remove_events(events_);
  events_ = {};
  episode_of_.clear();
}

void Dropper::note_events() {
  scan_rows(reader_.source(), {events_.starts()}, [&](const storage::Rows& rows) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto episode = episode_of_.find(rows.ids[row]);
      if (episode == episode_of_.end()) continue;
      tally_.add(rows, row, episode->second, tallied_);
      for (std::size_t column = 0; column < rows.columns.size(); ++column) {
        if (rows.columns[column].has(row)) filled_.insert(column);
      }
    }
  });
}

// Made again from the events that are left, such an episode would lose what it knows.
void Dropper::mark_other_layouts() {
  reader_.episodes().for_each(
      events_.reach(), [&](storage::Episode episode, std::size_t /*bytes*/) {
        const Columns& columns = reader_.script_of(episode).columns;
        if (episode.events_dropped || columns.layout() == columns_.layout()) return;
        const auto goes = [&](const Row& row) { return episode_of_.contains(row.position.id); };
        episode.events_dropped = std::ranges::any_of(columns.rows_of(episode), goes);
        if (episode.events_dropped) writer_.update(episode);
      });
}

Consolidation::Drop Dropper::finish() {
  flush();
  if (drop_.events == 0) return drop_;
  writer_.save(tally_);
  drop_.episode_bytes += tally_.bytes() - std::min(tally_.bytes(), tally_bytes_);
  drop_.time_recalled = seconds_recalled_ / seconds_;

  const Info info = engine::Access::snapshot(reader_.view()).info();
  double bytes = 0;
  for (const ChannelInfo& channel : info.channels) bytes += channel.bytes;
  drop_.event_bytes = static_cast<std::uint64_t>(bytes * drop_.events / info.events);

  for (std::size_t i = 0; i < columns_.variables(); ++i)
    filled_.erase(columns_.variable(i).number());
  if (const auto& actor = columns_.actor()) filled_.erase(actor->number());
  for (const ChannelInfo& channel : info.channels) {
    const auto column = reader_.source().catalog.column_of(channel.name);
    if (column && filled_.contains(*column)) drop_.lost_channels.push_back(channel.name);
  }
  return drop_;
}

}  // namespace stemdb::engine::episodes
