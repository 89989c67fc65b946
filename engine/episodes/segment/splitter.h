// Splits one actor's stream of events into episodes.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/episodes/segment/cut.h"
#include "engine/episodes/segment/dropped_episodes.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// The steps of a trace without goals at which a script sees a new top goal begin, ascending.
using GoalStarts = std::function<std::vector<std::size_t>(const Trace&)>;

/// What the splitters of all actors share. It must outlive them.
struct Splitting {
  const EpisodeLayout& layout;
  const query::ZoneRules& zone;
  Interval wanted;  ///< Only the episodes that start in it go to the sink.
  Time present;
  Time log_end;            ///< The last moment of any of the store's events.
  GoalStarts goal_starts;  ///< If empty, only the events' own goals end.
  std::function<void(const Cut&)> sink;

  [[nodiscard]] bool wants(Time start) const { return wanted.from <= start && start <= wanted.to; }
};

class Splitter {
 public:
  virtual ~Splitter() = default;

  /// In order, with those of dropped episodes that are still there.
  virtual void add(const Row& row) = 0;
  virtual void finish() = 0;
};

/// From midnight to midnight. Days that only earlier events reach are episodes too, and so are days
/// without any between two that have some.
std::unique_ptr<Splitter> make_day_splitter(const Splitting& splitting, LabelCode actor,
                                            DroppedEpisodes dropped);
/// At gaps, changes of a channel, and the ends of top goals.
std::unique_ptr<Splitter> make_run_splitter(const Splitting& splitting, LabelCode actor,
                                            DroppedEpisodes dropped);

}  // namespace stemdb::engine::episodes
