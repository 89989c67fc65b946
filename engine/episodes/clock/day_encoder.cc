// A greedy search that tries each candidate only as far as its news reaches.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "engine/episodes/clock/day.h"
#include "engine/episodes/clock/day_messages.h"
#include "engine/episodes/clock/lumped_day.h"
#include "engine/episodes/model/model.h"

namespace stemdb::engine::episodes {
namespace {

constexpr double seconds_per_step = 1800;
constexpr std::size_t activity_shortlist = 48;
constexpr std::size_t symbol_shortlist = 4;  // Beneath goals, a symbol says little of the rest.
// The cost of a nat beside that of a wrong value. `stemdb_episodes_bench validate` judges a change.
constexpr double loss_weight = 0.1;
// The part of a lump's probability that its likeliest member is taken to have. ARAS is indifferent
// to it, so a change is judged by the recall in the bench's table of many symbols.
constexpr double likeliest_lumped_share = 0.1;

// Trials stop where their news fades, so they cannot tell smaller differences.
constexpr double tied_benefit = 1e-3;

// Both are summed over variables and weighted by time.
struct Cost {
  double loss = 0;
  double wrong = 0;
  bool doubtful = false;  // Whether some lumped value could be likelier than a true one.

  [[nodiscard]] double total() const { return wrong + loss_weight * loss; }
  void add(const Cost& part) {
    loss += part.loss;
    wrong += part.wrong;
    doubtful = doubtful || part.doubtful;
  }
};

class DayEncoder {
 public:
  // `lumped` says of each variable whether its last value stands for many.
  DayEncoder(const Day& day, const Trace& target, std::vector<bool> lumped)
      : day_(day),
        target_(target),
        lumped_(std::move(lumped)),
        runs_(target.runs()),
        messages_(day) {
    rescore();
  }

  std::vector<Mem> follow(const Recipe& recipe) {
    keep_unseen();
    while (mems_.size() < recipe.budget && (cost_.wrong > 0 || cost_.doubtful) &&
           cost_.loss >= recipe.min_loss) {
      std::optional<std::size_t> best;
      for (const std::size_t run : candidates()) {
        if (!trials_.contains(run)) trials_[run] = try_out(runs_[run]);
        if (!best || trials_[run].benefit > trials_[*best].benefit + tied_benefit) best = run;
      }
      if (!best) break;
      add(*best);
    }
    return mems_;
  }

 private:
  struct Trial {
    Interval reach;
    double benefit = 0;
  };

  // Also adds each step's and variable's part to `cells`, if given.
  Cost measure(const DaySlices& slices, std::size_t slice, const double* belief,
               std::vector<double>* cells = nullptr) {
    const Time from = slices.cuts()[slice];
    const Time to = slices.cuts()[slice + 1];
    const auto& times = target_.times;
    const std::size_t first = std::ranges::upper_bound(times, from) - times.begin() - 1;
    Cost cost;
    for (std::size_t variable = 0; variable < target_.variables; ++variable) {
      if (slices.mem(slice, variable) != nullptr) continue;
      day_.distribution(belief, variable, distribution_);
      const double others = lumped_[variable] ? distribution_.back() : 0;
      if (lumped_[variable]) distribution_.back() *= likeliest_lumped_share;
      const ValueId recalled = likeliest(distribution_).value;
      for (std::size_t step = first; times[step] < to; ++step) {
        const Duration shared = std::min(times[step + 1], to) - std::max(times[step], from);
        if (shared == Duration{}) continue;
        const double weight = seconds(shared) / seconds_per_step;
        const ValueId truth = target_.value(step, variable);
        const Cost part{-weight * std::log(distribution_[truth]), recalled == truth ? 0 : weight,
                        others > distribution_[truth]};
        cost.add(part);
        if (cells != nullptr) (*cells)[step * target_.variables + variable] += part.total();
      }
    }
    return cost;
  }

  void rescore() {
    cells_.assign(target_.values.size(), 0);
    slice_costs_.clear();
    cost_ = {};
    messages_.read([&](const DaySlices& slices, std::size_t slice, const double* belief) {
      const Cost cost = measure(slices, slice, belief, &cells_);
      cost_.add(cost);
      slice_costs_.push_back(cost.total());
    });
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
    messages_.reset(mems_);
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

  Trial try_out(const Mem& run) {
    double cost = 0;
    const auto [first, end] = messages_.suppose(
        run, [&](const DaySlices& slices, std::size_t slice, const double* belief) {
          cost += measure(slices, slice, belief).total();
        });
    const double present =
        std::accumulate(slice_costs_.begin() + first, slice_costs_.begin() + end, 0.0);
    return {{messages_.cuts()[first], messages_.cuts()[end]}, present - cost};
  }

  void add(std::size_t index) {
    const Mem& run = runs_[index];
    const double before = cost_.loss;
    mems_.push_back(run);
    messages_.add(run);
    rescore();
    mems_.back().gain = static_cast<float>(before - cost_.loss);
    std::erase_if(trials_, [&](const auto& entry) {
      return entry.second.reach.from <= run.to && run.from <= entry.second.reach.to;
    });
  }

  const Day& day_;
  const Trace& target_;
  std::vector<bool> lumped_;
  std::vector<Mem> runs_;
  std::map<std::size_t, Trial> trials_;  // By run, while no new mem bears on it.
  std::vector<Mem> mems_;
  DayMessages messages_;
  Cost cost_;
  std::vector<double> cells_;  // By step, then variable.
  std::vector<double> slice_costs_;
  std::vector<double> distribution_;
};

}  // namespace

std::vector<Mem> describe_day(const Day& day, const Trace& target, const Recipe& recipe) {
  const auto lumped = LumpedDay::of(day, target);
  if (!lumped) return DayEncoder(day, target, std::vector<bool>(target.variables)).follow(recipe);
  std::vector<Mem> mems =
      DayEncoder(lumped->day(), lumped->target(), lumped->lumped()).follow(recipe);
  for (Mem& mem : mems) mem.value = target.value(mem.first, mem.variable);
  return mems;
}

}  // namespace stemdb::engine::episodes
