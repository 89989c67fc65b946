// Scripts and episodes as they are stored: plain data that names labels only by their codes.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "stemdb/episode_types.h"
#include "stemdb/event.h"
#include "storage/catalog/dictionary.h"
#include "storage/records/subtree.h"

namespace stemdb::storage {

/// Here a LabelCode is a label's code in its channel, or a node's id in its field.
inline constexpr LabelCode no_label = std::numeric_limits<LabelCode>::max();

/// A script's own number for a label of one variable. The variables are the goal levels, coarsest
/// first, and then the symbol.
using ValueId = std::uint16_t;
inline constexpr ValueId unseen_value = 0;

inline constexpr std::size_t hours_per_day = 24;
inline constexpr std::size_t periods_per_day = 48;

/// The hidden automaton of one goal path. For each state, its moves and its finish sum to 1.
struct Automaton {
  std::vector<double> entry{};
  std::vector<double> moves{};  ///< From each state to each state.
  std::vector<double> finish{};
  std::vector<double> emissions{};  ///< For each state, one per symbol of the routine.

  bool operator==(const Automaton&) const = default;
};

/// How long a symbol lasts within a goal path, in seconds.
struct Timing {
  float mean = 1;
  float variance = 1;
  float log_mean = 0;  ///< Of ln(1 + seconds).
  float log_variance = 1;

  bool operator==(const Timing&) const = default;
};

struct Successor {
  std::uint32_t to = 0;
  double probability = 0;

  bool operator==(const Successor&) const = default;
};

/// All that a script knows of one goal path.
struct Routine {
  std::vector<ValueId> goals{};
  std::vector<ValueId> symbols{};  ///< Those that it emits, in ascending order.
  Automaton automaton{};
  double start = 0;
  std::vector<Successor> successors{};
  std::vector<Timing> timings{};  ///< One per symbol.
  std::vector<float> hours{};  ///< Its steps in each local hour, with mean 1. Empty without clock.

  bool operator==(const Routine&) const = default;
};

/// How a symbol shows itself during an activity.
struct Emission {
  float share = 0;  ///< Of the activity's time.
  float rate = 0;   ///< Starts per second.

  bool operator==(const Emission&) const = default;
};

/// How one activity gives way to the next through the day. An activity is a routine, or a symbol
/// if the script has no goals.
struct Timetable {
  LabelCode actor = no_label;
  std::vector<float> occupancy{};    ///< For each period of the day, each activity's share of it.
  std::vector<float> hazard{};       ///< Likewise, the rate per second at which it ends.
  std::vector<float> start_lift{};   ///< Likewise, how often it starts, with mean 1 over the day.
  std::vector<float> start_share{};  ///< Each activity's share of all starts.
  /// For each activity. What its probabilities leave of 1 is spread as `start_share`.
  std::vector<std::vector<Successor>> successors{};
  /// For each routine, one per symbol of it. Empty if the script has no goals.
  std::vector<std::vector<Emission>> emissions{};

  bool operator==(const Timetable&) const = default;
};

/// Never changed once it is stored, but for losing the timetable of an actor who is deleted.
struct Script {
  ScriptVersion version = 0;
  EpisodeLayout layout{};
  Interval span{};
  std::uint64_t episodes = 0;
  std::uint64_t steps = 0;
  double jump = 0.01;   ///< The share of each transition that goes to any state.
  double noise = 0.03;  ///< The share of each emission that goes to any symbol.
  /// For each variable, the code of each ValueId. That of unseen_value means nothing.
  std::vector<std::vector<LabelCode>> alphabets{};
  /// If there are goals, the first routine stands for every path that training never showed.
  std::vector<Routine> routines{};
  Timing usual_timing{};
  /// Empty without clock. The first serves every actor who has none of their own.
  std::vector<Timetable> timetables{};

  [[nodiscard]] std::size_t levels() const { return alphabets.size() - 1; }
  [[nodiscard]] std::size_t activities() const {
    return levels() == 0 ? alphabets.back().size() : routines.size();
  }
  bool operator==(const Script&) const = default;
};

/// "This variable had this value on steps first..last, from this time to that."
struct Mem {
  std::uint8_t variable = 0;
  ValueId value = unseen_value;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  LabelCode code = no_label;
  Time from{};
  Time to{};
  bool whole = false;  ///< The value was another just before and just after.
  float gain = 0;      ///< By how much it lowered the loss, in nats.
  EventId row = 0;     ///< Its id in the table of mems, or 0 if it has no row there.

  bool operator==(const Mem&) const = default;
};

/// The true start of a step.
struct Anchor {
  std::uint32_t step = 0;
  Time time{};

  bool operator==(const Anchor&) const = default;
};

/// An event's place in the order of time, then id.
struct EventPosition {
  Time time{};
  EventId id = 0;

  auto operator<=>(const EventPosition&) const = default;
};

/// Identifies the events that an episode was made from: those of its actor from `first` to `last`
/// with ids up to `newest`. Unless one was deleted or replaced, equal provenance means the same
/// events.
struct Provenance {
  EventPosition first{};
  EventPosition last{};
  EventId newest = 0;
  std::uint64_t count = 0;
  bool altered = false;  ///< One has been since.

  [[nodiscard]] bool covers(EventPosition event) const {
    return first <= event && event <= last && event.id <= newest;
  }
  bool operator==(const Provenance&) const = default;
};

struct Episode {
  EpisodeId id = 0;
  ScriptVersion script = 0;
  LabelCode actor = no_label;
  Interval span{};
  std::uint32_t steps = 0;
  Provenance events{};
  Recipe recipe{};
  double surprise = 0;
  std::uint32_t forgotten = 0;
  bool by_clock = false;       ///< Its mems were chosen for, and are read with, a timetable.
  bool guessed_goals = false;  ///< Its events had no goals, so the script supplied them.
  bool exact = false;
  bool pinned = false;
  bool events_dropped = false;  ///< Some or all of them, so it is never made again.
  std::vector<Mem> mems{};
  std::vector<Anchor> anchors{};

  bool operator==(const Episode&) const = default;
};

Bytes encode_script(const Script& script);
/// Throws damaged unless every size and index in it fits.
Script decode_script(const Record& record);

Bytes encode_episode(const Episode& episode);
/// Throws damaged unless its steps and times fit. check_episode() compares it with its script.
Episode decode_episode(const Record& record);
void check_episode(const Episode& episode, const Script& script);

}  // namespace stemdb::storage
