// The two rules for the next mem, and the loop that applies them.
#include "engine/episodes/steps/step_encoder.h"

#include <algorithm>
#include <array>
#include <cmath>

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
      posterior_(chain, target.steps(), {}),
      losses_(target.values.size()),
      wrong_(target.values.size()) {
  score({0, target.steps()});
  for (const Mem& run : target.runs()) {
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
  if (rankings_.empty() || rule != ranked_rule_ || errors_only != ranked_errors_only_) {
    rank(rule, errors_only);
  }
  const bool tries =
      rule == Recipe::Rule::describe && (!errors_only || mems_.size() < mems_worth_trials);
  const std::size_t length = tries ? shortlist : 1;
  const std::size_t symbol = target_->levels();
  std::array<std::vector<Scored>, 2> lists;
  for (std::size_t variable = 0; variable < target_->variables; ++variable) {
    auto& list = lists[variable == symbol ? 1 : 0];
    for (const auto& entry : rankings_[variable].top(length)) {
      const Scored candidate{entry.loss,
                             target_->mem(variable, entry.steps.first, entry.steps.end - 1)};
      auto place = list.end();
      while (place != list.begin() && beats(candidate, *(place - 1), symbol)) --place;
      list.insert(place, candidate);
      if (list.size() > length) list.pop_back();
    }
  }
  std::optional<Scored> best;
  for (auto& list : lists) {
    for (Scored& candidate : list) {
      if (tries) candidate.score = drop_with(candidate.mem);
      if (!best || beats(candidate, *best, symbol)) best = candidate;
    }
  }
  return best ? std::optional{best->mem} : std::nullopt;
}

void StepEncoder::add(Mem mem) {
  const double before = loss_;
  score(posterior_.add(mem));
  mem.gain = static_cast<float>(before - loss_);
  mems_.push_back(mem);
}

double StepEncoder::surprise(std::size_t step, std::size_t variable) const {
  return -std::log(posterior_.probability(step, variable, target_->value(step, variable)));
}

// `describe` chooses among runs, and `surprise` among single steps.
void StepEncoder::rank(Recipe::Rule rule, bool errors_only) {
  ranked_rule_ = rule;
  ranked_errors_only_ = errors_only;
  std::vector<std::vector<StepRange>> stretches(target_->variables);
  for (const Mem& run : target_->runs()) {
    const std::size_t length = rule == Recipe::Rule::describe ? run.last + 1 - run.first : 1;
    for (std::size_t step = run.first; step <= run.last; step += length) {
      stretches[run.variable].push_back({step, step + length});
    }
  }
  rankings_.clear();
  for (std::size_t variable = 0; variable < target_->variables; ++variable) {
    rankings_.emplace_back(stretches[variable]);
    for (std::size_t step = 0; step < target_->steps(); ++step) update_rank(step, variable);
  }
}

void StepEncoder::update_rank(std::size_t step, std::size_t variable) {
  const std::size_t cell = step * target_->variables + variable;
  const bool open = ranked_errors_only_ ? wrong_[cell] != 0 : !posterior_.is_known(step, variable);
  rankings_[variable].set(step, losses_[cell], open);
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
      const double loss = surprise(step, variable);
      loss_ += loss - losses_[cell];
      losses_[cell] = loss;
      errors_ -= wrong_[cell];
      wrong_[cell] =
          loss > surely_likeliest && posterior_.best(step, variable).value != target_->values[cell];
      errors_ += wrong_[cell];
      if (!rankings_.empty()) update_rank(step, variable);
    }
  }
}

}  // namespace stemdb::engine::episodes
