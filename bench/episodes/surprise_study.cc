// Ranks planted odd days among real ones, beside a table of P(activity | resident, half hour).
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/episodes/planted.h"
#include "bench/episodes/studies.h"
#include "stemdb/episodes.h"

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;

// The mean of -ln P over a day's minutes. A day without events is one of an activity never seen.
class HalfHourTable {
 public:
  HalfHourTable(const Aras& aras, const std::string& resident, Split split)
      : minutes_(30.0 * (split.last_learned - split.first_learned + 1)) {
    for (int day = split.first_learned; day <= split.last_learned; ++day) {
      for (const auto& cell : cells_of(aras.truth(resident, day, Aras::activities())))
        ++counts_[cell];
    }
  }

  [[nodiscard]] double score(const Timeline& day) const {
    constexpr double activities = 27;
    const auto cost = [&](double count) {
      return -std::log((count + 1) / (minutes_ + activities));
    };
    if (day.empty()) return cost(0);
    double sum = 0;
    for (const auto& cell : cells_of(day))
      sum += cost(counts_.contains(cell) ? counts_.at(cell) : 0);
    return sum / 1440;
  }

 private:
  using Cell = std::pair<int, Labelling>;

  static std::vector<Cell> cells_of(const Timeline& day) {
    std::vector<Cell> cells;
    auto run = day.begin();
    for (int minute = 0; minute < 1440; ++minute) {
      while (run->to <= day.front().from + minute * 1min) ++run;
      cells.emplace_back(minute / 30, run->labels);
    }
    return cells;
  }

  double minutes_;
  std::map<Cell, double> counts_;
};

struct Scores {
  double ours = 0;
  double table = 0;
  std::string reasons{};
};

struct Trial {
  std::string resident;
  Timeline day;
};

// Each day goes on a date of its own, between two real ones, after those that were learned from.
std::vector<Scores> score_days(const Aras& aras, Split split, const std::vector<Trial>& trials) {
  Store store = Store::in_memory(Aras::schema());
  Writer writer = store.write();
  const auto append = [&](const std::string& resident, const Timeline& day, int date) {
    for (const Run& run : day) {
      writer.append(Event{Aras::midnight(date) + (run.from - day.front().from)}
                        .set("resident", resident)
                        .set("activity", run.labels[0].value_or("")));
    }
  };
  std::map<std::string, HalfHourTable> tables;
  for (const auto& [resident, days] : aras.events()) {
    tables.try_emplace(resident, aras, resident, split);
    for (int day = split.first_learned; day <= split.last_learned; ++day) {
      append(resident, aras.truth(resident, day, Aras::activities()), day);
    }
  }
  const auto date_of = [](std::size_t trial) { return 101 + 3 * static_cast<int>(trial); };
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto& [resident, day] = trials[i];
    const Timeline usual = aras.truth(resident, split.first_learned, Aras::activities());
    for (const int offset : {-1, 0, 1})
      append(resident, offset == 0 ? day : usual, date_of(i) + offset);
  }
  writer.commit();
  Episodes episodes{store};
  episodes.learn(Aras::activities(), {.interval = split.learned()});
  episodes.consolidate({.recipe = Recipe{.budget = 0}});
  std::vector<Scores> scores;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto& [resident, day] = trials[i];
    const EpisodeInfo info = episodes.list({Aras::span(date_of(i), date_of(i)), resident}).at(0);
    scores.push_back({info.surprise, tables.at(resident).score(day),
                      info.reasons.empty() ? "" : info.reasons.front().text});
  }
  return scores;
}

}  // namespace

std::vector<Ranks> rank_planted_days(const Aras& aras, Split split) {
  std::vector<Trial> trials;
  for (const auto& [resident, days] : aras.events()) {
    for (int day = split.first_tested; day <= split.last_tested; ++day) {
      trials.push_back({resident, aras.truth(resident, day, Aras::activities())});
    }
  }
  const std::size_t real_days = trials.size();
  std::vector<std::pair<std::size_t, std::size_t>> origins;  // The oddity, and the real day.
  for (std::size_t kind = 0; kind < oddities().size(); ++kind) {
    for (std::size_t real = 0; real < real_days; ++real) {
      auto planted = oddities()[kind].plant(trials[real].day);
      if (!planted) continue;
      trials.push_back({trials[real].resident, std::move(*planted)});
      origins.emplace_back(kind, real);
    }
  }
  const std::vector<Scores> scores = score_days(aras, split, trials);
  std::vector<Ranks> ranks;
  for (const Oddity& oddity : oddities()) ranks.push_back({oddity.name});
  for (std::size_t i = 0; i < origins.size(); ++i) {
    const auto [kind, replaced] = origins[i];
    const Scores& planted = scores[real_days + i];
    Ranks& own = ranks[kind];
    if (own.days++ == 0) own.reason = planted.reasons;
    for (auto [score, sum] : {std::pair{&Scores::ours, &own.ours}, {&Scores::table, &own.table}}) {
      *sum += 1;
      for (std::size_t real = 0; real < real_days; ++real) {
        if (real != replaced && scores[real].*score >= planted.*score) *sum += 1;
      }
    }
  }
  for (Ranks& own : ranks) {
    own.ours /= own.days;
    own.table /= own.days;
  }
  return ranks;
}

void study_surprise(const Aras& aras, Split split) {
  fmt::print("Mean rank of a planted day among the real ones of days {}-{}\n", split.first_tested,
             split.last_tested);
  fmt::print("{:26} days  stemdb  table  the first one's first reason\n", "oddity");
  for (const Ranks& each : rank_planted_days(aras, split)) {
    fmt::print("{:26} {:4} {:7.2f} {:6.2f}  {}\n", each.oddity, each.days, each.ours, each.table,
               each.reason);
  }
  fmt::print("\n");
}

}  // namespace stemdb::bench
