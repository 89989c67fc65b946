// The plain data that goes into and comes out of Episodes. docs/learning.md explains the terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stemdb/event.h"
#include "stemdb/time.h"

namespace stemdb {

using ScriptVersion = std::uint32_t;  ///< Counts up from 1.
using EpisodeId = std::uint64_t;      ///< Counts up from 1, and is never reused.

namespace limits {
inline constexpr std::size_t goal_levels = 16;
inline constexpr std::size_t goal_paths = 1024;      ///< In one script.
inline constexpr std::size_t script_symbols = 4096;  ///< In one script.
inline constexpr std::size_t hidden_states = 32;     ///< In one goal path's automaton.
inline constexpr std::size_t episode_steps = 50'000;
inline constexpr std::size_t episode_cells = std::size_t{1} << 25;  ///< Steps times states.
/// The most days in a row without an event that are episodes,
inline constexpr int silent_days = 31;
inline constexpr int carried_days = 366;  ///< and the most that only earlier events reach.
}  // namespace limits

/// How events become episodes. Every name is that of a symbol channel or a field. An event takes
/// part if it has the observed channel or a goal.
struct EpisodeLayout {
  enum class Bound : std::uint8_t {
    day,      ///< A day in the store's zone.
    gap,      ///< A pause longer than `gap`.
    channel,  ///< A change in `bound_channel`.
    /// The end of the top goal, which the script finds where events have none. A change in
    /// `bound_channel`, if there is one, ends an episode too.
    goal,
  };

  std::string observed{};
  std::vector<std::string> goals{};  ///< From coarse to fine.
  std::string actor{};               ///< Each of its labels has episodes of its own.
  std::string instance{};            ///< Changes between one run of a goal and its repeat.
  Bound bound = Bound::day;
  Duration gap{};
  std::string bound_channel{};
  bool merge = true;  ///< Consecutive events that say the same become one step.

  bool operator==(const EpisodeLayout&) const = default;
};

struct LearnOptions {
  Interval interval{};         ///< Episodes that start in it are learned from, whole.
  std::size_t max_states = 8;  ///< Hidden states per goal path. 1 gives the flat model.
  bool clock = true;           ///< Whether days also teach what happens at what time.
  std::uint64_t seed = 1;
};

struct ScriptInfo {
  ScriptVersion version = 0;
  EpisodeLayout layout{};
  Interval span{};  ///< Of the episodes that it learned from.
  std::uint64_t episodes = 0;
  std::uint64_t steps = 0;
  std::size_t symbols = 0;
  std::size_t goal_paths = 0;
  std::size_t states = 0;
  bool clock = false;
  std::uint64_t bytes = 0;
};

/// How an episode's mems are chosen.
struct Recipe {
  enum class Rule : std::uint8_t {
    describe,  ///< The run of one value that tells most about the whole episode.
    surprise,  ///< The one value at one step that was least expected.
  };

  Rule rule = Rule::describe;
  /// The most mems. Labels that the script never saw come first, and are kept even beyond it.
  std::uint32_t budget = 10;
  bool exact = false;   ///< Ignores `budget` and `min_loss`, and goes on until every step is right.
  double min_loss = 0;  ///< Stops once the loss, in nats, is below this.
  /// Adds time anchors until every step starts within this of its true time.
  std::optional<Duration> tolerance{};

  bool operator==(const Recipe&) const = default;
};

struct ConsolidateOptions {
  ScriptVersion script = 0;  ///< 0 is the latest.
  Interval interval{};       ///< Episodes that start in it are handled, whole.
  /// Episodes made by another recipe are made again. If empty, each keeps its own, and new ones
  /// take the default.
  std::optional<Recipe> recipe{};
  bool redo = false;         ///< Also makes unchanged episodes again, as for a newer script.
  bool drop_events = false;  ///< Deletes the episodes' events for good. Preview it first.
  bool preview = false;      ///< Reports what would happen, and changes nothing.
};

struct Consolidation {
  /// What dropping the events loses and gains.
  struct Drop {
    std::uint64_t events = 0;
    std::uint64_t event_bytes = 0;    ///< Estimated from the mean size of the store's events.
    std::uint64_t episode_bytes = 0;  ///< Of their episodes, with an estimate for the mems' rows.
    std::uint64_t episodes = 0;
    std::uint64_t exact_episodes = 0;
    double time_recalled = 1;  ///< The share of their time with every goal and the symbol right.
    std::vector<std::string> lost_channels{};  ///< Those that no mem speaks of.
  };

  ScriptVersion script = 0;
  std::uint64_t added = 0;
  std::uint64_t replaced = 0;
  std::uint64_t unchanged = 0;
  std::uint64_t sealed = 0;      ///< Left alone, because their events were dropped.
  std::uint64_t unfinished = 0;  ///< Left for later, because they are still going on.
  std::uint64_t mems = 0;        ///< Written by this call.
  Drop drop{};
};

/// One way in which an episode is unlike those that its script learned from.
struct Reason {
  enum class Kind : std::uint8_t {
    silent,      ///< A day without events.
    unknown,     ///< A label that the actor never had.
    missing,     ///< A usual label that did not come.
    overlong,    ///< One stay.
    too_much,    ///< All of a label's time.
    too_little,  ///< Likewise.
    too_often,
    too_seldom,
    untimely,  ///< At an unusual time of day.
    disorder,  ///< Steps in an unusual order. The label is that of the least expected.
  };

  Kind kind = Kind::silent;
  std::string channel{};
  std::optional<std::string> label{};  ///< Empty for a pause.
  Interval span{};
  double surprise = 0;  ///< Its part of the episode's.
  std::string text{};   ///< Such as "Toileting lasted 17 h; usually 5 to 40 min".
};

/// An episode this surprising has reasons, until they are forgotten or its events are deleted.
inline constexpr double unusual_surprise = 3;

struct EpisodeInfo {
  EpisodeId id = 0;
  ScriptVersion script = 0;
  std::optional<std::string> actor{};
  Interval span{};
  std::uint64_t events = 0;  ///< That start in it.
  std::uint32_t steps = 0;
  std::uint32_t mems = 0;
  std::uint32_t anchors = 0;
  std::uint32_t forgotten = 0;  ///< Mems.
  double surprise = 0;          ///< In nats, summed over all that is unusual about it.
  bool exact = false;           ///< Its steps are recalled without error.
  bool by_clock = false;        ///< It is recalled moment by moment, not step by step.
  /// Its events had no goals, so the script guessed them.
  bool guessed_goals = false;
  bool pinned = false;
  bool events_dropped = false;
  std::uint64_t bytes = 0;        ///< Of its record, without its rows in the table of mems.
  std::vector<Reason> reasons{};  ///< The few that count most, first. None for an ordinary episode.
  /// The ids of the first and the last of its `events`, or 0.
  EventId first_event = 0;
  EventId last_event = 0;
};

struct EpisodeQuery {
  enum class Order : std::uint8_t { time, surprise };

  Interval interval{};  ///< Episodes that overlap it.
  std::optional<std::string> actor{};
  Order order = Order::time;
  std::optional<std::size_t> limit{};
};

/// One goal or symbol of a reconstruction. It is a belief, never a stored event.
struct Recalled {
  enum class Source : std::uint8_t {
    inferred,
    remembered,
    guessed,  ///< A mem of a goal that the events lacked, and the script supplied.
    assumed,  ///< By ReconstructOptions::assume.
  };

  std::optional<std::string> label{};  ///< Empty for a pause, or a level without a goal.
  double probability = 0;
  Source source = Source::inferred;
};

struct RecalledStep {
  Time from{};
  Time to{};                      ///< Where the next step starts.
  bool timed = false;             ///< `from` is remembered, not estimated.
  std::vector<Recalled> goals{};  ///< From coarse to fine.
  Recalled symbol{};
};

struct Reconstruction {
  EpisodeInfo episode{};
  EpisodeLayout layout{};
  std::vector<RecalledStep> steps{};
};

struct ReconstructOptions {
  /// A cue that counts as one more mem, for this call only.
  struct Assumption {
    std::string channel{};
    std::string label{};
    Interval during{};
  };

  std::vector<Assumption> assume{};
  /// Gives the likeliest course as a whole, rather than the likeliest value at each step.
  bool likeliest_course = false;
};

/// A mem's retention is exp(-age / (scale * gain)), with its gain in nats.
struct ForgetOptions {
  Time at{};  ///< The moment at which ages are taken.
  Duration scale = std::chrono::days{7};
  double threshold = 0.05;  ///< Mems with less retention are deleted.
  bool preview = false;     ///< Reports what would happen, and changes nothing.
};

struct Forgetting {
  struct Loss {
    EpisodeId episode = 0;
    std::string channel{};
    std::optional<std::string> label{};
    Interval span{};
    double retention = 0;
    bool last_record = false;  ///< The episode's events were dropped.
  };

  std::vector<Loss> forgotten{};
  std::uint64_t kept = 0;
  std::uint64_t anchors = 0;  ///< Deleted with the first mem that their episode loses.
  std::uint64_t reasons = 0;  ///< They age as mems do, with their surprise as the gain.
};

/// What a script makes of a stream at one moment, from its symbols and their times alone.
struct Outlook {
  struct Goal {
    Recalled goal{};
    double began = 0;  ///< The probability that the one before it has just finished.
  };

  Time time{};
  std::optional<std::string> actor{};
  std::optional<std::string> symbol{};
  bool new_episode = false;  ///< By the layout's bound.
  std::vector<Goal> goals{};
  Recalled next{};          ///< The next symbol to start, pauses aside.
  double surprise = 0;      ///< -ln P(symbol), in nats.
  double belief_shift = 0;  ///< KL divergence of the goal belief from what it was before.
  double uncertainty = 0;   ///< Entropy of the goal belief.
  /// The probability that the finest goal, or without goals a whole episode, has just finished.
  double boundary = 0;
  Time next_time{};      ///< When `next` is expected to start.
  Time since{};          ///< When the symbol or pause began.
  double overdue = 0;    ///< -ln P(it lasts as long as it has), in nats.
  bool alarm = false;    ///< It has lasted too long,
  std::string reason{};  ///< as this then says in words.
};

}  // namespace stemdb
