// Chooses the values to keep, and gives each lump the mean of its members' rates.
#include "engine/episodes/clock/lumped_day.h"

#include <algorithm>
#include <map>

namespace stemdb::engine::episodes {
namespace {

// `stemdb_episodes_bench validate` judges a change if every day is lumped, as those of ARAS are
// not.
constexpr std::size_t kept_rivals = 16;

// Whether each value is unseen_value, true in the day, or one of the others that score highest.
std::vector<bool> values_to_keep(const Trace& target, std::size_t variable,
                                 const std::vector<double>& scores) {
  std::vector<bool> kept(scores.size());
  kept[unseen_value] = true;
  for (std::size_t step = 0; step < target.steps(); ++step)
    kept[target.value(step, variable)] = true;
  std::vector<std::pair<double, std::size_t>> rivals;
  for (std::size_t value = 0; value < scores.size(); ++value) {
    if (!kept[value]) rivals.emplace_back(-scores[value], value);
  }
  const auto last = rivals.begin() + std::min(kept_rivals, rivals.size());
  std::nth_element(rivals.begin(), last, rivals.end());
  std::for_each(rivals.begin(), last, [&](const auto& rival) { kept[rival.second] = true; });
  return kept;
}

}  // namespace

std::unique_ptr<LumpedDay> LumpedDay::of(const Day& whole, const Trace& target) {
  auto lumped = std::make_unique<LumpedDay>();
  const std::vector<double> activity_scores = rivalry(whole, target);
  std::vector<double> scores;
  for (std::size_t variable = 0; variable < target.variables; ++variable) {
    whole.distribution(activity_scores.data(), variable, scores);
    std::vector<bool> kept = values_to_keep(target, variable, scores);
    const ValueId others = std::count(kept.begin(), kept.end(), true);
    const bool lumps = others <= kept.size() / 2;
    if (!lumps) kept.assign(kept.size(), true);
    lumped->lumped_.push_back(lumps);
    lumped->script_.alphabets.emplace_back(lumps ? others + 1 : kept.size());
    auto& values = lumped->values_.emplace_back();
    for (ValueId next = 0; const bool is_kept : kept) values.push_back(is_kept ? next++ : others);
  }
  if (std::ranges::count(lumped->lumped_, true) == 0) return nullptr;

  lumped->target_ = target;
  for (std::size_t cell = 0; ValueId & value : lumped->target_.values) {
    value = lumped->values_[cell++ % target.variables][value];
  }
  lumped->lump_activities(*whole.script_);
  lumped->lump_timetable(whole);
  if (target.levels() > 0) lumped->lump_emissions(whole);
  return lumped;
}

// How likely each activity is to be recalled by mistake: its largest share of some period, and its
// probabilities of following and of preceding the day's own activities.
std::vector<double> LumpedDay::rivalry(const Day& whole, const Trace& target) {
  const storage::Timetable& table = *whole.table_;
  const std::size_t size = whole.activities_;
  // The last of the variables that an activity fixes.
  const std::size_t finest = std::max<std::size_t>(target.levels(), 1) - 1;
  std::vector<bool> is_true(whole.script_->alphabets[finest].size());
  for (std::size_t step = 0; step < target.steps(); ++step)
    is_true[target.value(step, finest)] = true;
  const auto occurs = [&](std::size_t activity) -> bool {
    return is_true[target.levels() == 0 ? activity
                                        : whole.script_->routines[activity].goals[finest]];
  };
  std::vector<double> scores(size);
  for (std::size_t row = 0; row < table.occupancy.size(); row += size) {
    for (std::size_t i = 0; i < size; ++i) {
      scores[i] = std::max<double>(scores[i], table.occupancy[row + i]);
    }
  }
  for (std::size_t from = 0; from < size; ++from) {
    for (const auto& [to, probability] : table.successors[from]) {
      if (occurs(from)) scores[to] += probability;
      if (occurs(to)) scores[from] += probability * table.start_share[from] / table.start_share[to];
    }
  }
  return scores;
}

void LumpedDay::lump_activities(const Script& whole) {
  if (whole.levels() == 0) return activities_.assign(values_[0].begin(), values_[0].end());
  std::map<std::vector<ValueId>, std::uint32_t> by_goals;
  for (const auto& routine : whole.routines) {
    std::vector<ValueId> goals = routine.goals;
    for (std::size_t level = 0; level < goals.size(); ++level) {
      goals[level] = values_[level][goals[level]];
    }
    const auto [entry, added] = by_goals.try_emplace(goals, by_goals.size());
    if (added) script_.routines.push_back({.goals = std::move(goals)});
    activities_.push_back(entry->second);
  }
}

// A member counts by its occupancy in what holds while a lump lasts, and by its share of starts in
// what holds when it starts or ends.
void LumpedDay::lump_timetable(const Day& whole) {
  const storage::Timetable& old = *whole.table_;
  storage::Timetable& table = script_.timetables.emplace_back();
  const std::size_t size = script_.activities();
  table.start_share.resize(size);
  for (std::size_t i = 0; i < activities_.size(); ++i) {
    table.start_share[activities_[i]] += old.start_share[i];
  }

  struct Sums {
    double occupancy = 0;
    double hazard = 0;
    double squared_occupancy = 0;
    double lift = 0;
  };
  std::vector<float> member_occupancy;
  for (std::size_t row = 0; row < old.occupancy.size(); row += activities_.size()) {
    std::vector<Sums> sums(size);
    for (std::size_t i = 0; i < activities_.size(); ++i) {
      Sums& sum = sums[activities_[i]];
      const double occupancy = old.occupancy[row + i];
      sum.occupancy += occupancy;
      sum.hazard += occupancy * old.hazard[row + i];
      sum.squared_occupancy += occupancy * occupancy;
      sum.lift += double{old.start_share[i]} * old.start_lift[row + i];
    }
    for (std::size_t lump = 0; lump < size; ++lump) {
      table.occupancy.push_back(sums[lump].occupancy);
      table.hazard.push_back(sums[lump].hazard / sums[lump].occupancy);
      table.start_lift.push_back(sums[lump].lift / table.start_share[lump]);
      member_occupancy.push_back(sums[lump].squared_occupancy / sums[lump].occupancy);
    }
  }
  lump_successors(old);
  day_ = Day(whole, script_, member_occupancy);
}

void LumpedDay::lump_successors(const storage::Timetable& old) {
  storage::Timetable& table = script_.timetables.front();
  const std::size_t size = script_.activities();
  std::vector<double> sums(size * size);
  for (std::size_t from = 0; from < activities_.size(); ++from) {
    const double weight = old.start_share[from] / table.start_share[activities_[from]];
    for (const auto& [to, probability] : old.successors[from]) {
      sums[activities_[from] * size + activities_[to]] += weight * probability;
    }
  }
  for (std::size_t row = 0; row < sums.size(); row += size) {
    auto& successors = table.successors.emplace_back();
    for (std::uint32_t to = 0; to < size; ++to) {
      if (sums[row + to] > 0) successors.push_back({to, sums[row + to]});
    }
  }
}

// The noise and the shares are scaled so that a kept symbol is as likely as it was.
void LumpedDay::lump_emissions(const Day& whole) {
  const Script& old = *whole.script_;
  storage::Timetable& table = script_.timetables.front();
  const std::size_t symbols = script_.alphabets.back().size();
  script_.noise = old.noise * symbols / old.alphabets.back().size();
  std::vector<double> shares(script_.routines.size() * symbols);
  for (std::size_t from = 0; from < activities_.size(); ++from) {
    const double weight = (1 - old.noise) / (1 - script_.noise) * whole.table_->start_share[from] /
                          table.start_share[activities_[from]];
    for (std::size_t i = 0; const ValueId symbol : old.routines[from].symbols) {
      shares[activities_[from] * symbols + values_.back()[symbol]] +=
          weight * whole.table_->emissions[from][i++].share;
    }
  }
  for (std::size_t cell = 0; auto& routine : script_.routines) {
    auto& emissions = table.emissions.emplace_back();
    for (ValueId symbol = 0; symbol < symbols; ++symbol, ++cell) {
      if (shares[cell] == 0) continue;
      routine.symbols.push_back(symbol);
      emissions.push_back({.share = static_cast<float>(shares[cell])});
    }
  }
}

}  // namespace stemdb::engine::episodes
