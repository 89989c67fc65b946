// Where dropped events were, so that those left are not mistaken for all that happened.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "engine/episodes/store/episode_reader.h"

namespace stemdb::engine::episodes {

/// One layout's episodes that have lost their events. Its arguments must outlive it.
class Seals {
 public:
  /// Serves the episodes that start in `interval`.
  Seals(EpisodeReader& archive, const Columns& columns, Interval interval);

  /// How many start in the interval.
  [[nodiscard]] std::uint64_t count() const { return count_; }

  /// As Columns::cut(), from the events that no sealed episode stands for. The second argument of
  /// `sink` is false for late events of an episode whose other events are gone.
  void cut(const std::function<void(const Cut&, bool continuous)>& sink);

 private:
  // One actor's.
  struct Sealed {
    std::multimap<Time, storage::Provenance> episodes;  // By first event.
    std::set<storage::EventPosition> edges;             // Their first and last events.
    Duration longest{};

    [[nodiscard]] bool any(Interval during, const auto& accepts) const;
  };

  bool is_continuous(const Cut& cut);

  const Columns& columns_;
  query::ZoneRules zone_;
  Interval interval_;
  std::map<LabelCode, Sealed> actors_;
  std::uint64_t count_ = 0;
};

}  // namespace stemdb::engine::episodes
