#include "engine/episodes/habits/alarm.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace stemdb::engine::episodes {
namespace {

// `stemdb_episodes_bench validate` judges a change to these.
constexpr double rarity_margin = 4;      // New weeks hold more rare stays than the learned ones.
constexpr double least_threshold = 0.5;  // Of the time between alarms.

constexpr std::array stray_shares{0.0, 0.01, 0.1};
constexpr double usual_endings = 0.1;
constexpr int longest_of_hour = 3;

std::vector<Spread> stays_by_hour(const Habits& habits, std::uint8_t variable) {
  std::vector<Sample> stays;
  for (const Habit& habit : habits.habits) {
    if (habit.variable != variable) continue;
    stays.insert(stays.end(), habit.stays.begin(), habit.stays.end());
  }
  stays = digest(std::move(stays));
  if (habits.untimeliness.empty()) return {Spread{stay_unit}.add(stays)};
  std::vector<Spread> by_hour(storage::hours_per_day, Spread{stay_unit});
  for (std::size_t hour = 0; hour < by_hour.size(); ++hour) by_hour[hour].add(stays, hour + 0.5);
  return by_hour;
}

}  // namespace

double chance_of_ending(const Habit& habit) {
  double all = habit.endings;
  for (const storage::Succession& each : habit.successors) all += each.count;
  return habit.endings > 1 && habit.endings >= usual_endings * all ? habit.endings / all : 0;
}

Patience::Patience(Spread own, const Spread& any, double stray_share)
    : own_(std::move(own)),
      any_(&any),
      stray_share_(stray_share),
      mean_(usual().mean()),
      long_(usual().quantile(0.95)) {}

double Patience::chance(double length, double over) const {
  const double astray = stray_share_ > 0 ? stray_share_ * any_->chance_above(length) : 0;
  return std::max({least_chance, usual().chance_above(length), astray, over});
}

// An activity's length is its own, but a long quiet may follow any sensor. So it takes the stray
// share under which alarms come soonest.
Alarm::Alarm(const Habits& own, const Habits& everybody, std::uint8_t variable,
             double between_alarms)
    : own_(own), everybody_(everybody), variable_(variable), any_(stays_by_hour(own, variable)) {
  std::vector<std::tuple<double, double, double>> trials;
  for (const double share : stray_shares) {
    stray_share_ = share;
    threshold_ = find_threshold(between_alarms);
    trials.emplace_back(slowness(), stray_share_, threshold_);
  }
  std::tie(std::ignore, stray_share_, threshold_) = std::ranges::min(trials);
}

const Spread& Alarm::any_at(double hour) const {
  return any_[static_cast<std::size_t>(hour) % any_.size()];
}

Patience Alarm::patience(std::optional<LabelCode> code, double hour) const {
  return {code ? usual_stays(own_, everybody_, {variable_, *code}, hour, hour == 0) : Spread{0},
          any_at(hour), stray_share_};
}

// It would be `between_alarms` itself if the tails were right. It is moved to where the stays that
// were learned from, each judged by the others, pass it that often.
double Alarm::find_threshold(double between_alarms) const {
  std::vector<double> rarities;
  double learned = 0;
  for (const Habit& habit : own_.habits) {
    if (habit.variable != variable_) continue;
    std::array<int, storage::hours_per_day> tried{};
    std::vector<Sample> stays = habit.stays;
    for (auto stay = stays.rbegin(); stay != stays.rend(); ++stay) {
      learned += double{stay->amount} * stay->count;
      if (tried[stay->hour]++ >= longest_of_hour) continue;
      const auto hour = any_.size() > 1 ? std::optional{stay->hour + 0.5} : std::nullopt;
      --stay->count;
      rarities.push_back(
          Patience{Spread{stay_unit}.add(stays, hour), any_at(stay->hour), stray_share_}.rarity(
              stay->amount));
      ++stay->count;
    }
  }
  std::ranges::sort(rarities, std::greater{});
  // Of a time too short to hold one false alarm, the rarest stay may still have been a true one.
  const auto allowed =
      static_cast<std::size_t>(std::clamp<double>(learned / between_alarms, 1, 1e9));
  if (allowed >= rarities.size() || learned == 0) return between_alarms;
  return between_alarms *
         std::max(least_threshold, rarity_margin * rarities[allowed] * allowed / learned);
}

// The logarithm of the seconds until an alarm, summed over the time of the stays that were learned.
double Alarm::slowness() const {
  constexpr int halvings = 10;
  double sum = 0;
  for (const Habit& habit : own_.habits) {
    if (habit.variable != variable_) continue;
    std::map<std::uint8_t, double> spent;
    for (const Sample& stay : habit.stays) spent[stay.hour] += double{stay.amount} * stay.count;
    for (const auto& [hour, time] : spent) {
      const Patience usual = patience(habit.code, hour + 0.5);
      double log_delay = 4;  // It reaches from a millisecond to a month.
      double step = 5.5;
      for (int round = 0; round < halvings; ++round, step /= 2) {
        log_delay += goes_off(usual, std::exp(log_delay)) ? -step : step;
      }
      sum += time * log_delay;
    }
  }
  return sum;
}

}  // namespace stemdb::engine::episodes
