// Gathers each subject's stays, joining those that midnight cut, and digests them.
#include "engine/episodes/habits/habits.h"

#include <cmath>
#include <numeric>

#include "engine/episodes/segment/row.h"

namespace stemdb::engine::episodes {
namespace {

constexpr double others_stays = 1;  // What everybody's count for beside an actor's own.
// Days in which anything is there at any time. `stemdb_episodes_bench validate` judges a change.
constexpr double prior_presence = 0.01;

constexpr std::size_t most_odd_episodes = 32;

Subject subject_of(const Habit& habit) { return {habit.variable, habit.code}; }

Sample observation(double amount, double hour = 0) {
  return {static_cast<float>(amount), 1, static_cast<std::uint8_t>(hour)};
}

bool is_fully_logged(const Trace& trace) {
  return !trace.day || trace.day->logged == trace.day->span;
}

class HabitLearner {
 public:
  HabitLearner(std::span<const Lesson> lessons, query::LocalClock* clock)
      : lessons_(lessons),
        clock_(clock),
        has_whole_(std::ranges::any_of(lessons, [](const Lesson& each) {
          return is_fully_logged(*each.trace) && !each.trace->is_silent();
        })) {}

  Habits learn() && {
    for (const Lesson& lesson : lessons_) add(*lesson.trace);

    // Too few to take what happens every week.
    const auto outliers = std::min<std::size_t>(most_odd_episodes, 2 + result_.episodes / 30);
    for (auto& [subject, tally] : tallies_) {
      Habit& habit = result_.habits.emplace_back(std::move(tally.habit));
      std::tie(habit.variable, habit.code) = subject;
      for (auto* samples : {&habit.stays, &habit.first_stays, &habit.totals})
        settle(*samples, stay_unit, outliers);
      settle(habit.counts, count_unit, outliers);
      habit.episodes = tally.episodes;
      if (clock_ != nullptr) habit.presence.assign(tally.presence.begin(), tally.presence.end());
    }
    learn_disorder();
    learn_absences();
    if (clock_ != nullptr) learn_untimeliness();
    return std::move(result_);
  }

 private:
  struct Tally {
    Habit habit{};
    Presence presence{};
    std::uint32_t episodes = 0;
  };
  using OpenStays = std::map<Subject, Interval>;  // Those that an actor's latest day ended with.

  // Parts of days say little of what a day holds, unless there is nothing else.
  [[nodiscard]] bool counts(const Trace& trace) const {
    return !trace.is_silent() && (is_fully_logged(trace) || !has_whole_);
  }

  void settle(std::vector<Sample>& samples, double unit, std::size_t most_outliers) const {
    samples = digest(std::move(samples));
    drop_outliers(samples, unit, std::min<std::size_t>(most_outliers, 1 + result_.episodes / 8));
  }

  void add_stay(Subject subject, Interval stay) {
    const double hour = clock_ == nullptr ? 0 : hour_of(*clock_, stay.from);
    tallies_[subject].habit.stays.push_back(observation(seconds(stay.to - stay.from), hour));
  }

  void close(OpenStays& open) {
    for (const auto& [subject, stay] : open) add_stay(subject, stay);
    open.clear();
  }

  void add(const Trace& trace) {
    if (trace.is_silent()) return void(++result_.silent_days);
    const bool is_first = !open_.contains(trace.actor);
    OpenStays& open = open_[trace.actor];
    const bool was_open = std::exchange(was_open_[trace.actor], trace.is_open);
    const Interval logged = logged_span(trace);
    // An event without an end is what a watcher sees until the next day's first.
    for (auto& [subject, stay] : open) {
      if (was_open && logged.from == stay.to) stay.to = trace.times.front();
    }
    OpenStays next;
    Stays all = stays_of(trace);
    for (const auto& [subject, stays] : all) {
      Tally& tally = tallies_[subject];
      for (Interval stay : stays) {
        if (trace.day && stay.from == trace.day->span.from) {
          tally.habit.first_stays.push_back(observation(seconds(stay.to - stay.from)));
        }
        const auto earlier = open.find(subject);
        if (earlier != open.end() && abs(stay.from - earlier->second.to) <= max_ignored_gap) {
          // Its own day has no night before it, and is judged by this start.
          if (stay.from > logged.from + max_ignored_gap) add_stay(subject, stay);
          stay.from = open.extract(earlier).mapped().from;
        }
        // The length of a stay is not known where the log cuts it.
        const bool is_cut =
            trace.day ? (is_first && stay.from == trace.day->span.from) ||
                            (stay.to == logged.to && (trace.is_open || subject.second == no_label))
                      : trace.is_open && stay.from == logged.to;
        if (trace.day && trace.day->span.to - stay.to <= max_ignored_gap) {
          next[subject] = stay;
        } else if (!is_cut) {
          add_stay(subject, stay);
        }
      }
      if (counts(trace)) add_day(stays, tally);
    }
    close(open);
    open = std::move(next);
    if (!counts(trace)) return;
    ++result_.episodes;
    counted_.push_back(std::move(all));
  }

  void add_day(const std::vector<Interval>& stays, Tally& tally) {
    ++tally.episodes;
    tally.habit.totals.push_back(observation(total_seconds(stays)));
    tally.habit.counts.push_back(observation(stays.size()));
    if (clock_ == nullptr) return;
    std::ranges::transform(tally.presence, presence_of(stays, *clock_), tally.presence.begin(),
                           std::plus{});
  }

  void learn_disorder() {
    double cost = 0;
    double steps = 0;
    for (const Lesson& lesson : lessons_) {
      cost = std::accumulate(lesson.costs.begin(), lesson.costs.end(), cost);
      steps += lesson.costs.size();
    }
    result_.step_cost = static_cast<float>(cost / std::max(1.0, steps));
    for (const Lesson& lesson : lessons_) {
      if (lesson.costs.empty()) continue;
      result_.disorder.push_back(observation(disorder_of(lesson.costs, result_.step_cost)));
    }
    settle(result_.disorder, cost_unit, most_odd_episodes);
  }

  // Each episode is judged by the others, as a new one will be.
  void learn_absences() {
    const auto cost_of = [&](Subject subject) {
      return subject.second == no_label
                 ? 0
                 : absence_cost(tallies_[subject].episodes, result_.episodes - 1.0);
    };
    double all = 0;
    for (const auto& [subject, tally] : tallies_) all += cost_of(subject);
    for (const Stays& episode : counted_) {
      double cost = all;
      for (const auto& [subject, stays] : episode) cost -= cost_of(subject);
      result_.absences.push_back(observation(std::max(0.0, cost)));
    }
    settle(result_.absences, cost_unit, most_odd_episodes);
  }

  // Likewise.
  void learn_untimeliness() {
    if (lessons_.empty()) return;
    result_.untimeliness.resize(lessons_.front().trace->variables);
    for (const Stays& episode : counted_) {
      std::vector<double> costs(result_.untimeliness.size());
      for (const auto& [subject, stays] : episode) {
        const Presence today = presence_of(stays, *clock_);
        Presence others;
        std::ranges::transform(tallies_[subject].presence, today, others.begin(), std::minus{});
        costs[subject.first] += presence_cost(today, others, result_.episodes - 1);
      }
      for (std::size_t variable = 0; variable < costs.size(); ++variable) {
        result_.untimeliness[variable].push_back(observation(costs[variable]));
      }
    }
    for (auto& samples : result_.untimeliness) settle(samples, cost_unit, most_odd_episodes);
  }

  std::span<const Lesson> lessons_;
  query::LocalClock* clock_;
  bool has_whole_;
  std::map<Subject, Tally> tallies_;
  std::vector<Stays> counted_;  // Of each episode that counts().
  std::map<LabelCode, OpenStays> open_;
  std::map<LabelCode, bool> was_open_;
  Habits result_;
};

}  // namespace

const Habit* find_habit(const Habits& habits, Subject subject) {
  const auto found = std::ranges::lower_bound(habits.habits, subject, {}, subject_of);
  return found != habits.habits.end() && subject_of(*found) == subject ? &*found : nullptr;
}

Spread usual_stays(const Habits& own, const Habits& everybody, Subject subject,
                   std::optional<double> hour, bool from_midnight) {
  Spread spread{stay_unit};
  if (own.untimeliness.empty()) hour.reset();
  const Habit* habit = find_habit(own, subject);
  if (habit != nullptr && from_midnight && !habit->first_stays.empty()) {
    return spread.add(habit->first_stays).add(habit->stays, hour, others_stays);
  }
  if (habit != nullptr) spread.add(habit->stays, hour);
  const Habit* common = find_habit(everybody, subject);
  if (common != nullptr && common != habit) spread.add(common->stays, hour, others_stays);
  return spread;
}

double presence_cost(const Presence& today, const Presence& usual, double days) {
  double cost = 0;
  for (std::size_t period = 0; period < today.size(); ++period) {
    if (today[period] == 0) continue;
    const double before = usual[(period + today.size() - 1) % today.size()];
    const double about = (before + usual[period] + usual[(period + 1) % today.size()]) / 3;
    cost -= today[period] * std::log((std::max(0.0, about) + prior_presence) / (days + 1));
  }
  return cost * storage::hours_per_day / storage::periods_per_day;
}

double absence_cost(double with_it, double episodes) {
  const double chance =
      (std::max(0.0, episodes - with_it) + prior_episodes) / (episodes + prior_episodes);
  return chance < 0.5 ? -std::log(chance) : 0;
}

double disorder_of(std::span<const double> costs, double step_cost) {
  const auto steps = static_cast<double>(costs.size());
  return std::accumulate(costs.begin(), costs.end(), -steps * step_cost) / std::sqrt(steps);
}

Habits learn_habits(std::span<const Lesson> lessons, query::LocalClock* clock) {
  return HabitLearner{lessons, clock}.learn();
}

}  // namespace stemdb::engine::episodes
