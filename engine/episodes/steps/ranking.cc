// Only the matches above the entries that changed are played again.
#include "engine/episodes/steps/ranking.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace stemdb::engine::episodes {

Ranking::Ranking(const std::vector<StepRange>& stretches)
    : entries_(std::bit_ceil(stretches.size())),
      winners_(2 * entries_.size()),
      last_changed_(entries_.size() - 1) {
  for (std::uint32_t entry = 0; entry < stretches.size(); ++entry) {
    entries_[entry].steps = stretches[entry];
    steps_.resize(stretches[entry].end, {.entry = entry});
  }
  std::iota(winners_.begin() + entries_.size(), winners_.end(), 0);
}

void Ranking::set(std::size_t step, double loss, bool open) {
  Step& old = steps_[step];
  Entry& entry = entries_[old.entry];
  entry.loss = entry.loss - old.loss + loss;
  entry.open_steps = entry.open_steps - (old.open ? 1 : 0) + (open ? 1 : 0);
  old = {loss, old.entry, open};
  first_changed_ = std::min<std::size_t>(first_changed_, old.entry);
  last_changed_ = std::max<std::size_t>(last_changed_, old.entry);
}

std::vector<Ranking::Entry> Ranking::top(std::size_t count) {
  if (first_changed_ <= last_changed_) replay(first_changed_, last_changed_);
  first_changed_ = entries_.size();
  last_changed_ = 0;
  std::vector<Entry> found;
  while (found.size() < count && entries_[winners_[1]].open_steps > 0) {
    const std::size_t winner = winners_[1];
    found.push_back(entries_[winner]);
    entries_[winner].open_steps = 0;
    replay(winner, winner);
  }
  for (const Entry& entry : found) {
    const std::size_t index = steps_[entry.steps.first].entry;
    entries_[index] = entry;
    replay(index, index);
  }
  return found;
}

void Ranking::replay(std::size_t first, std::size_t last) {
  first += entries_.size();
  last += entries_.size();
  while (first > 1) {
    first /= 2;
    last /= 2;
    for (std::size_t node = first; node <= last; ++node) {
      const Entry& earlier = entries_[winners_[2 * node]];
      const Entry& later = entries_[winners_[2 * node + 1]];
      const bool later_wins =
          later.open_steps > 0 && (earlier.open_steps == 0 || later.loss > earlier.loss + tie);
      winners_[node] = winners_[2 * node + (later_wins ? 1 : 0)];
    }
  }
}

}  // namespace stemdb::engine::episodes
