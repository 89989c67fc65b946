#include "engine/episodes/habits/forecast.h"

#include <bit>
#include <numeric>

#include "engine/episodes/model/inference.h"
#include "engine/episodes/segment/periods.h"
#include "engine/episodes/segment/row.h"

namespace stemdb::engine::episodes {
namespace {

// `stemdb_episodes_bench validate` judges a change to these.
constexpr double prior_cases = 1.5;  // k.
constexpr double hours_of_likeness = 1.5;

constexpr double prior_share = 0.1;
constexpr std::size_t cells_for_lateness = 1 << 23;  // Steps times symbols.

double cue_ratio(double came, double expected) {
  return (std::max(0.0, came) + prior_cases) / (expected + prior_cases);
}

// Multiplies by the ratios of a context in which each symbol `came` so often.
void apply_cue(const std::vector<double>& came, std::vector<double>& chances) {
  const double cases = std::accumulate(came.begin(), came.end(), 0.0);
  for (std::size_t symbol = 0; symbol < came.size(); ++symbol) {
    chances[symbol] *= cue_ratio(came[symbol], cases * chances[symbol]);
  }
  normalise(chances);
}

Habit* habit_of(const Script& script, Habits& habits, ValueId symbol) {
  const Habit* habit = find_habit(habits, {script.levels(), script.alphabets.back()[symbol]});
  return habit == nullptr ? nullptr : &habits.habits[habit - habits.habits.data()];
}

void learn_lateness(const Script& script, std::span<const Lesson> lessons, query::LocalClock* clock,
                    Habits& habits) {
  const std::size_t symbols = script.alphabets.back().size();
  const Forecast forecast{script, habits};
  std::vector<std::array<double, storage::lateness_classes>> came(symbols);
  auto expected = came;
  for (const Lesson& lesson : some_lessons(lessons, cells_for_lateness / symbols)) {
    for_each_change(*lesson.trace, clock, [&](const Change& change) {
      const auto chances = forecast.next(change.recent);
      const auto lateness = change.recent.lateness(symbols);
      ++came[change.next][lateness[change.next]];
      for (std::size_t i = 0; i < symbols; ++i) expected[i][lateness[i]] += chances[i];
    });
  }
  for (std::size_t symbol = 1; symbol < symbols; ++symbol) {
    Habit* habit = habit_of(script, habits, symbol);
    for (std::size_t i = 0; habit != nullptr && i < storage::lateness_classes; ++i) {
      habit->lateness.push_back(
          static_cast<float>(cue_ratio(came[symbol][i], expected[symbol][i])));
    }
  }
}

}  // namespace

std::vector<std::uint8_t> Recent::lateness(std::size_t symbols) const {
  std::vector<std::uint8_t> classes(symbols);
  for (const auto& [symbol, position] : positions_) {
    // Up to 1 step before the latest, 2, 4, 8, and more.
    const std::size_t steps = std::max<std::size_t>(1, count_ - position);
    classes[symbol] =
        std::min<std::size_t>(1 + std::bit_width(steps - 1), storage::lateness_classes - 1);
  }
  return classes;
}

Forecast::Forecast(const Script& script, const Habits& habits)
    : may_repeat_(script.symbols_repeat()),
      has_clock_(!habits.untimeliness.empty()),
      habits_(script.alphabets.back().size()),
      counts_(habits_.size()),
      came_(has_clock_ ? habits_.size() : 0),
      expected_(came_) {
  for (std::size_t symbol = 1; symbol < habits_.size(); ++symbol) {
    const Subject subject{script.levels(), script.alphabets.back()[symbol]};
    if (subject.second == no_label) continue;
    habits_[symbol] = find_habit(habits, subject);
    counts_[symbol] += prior_share;
    for (const auto& [next, period, count] : cases(symbol)) {
      counts_[next] += count;
      if (has_clock_) came_[next][period] += count;
    }
  }
  for (std::size_t latest = 1; latest < came_.size(); ++latest) {
    Periods changes{};
    for (const auto& each : cases(latest)) changes[each.period] += each.count;
    const std::vector<double> chances = after(latest, {});
    for (std::size_t period = 0; period < changes.size(); ++period) {
      for (std::size_t next = 0; changes[period] > 0 && next < chances.size(); ++next) {
        expected_[next][period] += changes[period] * chances[next];
      }
    }
  }
}

std::span<const storage::Succession> Forecast::cases(ValueId latest) const {
  if (habits_[latest] == nullptr) return {};
  return habits_[latest]->successors;
}

std::vector<double> Forecast::after(ValueId latest, std::optional<ValueId> left_out) const {
  std::vector<double> chances = counts_;
  std::vector<double> came(chances.size());
  for (const auto& each : cases(latest)) came[each.symbol] += each.count;
  if (left_out) {
    chances[*left_out] = std::max(prior_share, chances[*left_out] - 1);
    came[*left_out] -= 1;
  }
  if (!may_repeat_) chances[latest] = 0;
  normalise(chances);
  apply_cue(came, chances);
  return chances;
}

std::vector<double> Forecast::next(const Recent& recent, std::optional<ValueId> left_out) const {
  const std::size_t symbols = habits_.size();
  std::vector<double> chances = after(recent.latest(), left_out);
  if (has_clock_) {
    Periods near{};
    for (std::size_t period = 0; period < near.size(); ++period) {
      near[period] = closeness(period / 2.0, recent.period() / 2.0, hours_of_likeness);
    }
    const auto about_then = [&](const Periods& counts) {
      return std::inner_product(near.begin(), near.end(), counts.begin(), 0.0);
    };
    std::vector<double> both(symbols);
    if (left_out) both[*left_out] = -near[recent.period()];
    for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
      chances[symbol] *=
          cue_ratio(about_then(came_[symbol]) + both[symbol], about_then(expected_[symbol]));
    }
    normalise(chances);
    for (const auto& each : cases(recent.latest()))
      both[each.symbol] += each.count * near[each.period];
    apply_cue(both, chances);
  }
  const auto lateness = recent.lateness(symbols);
  for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
    const Habit* habit = habits_[symbol];
    if (habit != nullptr && !habit->lateness.empty()) {
      chances[symbol] *= habit->lateness[lateness[symbol]];
    }
  }
  normalise(chances);
  return chances;
}

void for_each_change(const Trace& trace, query::LocalClock* clock,
                     const std::function<void(const Change&)>& visit) {
  Recent recent;
  std::size_t latest = 0;
  for (std::size_t step = 0; step < trace.steps(); ++step) {
    if (!trace.starts_symbol(step)) continue;
    if (!recent.empty()) visit({recent, latest, trace.symbol(step)});
    recent.add(trace.symbol(step), clock == nullptr ? 0 : local_period(*clock, trace.times[step]));
    latest = step;
  }
}

void learn_successors(const Script& script, std::span<const Lesson> lessons,
                      query::LocalClock* clock, Habits& habits) {
  struct Latest {
    ValueId symbol = unseen_value;
    Interval span{};
    Interval episode{};
    std::optional<Time> midnight{};  // After which the actor's next day goes on from it.
  };
  std::map<LabelCode, Latest> by_actor;
  std::map<std::tuple<ValueId, ValueId, std::uint8_t>, std::uint32_t> counts;
  std::map<ValueId, std::vector<float>> pauses;
  for (const Lesson& lesson : lessons) {
    const Trace& trace = *lesson.trace;
    Latest& latest = by_actor[trace.actor];
    if (!trace.day || latest.midnight != trace.day->span.from) {
      Habit* last =
          latest.symbol == unseen_value ? nullptr : habit_of(script, habits, latest.symbol);
      // Where a label parts episodes, the next may start at once.
      const bool has_stopped =
          trace.day || script.layout.bound == EpisodeLayout::Bound::gap ||
          trace.times.front() - latest.episode.to > latest.episode.to - latest.episode.from;
      if (last != nullptr && has_stopped) ++last->endings;
      latest = {};
    }
    for (std::size_t step = 0; step < trace.steps(); ++step) {
      if (trace.code(step, trace.levels()) == no_label) continue;
      const Time time = trace.times[step];
      const bool lasts_on = step == 0 && script.layout.merge && trace.symbol(0) == latest.symbol &&
                            time - latest.span.to <= max_ignored_gap;
      if (trace.starts_symbol(step) && !lasts_on) {
        if (latest.symbol != unseen_value) {
          const std::size_t period = clock == nullptr ? 0 : local_period(*clock, latest.span.from);
          ++counts[{latest.symbol, trace.symbol(step), static_cast<std::uint8_t>(period)}];
          const Duration pause = latest.span.to == latest_time ? Duration{} : time - latest.span.to;
          pauses[latest.symbol].push_back(static_cast<float>(seconds(pause)));
        }
        latest = {trace.symbol(step), {time}};
      }
      latest.span.to = trace.times[step + 1];
    }
    latest.episode = trace.span();
    if (trace.is_open) latest.span.to = latest_time;
    if (trace.day) latest.midnight = trace.day->span.to;
  }
  for (const auto& [key, count] : counts) {
    const auto [symbol, next, period] = key;
    if (Habit* habit = habit_of(script, habits, symbol); habit != nullptr && next != unseen_value) {
      habit->successors.push_back({next, period, count});
    }
  }
  for (auto& [symbol, lengths] : pauses) {
    const auto middle = lengths.begin() + lengths.size() / 2;
    std::ranges::nth_element(lengths, middle);
    if (Habit* habit = habit_of(script, habits, symbol)) habit->pause = *middle;
  }
  learn_lateness(script, lessons, clock, habits);
}

std::vector<Lesson> some_lessons(std::span<const Lesson> lessons, std::size_t steps) {
  std::size_t total = 0;
  for (const Lesson& lesson : lessons) total += lesson.trace->steps();
  std::vector<Lesson> chosen;
  for (std::size_t i = 0; i < lessons.size(); i += 1 + total / steps) chosen.push_back(lessons[i]);
  return chosen;
}

}  // namespace stemdb::engine::episodes
