// The two rules for the next mem, and the loop that applies them.
#include "engine/episodes/steps/step_encoder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace stemdb::engine::episodes {
namespace {

constexpr std::size_t shortlist = 4;  // Of goal runs, and of symbol runs.
// On the way to exact recall, later mems correct one place each, and trying them out gains little.
constexpr std::size_t mems_worth_trials = 16;

struct Scored {
  double score = 0;
  Mem mem{};
};

// Ties go to symbols, then to the earlier step.
bool beats(const Scored& left, const Scored& right, std::size_t symbol) {
  if (std::abs(left.score - right.score) > tie) return left.score > right.score;
  const bool left_is_symbol = left.mem.variable == symbol;
  if (left_is_symbol != (right.mem.variable == symbol)) return left_is_symbol;
  return left.mem.first < right.mem.first;
}

}  // namespace

StepEncoder::StepEncoder(const Chain& chain, const Trace& target)
    : chain_(&chain),
      target_(&target),
      runs_(target.runs()),
      posterior_(chain, target.steps(), {}),
      losses_(target.values.size()),
      wrong_(target.values.size()) {
  score({0, target.steps()});
  for (const Mem& run : runs_) {
    if (run.value != unseen_value) continue;
    add(run);
    mems_.back().gain = std::max(mems_.back().gain, unseen_gain);
  }
}

void StepEncoder::follow(const Recipe& recipe) {
  const auto wants_more = [&] {
    return !is_exact() &&
           (recipe.exact || (mems_.size() < recipe.budget && loss() >= recipe.min_loss));
  };
  // The search's beliefs are approximate, so only a fresh pass may say that the work is done.
  do {
    while (wants_more()) {
      const auto mem = choose(recipe.rule, recipe.exact);
      if (!mem) return;
      add(*mem);
    }
    posterior_ = Posterior(*chain_, target_->steps(), mems_);
    score({0, target_->steps()});
  } while (wants_more());
}

std::optional<Mem> StepEncoder::choose(Recipe::Rule rule, bool errors_only) {
  return rule == Recipe::Rule::surprise ? most_surprising(errors_only)
                                        : most_describing(errors_only);
}

void StepEncoder::add(Mem mem) {
  const double before = loss();
  score(posterior_.add(mem));
  mem.gain = static_cast<float>(before - loss());
  mems_.push_back(mem);
}

double StepEncoder::loss() const { return std::accumulate(losses_.begin(), losses_.end(), 0.0); }

bool StepEncoder::is_exact() const {
  return std::find(wrong_.begin(), wrong_.end(), 1) == wrong_.end();
}

double StepEncoder::surprise(std::size_t step, std::size_t variable) const {
  return -std::log(posterior_.probability(step, variable, target_->value(step, variable)));
}

std::optional<Mem> StepEncoder::most_surprising(bool errors_only) const {
  std::optional<Scored> best;
  for (std::size_t cell = 0; cell < losses_.size(); ++cell) {
    if ((errors_only && wrong_[cell] == 0) || (best && losses_[cell] < best->score - tie)) continue;
    const std::size_t step = cell / target_->variables;
    const std::size_t variable = cell % target_->variables;
    if (posterior_.is_known(step, variable)) continue;
    const Scored candidate{losses_[cell], target_->mem(variable, step, step)};
    if (!best || beats(candidate, *best, target_->levels())) best = candidate;
  }
  return best ? std::optional{best->mem} : std::nullopt;
}

std::optional<Mem> StepEncoder::most_describing(bool errors_only) {
  const std::size_t symbol = target_->levels();
  std::array<std::vector<Scored>, 2> lists;
  for (const Mem& run : runs_) {
    Scored candidate{0, run};
    bool useful = false;
    for (std::size_t step = run.first; step <= run.last; ++step) {
      const std::size_t cell = step * target_->variables + run.variable;
      candidate.score += losses_[cell];
      useful =
          useful || (errors_only ? wrong_[cell] != 0 : !posterior_.is_known(step, run.variable));
    }
    if (!useful) continue;
    auto& list = lists[run.variable == symbol ? 1 : 0];
    auto place = list.end();
    while (place != list.begin() && beats(candidate, *(place - 1), symbol)) --place;
    list.insert(place, candidate);
    if (list.size() > shortlist) list.pop_back();
  }
  std::optional<Scored> best;
  for (auto& list : lists) {
    for (Scored& candidate : list) {
      if (!errors_only || mems_.size() < mems_worth_trials)
        candidate.score = drop_with(candidate.mem);
      if (!best || beats(candidate, *best, symbol)) best = candidate;
    }
  }
  return best ? std::optional{best->mem} : std::nullopt;
}

double StepEncoder::drop_with(const Mem& mem) {
  const StepRange changed = posterior_.add(mem);
  double drop = 0;
  for (std::size_t step = changed.first; step < changed.end; ++step) {
    for (std::size_t variable = 0; variable < target_->variables; ++variable) {
      drop += losses_[step * target_->variables + variable] - surprise(step, variable);
    }
  }
  posterior_.undo();
  return drop;
}

void StepEncoder::score(StepRange range) {
  constexpr double surely_likeliest = 0.69;  // Just under ln 2.
  for (std::size_t step = range.first; step < range.end; ++step) {
    for (std::size_t variable = 0; variable < target_->variables; ++variable) {
      const std::size_t cell = step * target_->variables + variable;
      losses_[cell] = surprise(step, variable);
      wrong_[cell] = losses_[cell] > surely_likeliest &&
                     posterior_.best(step, variable).value != target_->values[cell];
    }
  }
}

}  // namespace stemdb::engine::episodes
