// Gathers the rows of mems that come and go, and writes them in batches.
#include "engine/episodes/store/episode_writer.h"

#include <utility>

namespace stemdb::engine::episodes {
namespace {

using storage::micros;
using storage::ShelfKind;
using storage::TableId;

constexpr std::size_t rows_per_batch = 1 << 14;

}  // namespace

bool gets_row(const Mem& mem, const storage::Episode& episode, const Columns& columns) {
  const bool guessed = episode.guessed_goals && mem.variable + 1U < columns.variables();
  return !guessed && mem.code != no_label;
}

EpisodeWriter::EpisodeWriter(Draft* draft) : draft_(draft) {
  if (draft == nullptr) return;
  episodes_.emplace(draft->shelf({ShelfKind::episodes}), draft->shelf({ShelfKind::episode_index}));
  added_.widen(draft->catalog().layout.size());
}

void EpisodeWriter::add(storage::Episode& episode, const Columns& columns) {
  if (!episodes_) return;
  if (episode.id == 0) episode.id = episodes_->new_id();
  for (Mem& mem : episode.mems) {
    if (!gets_row(mem, episode, columns)) continue;
    mem.row = draft_->table(TableId::mems).next_id++;
    added_.ids.push_back(mem.row);
    added_.times.push_back(micros(mem.from));
    added_.ends.push_back(mem.to == mem.from ? storage::no_end : micros(mem.to));
    added_.columns[columns.variable(mem.variable).number()].push(storage::bytes_of_one(mem.code));
    if (const auto& actor = columns.actor(); actor && episode.actor != no_label) {
      added_.columns[actor->number()].push(storage::bytes_of_one(episode.actor));
    }
    for (storage::Column& column : added_.columns) {
      if (column.size() < added_.size()) column.push_missing();
    }
  }
  update(episode);
}

void EpisodeWriter::update(const storage::Episode& episode) {
  if (!episodes_) return;
  episodes_->put(episode);
  flush_if_large();
}

std::size_t EpisodeWriter::remove(storage::Episode& episode,
                                  const std::function<bool(const Mem&)>& goes) {
  const std::size_t removed = std::erase_if(episode.mems, [&](const Mem& mem) {
    if (!goes(mem)) return false;
    std::erase_if(episode.findings, [&](const storage::Finding& finding) {
      return finding.variable == mem.variable && finding.code == mem.code;
    });
    if (episodes_ && mem.row != 0) removed_.add({micros(mem.from), mem.row});
    return true;
  });
  if (removed > 0) {
    episode.exact = false;
    episode.boldness.clear();
    episode.anchors.clear();  // They corrected the times of steps that are now recalled otherwise.
  }
  return removed;
}

void EpisodeWriter::erase(storage::Episode episode) {
  if (!episodes_) return;
  remove(episode, [](const Mem& /*mem*/) { return true; });
  episodes_->erase(episode.id);
  flush_if_large();
}

void EpisodeWriter::remove_events(const storage::RowSet& events) {
  if (draft_ != nullptr) draft_->table_writer(TableId::events).erase(events);
}

void EpisodeWriter::save(const DroppedTally& tally) {
  if (draft_ != nullptr) tally.save(*draft_);
}

void EpisodeWriter::flush_if_large() {
  if (added_.size() + removed_.extent.rows >= rows_per_batch) flush();
  draft_->checkpoint();
}

void EpisodeWriter::flush() {
  if (!episodes_) return;
  episodes_->flush();
  draft_->table_writer(TableId::mems).erase(std::exchange(removed_, {}));
  if (added_.empty()) return;
  draft_->table_writer(TableId::mems).insert(added_);
}

}  // namespace stemdb::engine::episodes
