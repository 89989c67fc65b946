// Cuts a stream of events into episodes, and an episode's events into steps.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "engine/episodes/segment/trace.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// The longest hole that is no pause: logs often end one event a second before they start the next.
inline constexpr Duration longest_seam = std::chrono::seconds{1};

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
  bool starts_episode(Time time, std::optional<Time> end, LabelCode bound);
  /// The latest time at which an event would join the episode. Empty if time does not bound it.
  [[nodiscard]] std::optional<Time> deadline() const;

 private:
  EpisodeLayout::Bound bound_;
  Duration gap_;
  query::ZoneRules zone_;
  bool started_ = false;
  Time deadline_{};
  LabelCode label_ = no_label;
};

/// The events of one episode. Never empty.
struct Cut {
  std::vector<Row> rows{};
  std::optional<Time> deadline{};  ///< See Bounds.
  bool is_last = false;            ///< None of its actor's was read after it.

  [[nodiscard]] LabelCode actor() const { return rows.front().actor; }
  [[nodiscard]] Time start() const { return rows.front().position.time; }
  [[nodiscard]] bool is_going_on(Time present) const {
    return deadline && start() <= present && present <= *deadline;
  }
  [[nodiscard]] storage::Provenance provenance() const;

  /// An event without an end lasts until the next one, or the end of its day; if the events are not
  /// `continuous`, it takes no time. An event that outlasts a later one resumes after it. A pause
  /// is a step without a symbol. Throws invalid_argument past the limit on steps.
  [[nodiscard]] Trace trace(const EpisodeLayout& layout, bool continuous = true) const;
};

/// Whether an episode ends between two consecutive events of an actor, whatever Bounds says.
using Parting = std::function<bool(const Row& before, const Row& after)>;

class Cutter {
 public:
  /// `sink` receives each episode when the actor's next one starts, or at finish().
  Cutter(const EpisodeLayout& layout, const query::ZoneRules& zone, Parting are_parted,
         std::function<void(const Cut&)> sink)
      : fresh_(layout, zone), are_parted_(std::move(are_parted)), sink_(std::move(sink)) {}

  /// In order of position.
  void add(const Row& row);
  void finish();

 private:
  struct Open {
    Bounds bounds;
    Cut cut;
  };

  Bounds fresh_;
  Parting are_parted_;
  std::function<void(const Cut&)> sink_;
  std::map<LabelCode, Open> open_;  // By actor.
};

}  // namespace stemdb::engine::episodes
