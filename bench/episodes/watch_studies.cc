// What a watcher makes of a real home: what comes next, what is going on, and falls.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/episodes/studies.h"
#include "stemdb/episodes.h"

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;

Episodes learned_from(const Aras& aras, Split split, const EpisodeLayout& layout) {
  Episodes episodes{aras.store()};
  episodes.learn(layout, {.interval = split.learned()});
  return episodes;
}

double minutes(Duration duration) { return duration / 1.0min; }

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(std::lround(share * (values.size() - 1)));
}

// The commonest successor of the activity in that three-hour period, or else at any time.
class SuccessorTable {
 public:
  SuccessorTable(const Aras& aras, const std::string& resident, Split split) {
    for (int day = split.first_learned; day <= split.last_learned; ++day) {
      const Timeline runs = aras.truth(resident, day, Aras::activities());
      for (std::size_t i = 1; i < runs.size(); ++i) {
        const Run& last = runs[i - 1];
        counts_[{last.labels, period_of(last)}][runs[i].labels] += 1;
        for (int period = 0; period < 8; ++period)
          counts_[{last.labels, period}][runs[i].labels] += 0.001;
      }
    }
  }

  [[nodiscard]] Labelling next(const Run& run) const {
    const auto counts = counts_.find({run.labels, period_of(run)});
    if (counts == counts_.end()) return {};
    return std::ranges::max_element(counts->second, {},
                                    [](const auto& each) { return each.second; })
        ->first;
  }

 private:
  static int period_of(const Run& run) { return run.from.time_since_epoch() % 24h / 3h; }

  std::map<std::pair<Labelling, int>, std::map<Labelling, double>> counts_;
};

std::vector<Event> tested_events(const Aras& aras, const std::string& resident, Split split,
                                 bool by_sensors) {
  std::vector<Event> all;
  for (int day = split.first_tested; day <= split.last_tested; ++day) {
    const std::vector<Event>& events = aras.events().at(resident).at(day);
    std::ranges::copy(by_sensors ? sensors_alone(events) : events, std::back_inserter(all));
  }
  return all;
}

// Shows the watcher each event, and calls `visit(outlook)` for its steps and for each whole minute.
void replay(Watcher& watcher, const std::vector<Event>& events, Time end, const auto& visit) {
  Time tick = ceil<std::chrono::minutes>(events.front().time);
  const auto tick_until = [&](Time until) {
    for (; tick < until; tick += 1min) {
      for (const Outlook& outlook : watcher.advance(tick)) visit(outlook, true);
    }
  };
  for (const Event& event : events) {
    tick_until(event.time);
    for (const Outlook& outlook : watcher.observe(event)) visit(outlook, false);
  }
  tick_until(end);
}

const Run& run_at(const Timeline& day, Time time) {
  return *(std::ranges::upper_bound(day, time, {}, &Run::from) - 1);
}

}  // namespace

Prediction measure_prediction(const Aras& aras, Split split) {
  const Episodes episodes = learned_from(aras, split, Aras::activities());
  Prediction result;
  std::vector<double> errors;
  double table_right = 0;
  for (const auto& [resident, days] : aras.events()) {
    const SuccessorTable table{aras, resident, split};
    Watcher watcher = episodes.watch();
    for (int day = split.first_tested; day <= split.last_tested; ++day) {
      std::vector<Outlook> outlooks;
      for (const Event& event : days.at(day))
        std::ranges::copy(watcher.observe(event), std::back_inserter(outlooks));
      const Timeline runs = aras.truth(resident, day, Aras::activities());
      for (std::size_t i = 1; i < runs.size(); ++i) {
        const Outlook& before = outlooks.at(i - 1);
        result.next.add(before.next.probability, before.next.label == runs[i].labels[0]);
        errors.push_back(std::abs(minutes(before.next_time - runs[i].from)));
        table_right += table.next(runs[i - 1]) == runs[i].labels ? 1 : 0;
      }
    }
  }
  result.table_percent = 100 * table_right / errors.size();
  result.median_minutes_off = quantile(errors, 0.5);
  return result;
}

Reliability measure_live_goals(const Aras& aras, Split split, bool with_ticks) {
  const Episodes episodes = learned_from(aras, split, Aras::sensors());
  const Time end = Aras::midnight(split.last_tested + 1);
  Reliability result;
  for (const auto& [resident, days] : aras.events()) {
    Timeline truth;
    for (int day = split.first_tested; day <= split.last_tested; ++day) {
      std::ranges::copy(aras.truth(resident, day, Aras::activities()), std::back_inserter(truth));
    }
    std::vector<Claim> claims;
    Watcher watcher = episodes.watch();
    replay(watcher, tested_events(aras, resident, split, true), end,
           [&](const Outlook& outlook, bool is_tick) {
             if (is_tick && !with_ticks) return;
             if (!claims.empty()) claims.back().to = outlook.time;
             claims.push_back({outlook.time, end, outlook.goals.front().goal});
           });
    result.add(claims, truth);
  }
  return result;
}

Alarms measure_alarms(const Aras& aras, Split split, bool by_sensors) {
  const Episodes episodes =
      learned_from(aras, split, by_sensors ? Aras::sensors() : Aras::activities());
  double false_alarms = 0;
  std::vector<double> delays;
  for (const auto& [resident, days] : aras.events()) {
    const std::vector<Event> events = tested_events(aras, resident, split, by_sensors);
    Watcher watcher = episodes.watch();
    std::optional<Time> alarmed;
    replay(watcher, events, Aras::midnight(split.last_tested + 1),
           [&](const Outlook& outlook, bool /*is_tick*/) {
             if (outlook.alarm && std::exchange(alarmed, outlook.since) != outlook.since)
               ++false_alarms;
           });

    // A fall is the end of all events, at a whole hour at which the resident is up and at home.
    Watcher stopped = episodes.watch();
    auto next = events.begin();
    for (Time fall = Aras::midnight(split.first_tested) + 1h; fall < events.back().time;
         fall += 1h) {
      for (; next->time <= fall; ++next) stopped.observe(*next);
      const Timeline day = aras.truth(resident, Aras::day_of(fall), Aras::activities());
      const auto doing = run_at(day, fall).labels[0];
      if (doing == "Sleeping" || doing == "Napping" || doing == "Going Out") continue;
      Duration delay{};
      while (delay < 24h && !stopped.advance(fall + delay).at(0).alarm) delay += 1min;
      delays.push_back(minutes(delay));
    }
  }
  const double weeks = aras.events().size() * (split.last_tested - split.first_tested + 1) / 7.0;
  return {false_alarms / weeks, delays.size(), quantile(delays, 0.5), quantile(delays, 0.9),
          quantile(delays, 1)};
}

void study_watching(const Aras& aras, Split split) {
  fmt::print("Watching days {}-{}\n", split.first_tested, split.last_tested);
  const Prediction prediction = measure_prediction(aras, split);
  Reliability::print_header();
  prediction.next.print("next activity");
  measure_live_goals(aras, split, true).print("activity, each minute");
  measure_live_goals(aras, split, false).print("activity, at events alone");
  fmt::print(
      "A table of the last activity and the three-hour period has {:.1f}% of the next right.\n",
      prediction.table_percent);
  fmt::print("The next is expected a median of {:.1f} minutes from its start.\n",
             prediction.median_minutes_off);
  fmt::print("observed  false alarms a week  falls  minutes to the alarm: median   90%  worst\n");
  for (const bool by_sensors : {false, true}) {
    const Alarms alarms = measure_alarms(aras, split, by_sensors);
    fmt::print("{:8} {:20.2f} {:6} {:29.0f} {:5.0f} {:6.0f}\n", by_sensors ? "sensor" : "activity",
               alarms.false_a_week, alarms.falls, alarms.median_minutes, alarms.late_minutes,
               alarms.worst_minutes);
  }
  fmt::print("\n");
}

}  // namespace stemdb::bench
