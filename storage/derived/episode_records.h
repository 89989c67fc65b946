// Scripts and episodes as they are stored: plain data that names labels only by their codes.
#pragma once

#include <algorithm>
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
inline constexpr std::size_t lateness_classes = 6;
inline constexpr std::size_t trust_parts = 96;
inline constexpr std::uint8_t full_trust = 255;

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
  /// If goals bound episodes: what starts the next one, times the share of finishes that end this.
  std::vector<Successor> sequels{};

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

/// Some observations that are much alike.
struct Sample {
  float amount = 0;  ///< Their mean.
  std::uint32_t count = 0;
  std::uint8_t hour = 0;  ///< In which they started, if they are stays and there is a clock.

  bool operator==(const Sample&) const = default;
};

/// How often a symbol came next after a stay that started in this period, pauses aside.
struct Succession {
  ValueId symbol = unseen_value;
  std::uint8_t period = 0;
  std::uint32_t count = 0;

  bool operator==(const Succession&) const = default;
};

/// What is usual for one label of one variable, or for a pause. A stay is an unbroken run of it.
/// Times are in seconds, and samples are in ascending order.
struct Habit {
  std::uint8_t variable = 0;
  LabelCode code = no_label;
  std::vector<Sample> stays{};        ///< Whole, also across midnight.
  std::vector<Sample> first_stays{};  ///< What was left at midnight of those that began a day.
  std::vector<Sample> totals{};       ///< Its time in each episode that had it.
  std::vector<Sample> counts{};       ///< Its stays in each of those.
  std::vector<float> presence{};      ///< Its days, by period. Empty without clock.
  float pause = 0;                    ///< The median time from its end to the next symbol.
  std::vector<Succession> successors{};
  /// What its chance of coming next is multiplied by, for each class of how lately it came.
  std::vector<float> lateness{};
  std::uint32_t episodes =
      0;  ///< That had it. Samples leave out those that were far from the rest.
  std::uint32_t endings =
      0;  ///< How often nothing followed it: in its episode, or by the next day.

  bool operator==(const Habit&) const = default;
};

/// What is usual for one actor's episodes.
struct Habits {
  LabelCode actor = no_label;
  std::uint32_t episodes = 0;     ///< That `totals` and `counts` are of.
  std::uint32_t silent_days = 0;  ///< Which are not among them.
  std::vector<Habit> habits{};    ///< In order of variable and code.
  float step_cost = 0;            ///< The mean of -ln P(symbol) under the routines.
  std::vector<Sample>
      disorder{};  ///< Of each episode: its cost above that, over the root of steps.
  /// For each variable, each day's cost by the presence on the other days. Empty without clock.
  std::vector<std::vector<Sample>> untimeliness{};
  float routine_share = 1;      ///< Of the routines, beside the habits, in what comes next.
  bool goals_by_clock = false;  ///< The timetable follows live goals better than the routines do.
  std::vector<Sample> absences{};  ///< Of each episode: the cost of the labels that it lacks.

  bool operator==(const Habits&) const = default;
};

/// Never changed once it is stored, but for new names and losing a deleted actor's models.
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
  /// Likewise. Empty in a script of format 1.
  std::vector<Habits> habits{};

  [[nodiscard]] std::size_t levels() const { return alphabets.size() - 1; }
  [[nodiscard]] std::size_t activities() const {
    return levels() == 0 ? alphabets.back().size() : routines.size();
  }
  /// Whether a symbol can be the next to start after itself.
  [[nodiscard]] bool symbols_repeat() const {
    return !layout.merge || std::ranges::count(alphabets.back(), no_label) > 1;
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

/// See Reason. Amounts are seconds, or for too_often and too_seldom a count.
struct Finding {
  Reason::Kind kind = Reason::Kind::silent;
  std::uint8_t variable = 0;
  LabelCode code = no_label;
  Interval span{};
  float surprise = 0;
  float amount = 0;
  float usual_low = 0;
  float usual_high = 0;

  bool operator==(const Finding&) const = default;
};

/// An event's place in the order of time, then id.
struct EventPosition {
  Time time{};
  EventId id = 0;

  auto operator<=>(const EventPosition&) const = default;
};

/// Identifies the events that an episode was made from: those of its actor from `first` to `last`
/// with ids up to `newest`, and for a day those that last into it, which count only in `newest`.
/// Unless one was deleted or replaced, equal provenance means the same events. If none starts in a
/// day, `first` and `last` are its midnight.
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
  std::vector<Finding> findings{};
  /// For each variable, what recall adds to the log odds of its values. Empty once a mem has gone.
  std::vector<float> boldness{};
  /// If goals were guessed: by equal part of the span and then by level, how probable the guess
  /// was.
  std::vector<std::uint8_t> trust{};

  /// Whether it is a day that no event reaches. It then has one step, and no mems.
  [[nodiscard]] bool is_silent() const { return events.newest == 0; }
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
