// What a script makes of one actor's steps, at any moment since the latest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/episodes/clock/clock_filter.h"
#include "engine/episodes/habits/alarm.h"
#include "engine/episodes/habits/forecast.h"
#include "engine/episodes/steps/filter.h"

namespace stemdb::engine::episodes {

using Label = std::optional<std::string>;

struct Lookout;

/// What follows from one actor's habits, or from everybody's.
struct Expectations {
  Expectations(const Lookout& lookout, const Habits& habits);

  Forecast forecast;
  Alarm alarm;
};

/// What the followers of all actors share.
struct Lookout {
  /// The script must have habits.
  Lookout(Script learned, const query::ZoneRules& zone, Duration between_false_alarms);

  Script script;  ///< As a stream.
  Chain chain;
  query::LocalClock clock;
  Duration false_alarms;
  std::vector<std::vector<Label>> labels{};  ///< By variable, then value.
  std::map<Label, ValueId> symbols{};
  std::map<const Habits*, Expectations> expectations{};
};

/// Cheap enough to copy for a look ahead. The lookout must outlive it.
class Follower {
 public:
  Follower(Lookout& lookout, LabelCode actor);

  struct Step {
    Time time;
    Label symbol;
    std::optional<Time> end;  ///< If it is known.
    bool new_episode;
    bool lasts_on;  ///< It is the same stay as the step before.
  };

  Outlook take(const Step& step);
  /// For another event of the latest step.
  void ends_at(std::optional<Time> end) { end_ = end; }
  /// If nothing else starts until `time`. No later answer depends on this call.
  Outlook at(Time time);

  [[nodiscard]] const Label& symbol() const { return symbol_; }

 private:
  [[nodiscard]] const Habit* habit(ValueId symbol) const;
  [[nodiscard]] Recalled name(std::size_t variable, Guess guess) const;
  void add_goals(const std::vector<double>& belief, Outlook& outlook) const;
  void start_stay(Time time);
  void foresee();
  void add_times(Outlook& outlook) const;

  Lookout* lookout_;
  LabelCode actor_;
  const Habits* habits_;
  const Expectations* expectations_;
  Filter filter_;
  std::optional<ClockFilter> by_clock_;
  std::optional<ClockFilter> ahead_;  // by_clock_, after waiting until ahead_time_.
  Time ahead_time_{};
  Recent recent_;
  Label symbol_;
  ValueId value_ = unseen_value;
  Time step_start_{};
  Time stay_start_{};
  std::optional<Time> end_;
  Patience patience_;
  Guess next_;
};

}  // namespace stemdb::engine::episodes
