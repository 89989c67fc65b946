// Where a stream of events is cut into episodes, and how an episode's events become steps.
#pragma once

#include <optional>
#include <vector>

#include "engine/episodes/segment/trace.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// The part of an event that a layout names.
struct Row {
  storage::EventPosition position{};
  std::optional<Time> end{};
  LabelCode actor = no_label;
  LabelCode instance = no_label;
  LabelCode bound = no_label;
  std::vector<LabelCode> codes{};  ///< The goals, then the symbol.
};

/// The local day that holds `time`, with its last microsecond as the end.
Interval local_day(const query::ZoneRules& zone, Time time);

/// Tells where one actor's episodes end.
class Bounds {
 public:
  Bounds(const EpisodeLayout& layout, query::ZoneRules zone)
      : bound_(layout.bound), gap_(layout.gap), zone_(std::move(zone)) {}

  /// Takes the actor's next event, and returns whether it starts an episode.
  bool starts_episode(Time time, std::optional<Time> end, bool bound_changed);
  /// The latest time at which an event would join the episode. Empty if time does not bound it.
  [[nodiscard]] std::optional<Time> deadline() const {
    return bound_ == EpisodeLayout::Bound::channel ? std::nullopt : std::optional{deadline_};
  }

 private:
  EpisodeLayout::Bound bound_;
  Duration gap_;
  query::ZoneRules zone_;
  bool started_ = false;
  Time deadline_{};
};

/// The events of one episode. Never empty.
struct Cut {
  std::vector<Row> rows{};
  std::optional<Time> deadline{};  ///< See Bounds.
  bool is_last = false;            ///< None of its actor's was read after it.
  bool continuous = true;  ///< False for late events of an episode whose other events are gone.

  [[nodiscard]] LabelCode actor() const { return rows.front().actor; }
  [[nodiscard]] Time start() const { return rows.front().position.time; }
  [[nodiscard]] bool is_going_on(Time present) const {
    return deadline && start() <= present && present <= *deadline;
  }
  [[nodiscard]] storage::Provenance provenance() const;

  /// An event without an end lasts until the next one, or the end of its day; if the events are not
  /// `continuous`, it takes no time. An event that outlasts a later one resumes after it. A pause
  /// is a step without a symbol. Throws invalid_argument past the limit on steps.
  [[nodiscard]] Trace trace(const EpisodeLayout& layout) const;
};

}  // namespace stemdb::engine::episodes
