#include "query/sequence/search.h"

#include <algorithm>

#include "query/recall/search.h"
#include "query/sequence/alignment.h"

namespace stemdb::query {
namespace {

// Covers the rounding in a sum of scores.
constexpr double sum_margin = 1e-9;
// A round takes leaves for about this many steps, unless it needs more at once.
constexpr std::size_t leaf_steps_per_round = 256;

/// Goes in rounds. Each takes the most promising leaves, loads them with the leaves that their
/// matches can reach, and aligns those events. The leaves whose best match then falls short of the
/// last hit go back to wait, with that for their bound, since a later hit may displace several.
class SequenceSearch {
 public:
  /// Hits that do not beat `bar` are of no interest, and may be wrong.
  SequenceSearch(const Source& source, const SequenceQuestion& question, const Plan& filter,
                 std::span<const Plan> steps, std::optional<Rank> bar, Workspace& space)
      : question_(question),
        prunes_(source.settings.prune),
        steps_(static_cast<double>(steps.size())),
        bar_(bar),
        threshold_(bar),
        calendar_(source.zone, question.per),
        leaves_(source, question, filter, steps, space),
        round_of_(leaves_.size()),
        waiting_(storage::order_as_given(leaves_.size())) {
    std::ranges::make_heap(waiting_, Worse{leaves_});
  }

  std::vector<SequenceMatch> run(std::size_t count) {
    const std::size_t most =
        std::max<std::size_t>(leaf_steps_per_round / question_.steps.size(), 2);
    for (std::size_t batch = prunes_ ? 1 : leaves_.size(); has_promise();
         batch = std::min(2 * batch, most)) {
      load(batch, count);
      while (!align(count)) load(0, 0);
    }
    return std::move(hits_);
  }

 private:
  struct Worse {
    Leaves& leaves;
    bool operator()(std::size_t a, std::size_t b) const {
      return leaves[b].upper_bound.beats(leaves[a].upper_bound);
    }
  };

  [[nodiscard]] bool may_be_hit(const Rank& rank) const {
    return rank.score > 0 && rank.score / steps_ >= question_.cue.min_score &&
           !(threshold_ && threshold_->beats(rank));
  }

  [[nodiscard]] bool has_promise() {
    return !waiting_.empty() && may_be_hit(leaves_[waiting_.front()].upper_bound);
  }

  [[nodiscard]] double least_sum() const {
    return std::max(threshold_ ? threshold_->score : 0,
                    question_.cue.min_score * steps_ - sum_margin);
  }

  /// An event that scores less in a step is no part of a match with that sum.
  [[nodiscard]] double least_score() const {
    return std::max(least_sum() - (steps_ - 1) - 2 * sum_margin, 0.0);
  }

  /// False if the hits fell below the sum that the round took for granted, so that it must be
  /// repeated.
  bool align(std::size_t count) {
    const double assumed = least_sum();
    const double floor = least_score();
    std::vector<Leaf*> leaves;  // The held ones first.
    leaves.reserve(loaded_.size());
    std::ranges::sort(held_);
    for (const std::size_t leaf : held_) leaves.push_back(&leaves_[leaf]);
    for (Leaf* leaf : loaded_) {
      if (!std::ranges::binary_search(held_, leaf - &leaves_[0])) leaves.push_back(leaf);
    }
    Alignment alignment{question_, calendar_, leaves, held_.size()};
    std::vector<std::size_t> hit_leaves;
    hits_ = alignment.take_hits(count, hit_leaves);
    threshold_ = hits_.size() == count && !(bar_ && bar_->beats(hits_.back().rank))
                     ? hits_.back().rank
                     : bar_;
    if (floor > 0 && least_sum() < assumed) return false;

    // Each actor's best match can only get better, so no other can become a hit again.
    const bool only_best = question_.cue.distinct_channel && !question_.cue.min_gap;
    std::ranges::sort(hit_leaves);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < held_.size(); ++i) {
      Rank best = alignment.best_starts()[i];
      if (only_best && !std::ranges::binary_search(hit_leaves, i)) continue;
      if (may_be_hit(best)) {
        held_[kept++] = held_[i];
        continue;
      }
      Rank& upper_bound = leaves_[held_[i]].upper_bound;
      if (floor > 0 && best.score < assumed)
        best = {std::max(best.score, assumed - sum_margin), 0, upper_bound.time, UINT64_MAX};
      if (upper_bound.beats(best)) upper_bound = best;
      waiting_.push_back(held_[i]);
      std::ranges::push_heap(waiting_, Worse{leaves_});
    }
    held_.resize(kept);
    return true;
  }

  /// Loads the held leaves with their successors, and unloads the others. With a `batch`, it holds
  /// more until it has loaded as many again, or `batch` if that is more, and enough to give `count`
  /// hits.
  void load(std::size_t batch, std::size_t count) {
    constexpr std::size_t many_events = 1024;
    const double floor = least_score();
    const std::vector<Leaf*> before = std::exchange(loaded_, {});
    ++round_;
    for (const std::size_t leaf : held_) load_successors(need(leaf, floor), floor);
    std::size_t enough = batch == 0 ? 0 : SIZE_MAX;
    for (std::size_t events = 0;
         has_promise() &&
         (loaded_.size() < enough || (held_.size() < count && events < many_events));) {
      std::ranges::pop_heap(waiting_, Worse{leaves_});
      const Leaf& leaf = need(held_.emplace_back(waiting_.back()), floor);
      waiting_.pop_back();
      load_successors(leaf, floor);
      events += leaf.events.size();
      if (enough == SIZE_MAX) enough = loaded_.size() + std::max(loaded_.size(), batch) - 1;
    }
    for (Leaf* leaf : before) {
      if (round_of_[leaf - &leaves_[0]] != round_)
        *leaf = {leaf->tree, leaf->upper_bound, leaf->first_successor};
    }
  }

  Leaf& need(std::size_t index, double floor) {
    Leaf& leaf = leaves_[index];
    if (std::exchange(round_of_[index], round_) == round_) return leaf;
    leaves_.load(leaf, floor);
    return *loaded_.emplace_back(&leaf);
  }

  void load_successors(const Leaf& start, double floor) {
    if (start.events.empty()) return;
    Span starts{INT64_MAX, INT64_MIN};
    for (const Candidate& event : start.events)
      starts = {std::min(starts.from, event.position.time),
                std::max(starts.to, event.position.time)};
    const std::int64_t last =
        std::min({calendar_.period_at(starts.to).to, question_.last_in_slots(starts.to),
                  storage::micros(latest_time)});
    std::int64_t reached = starts.to;  // No event of a match, up to this step, starts later.
    std::int64_t longest = start.longest;
    std::size_t next = start.first_successor;
    for (std::size_t step = 1; step < question_.steps.size(); ++step) {
      reached = std::min(reached + longest + question_.gap, last);
      for (; next < leaves_.size() && leaves_[next].tree.extent.min_time <= reached; ++next) {
        if (leaves_[next].tree.extent.max_time >= starts.from)
          longest = std::max(longest, need(next, floor).longest);
      }
    }
  }

  const SequenceQuestion& question_;
  bool prunes_;
  double steps_;
  std::optional<Rank> bar_;
  std::optional<Rank> threshold_;  // What a match must reach.
  Calendar calendar_;
  Leaves leaves_;
  std::size_t round_ = 1;
  std::vector<std::size_t> round_of_;  // By leaf, the last round that needed it.
  storage::Order waiting_;             // A heap.
  storage::Order held_;                // The leaves in which matches start.
  std::vector<Leaf*> loaded_;
  std::vector<SequenceMatch> hits_;
};

/// Calls visit(labels) for each term of the steps that names labels of that channel.
void for_each_naming(auto& steps, const std::string& channel, const auto& visit) {
  for (auto& step : steps) {
    for (auto* terms : {&step.terms, &step.filters}) {
      for (auto& term : *terms) {
        auto* labels = std::get_if<LabelTerm>(&term.pattern);
        if (labels != nullptr && term.channel == channel && !term.negated) visit(*labels);
      }
    }
  }
}

}  // namespace

// The actors that the steps name are searched apart from the others, since they have tighter
// bounds, and the others often cannot beat them.
std::vector<SequenceMatch> search(const Source& source, const SequenceQuestion& question,
                                  std::span<const Plan> steps, Workspace& space) {
  const Cue& cue = question.cue;
  const std::size_t count = hits_needed(cue);
  const auto search_among = [&](const Cue& actors, std::span<const Plan> plans,
                                std::optional<Rank> bar) {
    const Plan filter{source,
                      Cue{.filters = cue.filters, .min_score = cue.min_score}.where(actors)};
    if (cue.k == 0) return std::vector<SequenceMatch>{};
    return SequenceSearch{source, question, filter, plans, bar, space}.run(count);
  };
  Labels named;
  if (question.by && !question.by->is_set() && !cue.min_gap && source.settings.prune) {
    for_each_naming(question.steps, question.by->name(), [&](const LabelTerm& labels) {
      named.insert(named.end(), labels.wanted.begin(), labels.wanted.end());
    });
  }
  if (!question.by || named.empty()) return search_among({}, steps, {});

  const LabelSource& by = *question.by;
  std::vector<SequenceMatch> hits =
      search_among(Cue{}.add({by.name(), LabelTerm{named}}), steps, {});
  double bound = sum_margin;
  for (const Plan& step : steps)
    bound += step.bound(source.table.extent(), space, step.lacking_side(by.column())).value_or(0);
  const auto bar =
      !hits.empty() && hits.size() == count ? std::optional{hits.back().rank} : std::nullopt;
  if (bar && bar->score > bound) return hits;

  // The others score the same in these steps, whose bounds leave out the named actors' rows.
  std::vector<Cue> others_steps = question.steps;
  for_each_naming(others_steps, by.name(), [&](LabelTerm& labels) {
    labels.unwanted.insert(labels.unwanted.end(), labels.wanted.begin(), labels.wanted.end());
  });
  std::vector<Plan> plans;
  plans.reserve(steps.size());
  for (const Cue& step : others_steps) plans.emplace_back(source, step, cue.filters);
  std::ranges::move(search_among(Cue{}.add({by.name(), LabelTerm{{}, named}}), plans, bar),
                    std::back_inserter(hits));
  std::ranges::sort(hits, [](const auto& a, const auto& b) { return a.rank.beats(b.rank); });
  hits.resize(std::min(hits.size(), count));
  return hits;
}

}  // namespace stemdb::query
