// A greedy search that tries each candidate only between the nearest mems that fix the activity.
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "engine/episodes/clock/day.h"
#include "engine/episodes/clock/day_posterior.h"
#include "engine/episodes/model/model.h"

namespace stemdb::engine::episodes {
namespace {

constexpr double seconds_per_step = 1800;
constexpr std::size_t activity_shortlist = 48;
constexpr std::size_t symbol_shortlist = 4;  // Beneath goals, a symbol says little of the rest.
// The cost of a nat beside that of a wrong value. `stemdb_episodes_bench validate` judges a change.
constexpr double loss_weight = 0.1;

// Both are summed over variables and weighted by time.
struct Cost {
  double loss = 0;
  double wrong = 0;

  [[nodiscard]] double total() const { return wrong + loss_weight * loss; }
};

class DayEncoder {
 public:
  DayEncoder(const Day& day, const Trace& target)
      : day_(day), target_(target), runs_(target.runs()) {
    rescore();
  }

  std::vector<Mem> follow(const Recipe& recipe) {
    keep_unseen();
    while (mems_.size() < recipe.budget && cost_.wrong > 0 && cost_.loss >= recipe.min_loss) {
      std::optional<std::size_t> best;
      for (const std::size_t run : candidates()) {
        if (!trials_.contains(run)) trials_[run] = try_out(runs_[run]);
        if (!best || trials_[run].benefit > trials_[*best].benefit + tie) best = run;
      }
      if (!best) break;
      add(*best);
    }
    return mems_;
  }

 private:
  struct Trial {
    Interval window;
    double benefit = 0;
  };

  // Also adds each step's and variable's part to `cells`, if given.
  Cost measure(Interval window, std::vector<double>* cells = nullptr) const {
    const DayPosterior posterior(day_, window, mems_);
    const auto& cuts = posterior.cuts();
    const auto& times = target_.times;
    std::size_t first =
        std::upper_bound(times.begin(), times.end(), window.from) - times.begin() - 1;
    std::vector<double> distribution;
    Cost cost;
    for (std::size_t slice = 0; slice < posterior.slices(); ++slice) {
      while (times[first + 1] <= cuts[slice]) ++first;
      for (std::size_t variable = 0; variable < target_.variables; ++variable) {
        if (posterior.mem(slice, variable) != nullptr) continue;
        day_.distribution(posterior.belief(slice), variable, distribution);
        const ValueId recalled = likeliest(distribution).value;
        for (std::size_t step = first; times[step] < cuts[slice + 1]; ++step) {
          const Duration shared =
              std::min(times[step + 1], cuts[slice + 1]) - std::max(times[step], cuts[slice]);
          if (shared == Duration{}) continue;
          const double weight = seconds(shared) / seconds_per_step;
          const ValueId truth = target_.value(step, variable);
          const Cost part{-weight * std::log(distribution[truth]), recalled == truth ? 0 : weight};
          cost.loss += part.loss;
          cost.wrong += part.wrong;
          if (cells != nullptr) (*cells)[step * target_.variables + variable] += part.total();
        }
      }
    }
    return cost;
  }

  void rescore() {
    cells_.assign(target_.values.size(), 0);
    cost_ = measure(day_.span(), &cells_);
    present_costs_.clear();
  }

  // They go in together, since there may be very many, and share the drop in loss by their lengths.
  void keep_unseen() {
    double total = 0;
    for (const Mem& run : runs_) {
      if (run.value != unseen_value) continue;
      mems_.push_back(run);
      total += seconds(run.to - run.from);
    }
    if (mems_.empty()) return;
    const double before = cost_.loss;
    rescore();
    for (Mem& mem : mems_) {
      const double share = total > 0 ? seconds(mem.to - mem.from) / total : 0;
      mem.gain = std::max(unseen_gain, static_cast<float>(share * (before - cost_.loss)));
    }
  }

  // The runs that cost most as things stand. A stored run costs nothing.
  [[nodiscard]] std::vector<std::size_t> candidates() const {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t index = 0; index < runs_.size(); ++index) {
      double cost = 0;
      for (std::size_t step = runs_[index].first; step <= runs_[index].last; ++step) {
        cost += cells_[step * target_.variables + runs_[index].variable];
      }
      if (cost > 0) ranked.emplace_back(-cost, index);
    }
    std::sort(ranked.begin(), ranked.end());
    std::size_t activities = 0;
    std::size_t symbols = 0;
    std::vector<std::size_t> chosen;
    for (const auto& [cost, index] : ranked) {
      const bool beneath_goals = target_.levels() > 0 && runs_[index].variable == target_.levels();
      if (beneath_goals ? symbols++ < symbol_shortlist : activities++ < activity_shortlist) {
        chosen.push_back(index);
      }
    }
    return chosen;
  }

  // From just inside the mem that fixes the activity before the run, to just inside the next one.
  [[nodiscard]] Interval window_of(const Mem& run) const {
    Interval window = day_.span();
    for (const Mem& mem : mems_) {
      if (!day_.fixes_activity(mem)) continue;
      const Duration inside = std::min<Duration>(mem.to - mem.from, std::chrono::minutes{10});
      if (mem.to <= run.from) window.from = std::max(window.from, mem.to - inside);
      if (mem.from >= run.to) window.to = std::min(window.to, mem.from + inside);
    }
    return window;
  }

  Trial try_out(const Mem& run) {
    const Interval window = window_of(run);
    const auto [present, added] = present_costs_.try_emplace({window.from, window.to});
    if (added) present->second = measure(window).total();
    mems_.push_back(run);
    const double cost = measure(window).total();
    mems_.pop_back();
    return {window, present->second - cost};
  }

  void add(std::size_t index) {
    const Mem& run = runs_[index];
    const double before = cost_.loss;
    mems_.push_back(run);
    rescore();
    mems_.back().gain = static_cast<float>(before - cost_.loss);
    std::erase_if(trials_, [&](const auto& entry) {
      return entry.second.window.from <= run.to && run.from <= entry.second.window.to;
    });
  }

  const Day& day_;
  const Trace& target_;
  std::vector<Mem> runs_;
  std::map<std::size_t, Trial> trials_;  // By run, while no new mem bears on it.
  std::vector<Mem> mems_;
  Cost cost_;
  std::vector<double> cells_;                              // By step, then variable.
  std::map<std::pair<Time, Time>, double> present_costs_;  // By window.
};

}  // namespace

std::vector<Mem> describe_day(const Day& day, const Trace& target, const Recipe& recipe) {
  return DayEncoder(day, target).follow(recipe);
}

}  // namespace stemdb::engine::episodes
