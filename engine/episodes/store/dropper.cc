// Removes events in batches, so that memory stays bounded.
#include "engine/episodes/store/dropper.h"

#include <algorithm>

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

}  // namespace

void Dropper::add(const Cut& cut, const Trace& trace, const storage::Episode& episode) {
  // A preview gives no ids, but its tally must be as large.
  const EpisodeId id = episode.id != 0 ? episode.id : no_label - 1 - drop_.episodes;
  for (const Row& row : cut.rows) {
    events_.add(row.position);
    episode_of_[row.position.id] = id;
  }
  drop_.events += cut.rows.size();
  drop_.episode_bytes += stored_bytes(episode, columns_);
  ++drop_.episodes;
  if (episode.exact) ++drop_.exact_episodes;
  const double length = seconds(episode.span.to - episode.span.from + Duration{1});
  seconds_ += length;
  seconds_recalled_ +=
      length * agreement(archive_.script_of(episode).memory.recall(episode), trace);
  if (events_.size() >= events_per_batch) flush();
}

void Dropper::flush() {
  if (events_.size() == 0) return;
  note_events();
  seal_other_layouts();
  writer_.remove_events(events_);
  events_ = {};
  episode_of_.clear();
}

void Dropper::note_events() {
  scan_rows(archive_.source(), {events_.span()}, [&](const storage::Rows& rows) {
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
void Dropper::seal_other_layouts() {
  archive_.episodes().for_each(
      events_.span(), [&](storage::Episode episode, std::size_t /*bytes*/) {
        const Columns& columns = archive_.script_of(episode).columns;
        if (episode.events_dropped || columns.layout() == columns_.layout()) return;
        episode.events_dropped = std::ranges::any_of(
            columns.rows_of(episode), [&](const Row& row) { return events_.has(row.position.id); });
        if (episode.events_dropped) writer_.update(episode);
      });
}

Consolidation::Drop Dropper::finish() {
  flush();
  if (drop_.events == 0) return drop_;
  writer_.save(tally_);
  drop_.episode_bytes += tally_.bytes() - std::min(tally_.bytes(), tally_bytes_);
  drop_.time_recalled = seconds_recalled_ / seconds_;

  const Info info = engine::Access::snapshot(archive_.view()).info();
  double bytes = 0;
  for (const ChannelInfo& channel : info.channels) bytes += channel.bytes;
  drop_.event_bytes = static_cast<std::uint64_t>(bytes * drop_.events / info.events);

  for (std::size_t i = 0; i < columns_.variables(); ++i)
    filled_.erase(columns_.variable(i).number());
  if (const auto& actor = columns_.actor()) filled_.erase(actor->number());
  for (const ChannelInfo& channel : info.channels) {
    const auto column = archive_.source().catalog.column_of(channel.name);
    if (column && filled_.contains(*column)) drop_.lost_channels.push_back(channel.name);
  }
  return drop_;
}

}  // namespace stemdb::engine::episodes
