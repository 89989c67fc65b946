// Each test gives the chance p of something as odd in a usual episode, and adds its weight times
// ln((1 + 1 / (c p)) / (1 + 1 / c)).
#include "engine/episodes/habits/judge.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "engine/episodes/segment/periods.h"
#include "engine/episodes/segment/row.h"

namespace stemdb::engine::episodes {
namespace {

using storage::Finding;
using Kind = Reason::Kind;

// `stemdb_episodes_bench validate` judges a change to these.
constexpr double commonplace = 20;     // c.
constexpr double prior_starts = 0.05;  // At any hour.
// A few weeks make a chance that is counted no smaller than one in tens, while one that is read off
// a tail has no such floor. The weights make up for that.
constexpr double counted_weight = 4;
constexpr double clock_weight = 6;
// Findings overlap, so each counts for this share of the one before. Those of what is missing are
// parts of one test.
constexpr double overlap_discount = 0.7;

constexpr double least_told = 1.5;  // Of a reason after the first, unless something is missing.
constexpr double alike = 1.1;       // Amounts this near the usual range count as within it.
constexpr std::size_t most_findings = 5;

double surprise_at(double chance) {
  return std::log1p(1 / (commonplace * std::clamp(chance, least_chance, 1.0))) -
         std::log1p(1 / commonplace);
}

double count_of(std::span<const Sample> samples) {
  double count = 0;
  for (const Sample& sample : samples) count += sample.count;
  return count;
}

class Judge {
 public:
  Judge(const Trace& trace, const Habits& own, const Habits& everybody, query::LocalClock& clock)
      : trace_(trace),
        own_(own),
        everybody_(everybody),
        clock_(clock),
        has_clock_(trace.day && !own.untimeliness.empty()),
        first_variable_(trace.has_goals() || trace.is_silent() ? 0 : trace.levels()),
        logged_(logged_span(trace)),
        logged_periods_(has_clock_ ? presence_of({logged_}, clock) : Presence{}),
        stays_(stays_of(trace)) {
    double novelties = 0;
    for (const Habit& habit : own.habits) novelties += habit.episodes <= 1 ? 1 : 0;
    novelty_chance_ = chance_of(novelties);
  }

  std::vector<Finding> findings(std::span<const double> costs) && {
    if (trace_.is_silent()) {
      add({Kind::silent, symbol(), no_label, logged_}, chance_of(own_.silent_days));
    } else {
      for (const auto& [subject, stays] : stays_) test_subject(subject, stays);
      if (trace_.is_whole) test_order({costs.begin(), costs.end()});
    }
    test_missing();
    for (auto variable = first_variable_; has_clock_ && variable <= symbol(); ++variable) {
      test_clock(variable);
    }
    if (trace_.is_silent()) gather_silence();
    return std::move(findings_);
  }

 private:
  [[nodiscard]] std::uint8_t symbol() const { return trace_.levels(); }

  // Whether the log begins in the course of the day, and so perhaps in the middle of a stay.
  [[nodiscard]] bool starts_late() const {
    return trace_.day && logged_.from > trace_.day->span.from;
  }

  // Of what happened in so many of the episodes.
  [[nodiscard]] double chance_of(double episodes) const {
    return (episodes + prior_episodes) / (own_.episodes + prior_episodes);
  }

  void add(Finding finding, double chance, double weight = 1) {
    finding.surprise = static_cast<float>(weight * surprise_at(chance));
    if (finding.surprise > 0) findings_.push_back(finding);
  }

  // Whether the subject's usual time lies in the part of the day that was logged.
  [[nodiscard]] bool had_its_chance(const Habit& habit) const {
    if (!trace_.day || logged_ == trace_.day->span) return trace_.is_whole;
    const auto& usual = habit.presence;
    const double all = std::accumulate(usual.begin(), usual.end(), 0.0);
    return all > 0 &&
           std::inner_product(usual.begin(), usual.end(), logged_periods_.begin(), 0.0) > 0.9 * all;
  }

  // The tests of one subject overlap, so only the one that finds most counts.
  void test_subject(Subject subject, const std::vector<Interval>& stays) {
    Finding best{Kind::unknown, subject.first, subject.second, stays.front()};
    const Habit* habit = find_habit(own_, subject);
    const bool is_new = habit == nullptr && subject.second != no_label;
    double most = is_new ? counted_weight * surprise_at(novelty_chance_) : 0;
    const auto offer = [&](Kind kind, Interval span, double chance, double amount = 0,
                           const Spread& usual = Spread{0}) {
      const bool is_counted =
          kind == Kind::too_often || kind == Kind::too_seldom || kind == Kind::untimely;
      const double surprise = (is_counted ? counted_weight : 1) * surprise_at(chance);
      const bool is_usual = kind == Kind::too_little || kind == Kind::too_seldom
                                ? amount * alike >= usual.quantile(0.05)
                                : kind != Kind::untimely && amount <= usual.quantile(0.95) * alike;
      if (surprise <= most || is_usual) return;
      most = surprise;
      // One stay is easier to tell of than a total, which it often explains.
      if (best.kind == Kind::overlong && kind == Kind::too_much &&
          best.amount > amount - usual.quantile(0.95))
        return;
      best = {kind,
              subject.first,
              subject.second,
              span,
              0,
              static_cast<float>(amount),
              static_cast<float>(usual.quantile(0.05)),
              static_cast<float>(usual.quantile(0.95))};
    };

    const double times = stays.size();
    for (const Interval stay : longest_by_hour(stays)) {
      const bool from_midnight = trace_.day && stay.from == trace_.day->span.from;
      const auto hour = has_clock_ ? std::optional{hour_of(clock_, stay.from)} : std::nullopt;
      const Spread usual = usual_stays(own_, everybody_, subject, hour, from_midnight);
      const double length = seconds(stay.to - stay.from);
      offer(Kind::overlong, stay, times * usual.chance_above(length), length, usual);
      const bool has_start = !from_midnight && (stay.from > logged_.from || !starts_late());
      if (habit != nullptr && hour && has_start && subject.second != no_label) {
        offer(Kind::untimely, stay, start_chance(*habit, *hour));
      }
    }
    if (habit != nullptr) {
      const Interval all{stays.front().from, stays.back().to};
      const double total = total_seconds(stays);
      const Spread totals = Spread{stay_unit}.add(habit->totals);
      const Spread counts = Spread{count_unit}.add(habit->counts);
      offer(Kind::too_much, all, totals.chance_above(total), total, totals);
      offer(Kind::too_often, all, counts.chance_above(times), times, counts);
      const bool is_cut_off = !trace_.day && trace_.is_open && all.to == logged_.to;
      if (subject.second != no_label && had_its_chance(*habit) && !is_cut_off) {
        offer(Kind::too_little, all, totals.chance_below(total) + absence(*habit), total, totals);
        if (trace_.day)
          offer(Kind::too_seldom, all, counts.chance_below(times) + absence(*habit), times, counts);
      }
    }
    best.surprise = static_cast<float>(most);
    if (most > 0) findings_.push_back(best);
  }

  // Of the stays that start in one hour, only the longest can be the oddest.
  [[nodiscard]] std::vector<Interval> longest_by_hour(const std::vector<Interval>& stays) const {
    std::vector<Interval> longest;
    int latest = -1;
    for (const Interval stay : stays) {
      const int hour = has_clock_ ? static_cast<int>(hour_of(clock_, stay.from)) : 0;
      if (std::exchange(latest, hour) != hour) longest.push_back(stay);
      if (stay.to - stay.from > longest.back().to - longest.back().from) longest.back() = stay;
    }
    return longest;
  }

  // Its starts at about this hour, beside what an even spread would give.
  [[nodiscard]] static double start_chance(const Habit& habit, double hour) {
    std::array<double, storage::hours_per_day> starts{};
    for (const Sample& stay : habit.stays) starts[stay.hour] += stay.count;
    const double mean = count_of(habit.stays) / starts.size();
    double seen = prior_starts;
    double expected = prior_starts;
    for (std::size_t own = 0; own < starts.size(); ++own) {
      const double weight = closeness(own + 0.5, hour);
      seen += weight * starts[own];
      expected += weight * mean;
    }
    return seen / expected;
  }

  [[nodiscard]] double absence(const Habit& habit) const {
    return 1 - habit.episodes / std::max<double>(1, own_.episodes);
  }

  void test_missing() {
    double weight = counted_weight;
    if (!trace_.day) {  // An episode that stops short lacks many things for one reason.
      double usual_subjects = 0;
      for (const Habit& habit : own_.habits) {
        if (habit.variable >= first_variable_) usual_subjects += 1 - absence(habit);
      }
      weight *= std::pow(std::min(1.0, stays_.size() / std::max(1.0, usual_subjects)), 2);
    }
    std::vector<std::pair<const Habit*, double>> missing;  // With what each costs.
    double cost = 0;
    for (const Habit& habit : own_.habits) {
      if (habit.variable < first_variable_ || habit.code == no_label ||
          stays_.contains({habit.variable, habit.code}) || !had_its_chance(habit)) {
        continue;
      }
      const double own = absence_cost(habit.episodes, own_.episodes);
      if (own > 0) missing.emplace_back(&habit, own);
      cost += own;
    }
    const double together =
        weight * surprise_at(Spread{cost_unit}.add(own_.absences).chance_above(cost));
    if (together == 0) return;
    for (const auto& [habit, own] : missing) {
      const double surprise = together * own / cost;
      findings_.push_back(
          {Kind::missing, habit->variable, habit->code, logged_, static_cast<float>(surprise)});
    }
  }

  void test_order(std::vector<double> costs) {
    if (starts_late()) costs.front() = 0;
    const std::size_t step = std::ranges::max_element(costs) - costs.begin();
    const Spread usual = Spread{cost_unit}.add(own_.disorder);
    // A single step has no order.
    add({Kind::disorder,
         symbol(),
         trace_.code(step, symbol()),
         {trace_.times[step], trace_.times[step + 1]}},
        usual.chance_above(disorder_of(costs, own_.step_cost)), (1 - 1.0 / costs.size()));
  }

  void test_clock(std::uint8_t variable) {
    Finding worst{Kind::untimely, variable};
    double worst_cost = 0;
    double cost = 0;
    for (const auto& [subject, stays] : stays_) {
      if (subject.first != variable) continue;
      Presence usual{};
      const Habit* habit = find_habit(own_, subject);
      if (habit != nullptr) std::ranges::copy(habit->presence, usual.begin());
      for (const Interval stay : stays) {
        const double own = presence_cost(presence_of({stay}, clock_), usual, own_.episodes);
        cost += own;
        if (own <= worst_cost) continue;
        worst_cost = own;
        worst.code = subject.second;
        worst.span = stay;
      }
    }
    if (worst_cost == 0) return;
    const double chance = Spread{cost_unit}.add(own_.untimeliness[variable]).chance_above(cost);
    // A stay that is new, or went on and on, is better told as that.
    for (Finding& finding : findings_) {
      const bool tells_more = finding.kind == Kind::overlong || finding.kind == Kind::unknown;
      if (!tells_more || finding.variable != variable || finding.span != worst.span) continue;
      finding.surprise += static_cast<float>(clock_weight * surprise_at(chance));
      return;
    }
    add(worst, chance, clock_weight);
  }

  // All that a silent day lacks has one reason. It counts less as such days are more common, and
  // not at all if they are one in five.
  void gather_silence() {
    const double share = own_.silent_days / (own_.silent_days + own_.episodes + 1.0);
    Finding all{Kind::silent, symbol(), no_label, logged_};
    for (const Finding& each : findings_) {
      all.surprise +=
          each.surprise * (each.kind == Kind::silent ? 1 : std::max(0.0, 1 - 5 * share));
    }
    findings_ = {all};
  }

  const Trace& trace_;
  const Habits& own_;
  const Habits& everybody_;
  query::LocalClock& clock_;
  bool has_clock_;
  std::uint8_t first_variable_;  // Goals that the events lack are not missed.
  Interval logged_;
  Presence logged_periods_;
  Stays stays_;
  double novelty_chance_ = 1;  // Of a label that the actor never had.
  std::vector<Finding> findings_;
};

}  // namespace

void judge(const Trace& trace, std::span<const double> costs, const Habits& own,
           const Habits& everybody, query::LocalClock& clock, storage::Episode& episode) {
  std::vector<Finding> all = Judge{trace, own, everybody, clock}.findings(costs);
  std::ranges::stable_sort(all, std::greater{}, &Finding::surprise);
  episode.surprise = 0;
  episode.findings.clear();
  double discount = 1;
  for (Finding finding : all) {
    const auto is_of_subject = [&](const Finding& told) {
      return told.variable == finding.variable && told.code == finding.code;
    };
    const bool is_missing = finding.kind == Kind::missing;
    const bool is_told =
        (is_missing || finding.surprise >= least_told || episode.findings.empty()) &&
        std::ranges::none_of(episode.findings, is_of_subject);
    if (!is_missing) finding.surprise *= std::exchange(discount, discount * overlap_discount);
    episode.surprise += finding.surprise;
    if (is_told && episode.findings.size() < most_findings) episode.findings.push_back(finding);
  }
  if (episode.surprise < unusual_surprise && !trace.is_silent()) episode.findings.clear();
}

}  // namespace stemdb::engine::episodes
