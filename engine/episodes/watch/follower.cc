#include "engine/episodes/watch/follower.h"

#include <cmath>

#include "engine/episodes/habits/wording.h"
#include "engine/episodes/segment/periods.h"
#include "engine/episodes/steps/stream.h"
#include "engine/episodes/steps/times.h"

namespace stemdb::engine::episodes {
namespace {

// After this long without an event, waiting tells the timetable nothing more than a day less does.
constexpr Duration longest_wait = std::chrono::days{2};

Duration as_duration(double seconds) { return Duration{std::llround(1e6 * seconds)}; }

}  // namespace

Lookout::Lookout(Script learned, const query::ZoneRules& zone, Duration between_false_alarms)
    : script(as_stream(std::move(learned))),
      chain(script),
      clock(zone),
      false_alarms(between_false_alarms) {}

Expectations::Expectations(const Lookout& lookout, const Habits& habits)
    : forecast(lookout.script, habits),
      alarm(habits, lookout.script.habits.front(), lookout.script.levels(),
            seconds(lookout.false_alarms)) {}

Follower::Follower(Lookout& lookout, LabelCode actor)
    : lookout_(&lookout),
      actor_(actor),
      habits_(&model_of(lookout.script.habits, actor)),
      expectations_(&lookout.expectations.try_emplace(habits_, lookout, *habits_).first->second),
      filter_(lookout.chain) {}

Outlook Follower::take(const Step& step) {
  const Script& script = lookout_->script;
  const auto known = lookout_->symbols.find(step.symbol);
  value_ = known == lookout_->symbols.end() ? unseen_value : known->second;
  symbol_ = step.symbol;
  end_ = step.end;
  if (step.new_episode || step.time - step_start_ > longest_wait) by_clock_.reset();
  if (step.new_episode) {
    filter_ = Filter{lookout_->chain};
    recent_ = {};
  } else {
    filter_.lasted(seconds(step.time - step_start_));
  }
  step_start_ = step.time;
  const Reading reading = filter_.observe(value_, local_hour(lookout_->clock, step.time));
  const bool goal_ended =
      script.layout.bound == EpisodeLayout::Bound::goal && reading.began[0] > 0.5;
  Outlook outlook{.time = step.time,
                  .symbol = symbol_,
                  .new_episode = step.new_episode || goal_ended,
                  .surprise = reading.surprise,
                  .belief_shift = reading.belief_shift,
                  .boundary = reading.boundary};

  ahead_.reset();
  if (by_clock_) {
    by_clock_->wait(step.time);
    const std::vector<double> before = by_clock_->belief();
    by_clock_->observe(step.time, value_);
    outlook.belief_shift = divergence(by_clock_->belief(), before);
  } else if (habits_->goals_by_clock) {
    by_clock_.emplace(script, actor_, lookout_->clock, step.time, value_);
  }
  add_goals(by_clock_ ? by_clock_->belief() : filter_.goal_belief(), outlook);
  for (std::size_t level = 0; level < script.levels(); ++level) {
    outlook.goals[level].began = reading.began[level];
  }

  if (!step.lasts_on) start_stay(step.time);
  if (goal_ended) recent_ = {};
  if (symbol_) {
    recent_.add(value_, local_period(lookout_->clock, stay_start_));
    foresee();
  }
  add_times(outlook);
  return outlook;
}

Outlook Follower::at(Time time) {
  Outlook outlook{.time = time, .symbol = symbol_};
  if (by_clock_) {
    Time until = time;
    if (const Duration excess = time - step_start_ - longest_wait; excess > Duration{}) {
      until -= std::chrono::ceil<std::chrono::days>(excess);
    }
    if (!ahead_ || until < ahead_time_) ahead_ = by_clock_;
    ahead_time_ = until;
    ahead_->wait(until);
    add_goals(ahead_->belief(), outlook);
  } else {
    add_goals(filter_.goal_belief(seconds(time - step_start_)), outlook);
  }
  add_times(outlook);
  return outlook;
}

Recalled Follower::name(std::size_t variable, Guess guess) const {
  return {lookout_->labels[variable][guess.value], guess.probability};
}

const Habit* Follower::habit(ValueId symbol) const {
  const Script& script = lookout_->script;
  if (symbol == unseen_value) return nullptr;
  return find_habit(*habits_, {script.levels(), script.alphabets.back()[symbol]});
}

void Follower::add_goals(const std::vector<double>& belief, Outlook& outlook) const {
  const Script& script = lookout_->script;
  outlook.uncertainty = entropy(belief);
  for (std::size_t level = 0; level < script.levels(); ++level) {
    std::vector<double> goals(script.alphabets[level].size());
    for (std::size_t routine = 0; routine < belief.size(); ++routine) {
      goals[script.routines[routine].goals[level]] += belief[routine];
    }
    outlook.goals.push_back({name(level, likeliest(goals))});
  }
}

void Follower::start_stay(Time time) {
  const Script& script = lookout_->script;
  stay_start_ = time;
  std::optional<LabelCode> code = symbol_ ? script.alphabets.back()[value_] : no_label;
  if (symbol_ && value_ == unseen_value) code.reset();
  patience_ = expectations_->alarm.patience(code, hour_of(lookout_->clock, time));
}

void Follower::foresee() {
  std::vector<double> chances = expectations_->forecast.next(recent_);
  const std::vector<double> by_routine = filter_.next_symbols();
  for (std::size_t symbol = 0; symbol < chances.size(); ++symbol) {
    chances[symbol] += habits_->routine_share * (by_routine[symbol] - chances[symbol]);
    if (!lookout_->labels.back()[symbol]) chances[symbol] = 0;
  }
  next_ = likeliest(chances);
}

void Follower::add_times(Outlook& outlook) const {
  const Time time = outlook.time;
  const double lasted = seconds(std::min(time, end_.value_or(time)) - stay_start_);
  const Habit* latest = habit(recent_.latest());
  const Duration pause = as_duration(latest == nullptr ? 0 : latest->pause);
  Time next = stay_start_ + as_duration(patience_.usual().quantile(0.5, lasted));
  if (symbol_) {
    next = (end_ && *end_ > time ? *end_ : next) + pause;
  } else if (stay_start_ + pause > time) {
    next = stay_start_ + pause;
  }
  outlook.next = name(lookout_->script.levels(), next_);
  outlook.next_time = std::clamp(next, time, std::max(time, latest_time));
  outlook.since = stay_start_;
  if (lasted <= 0) return;

  // Unless an event says that it goes on, the episode may simply be over.
  const double over = end_ || latest == nullptr ? 0 : chance_of_ending(*latest);
  outlook.overdue = std::max(0.0, -std::log(patience_.chance(lasted, over)));
  outlook.alarm = expectations_->alarm.goes_off(patience_, lasted, over);
  if (!outlook.alarm) return;
  const storage::Finding finding{.kind = Reason::Kind::overlong,
                                 .amount = static_cast<float>(lasted),
                                 .usual_low = static_cast<float>(patience_.own().quantile(0.05)),
                                 .usual_high = static_cast<float>(patience_.own().quantile(0.95))};
  outlook.reason = put_in_words(finding, symbol_, lookout_->clock, true);
}

}  // namespace stemdb::engine::episodes
