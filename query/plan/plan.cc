#include "query/plan/plan.h"

#include <algorithm>

namespace stemdb::query {
namespace {

// The loss that stands for a score of 0. Every number up to 12 divides it, so usual weights have
// exact shares, and it leaves room below `rejected` for rounding tiny shares up.
constexpr double full_loss = 55'440;
constexpr std::size_t max_sought_labels = 64;
constexpr std::size_t max_listed_scores = 2048;

}  // namespace

Plan::Plan(const Source& source, const Cue& cue, std::span<const Term> outer)
    : criteria_(criteria_of(source, cue, outer)),
      min_score_(cue.min_score),
      prune_(source.settings.prune) {
  if (!(min_score_ >= 0 && min_score_ <= 1)) {
    refuse("the minimum score must be from 0 to 1");
  }
  for (const Criterion& criterion : criteria_) total_weight_ += criterion.weight;
  const auto restricts = [](const Criterion& criterion) { return criterion.vigilance > 0; };
  if (total_weight_ == 0 && !empty() &&
      std::none_of(criteria_.begin(), criteria_.end(), restricts)) {
    refuse("every weight is 0, so the cue asks for nothing");
  }
  for (const Term& term : cue.terms) {
    if (const auto* interval = std::get_if<Interval>(&term.pattern))
      cued_time_ = Span::of(*interval);
    if (prune_ && total_weight_ != 0 && is_timed(term.channel)) ++timed_;
  }
  order_steps();
  list_scores();
}

Plan::Plan(const Source& source, std::vector<Criterion> filters)
    : criteria_(std::move(filters)), prune_(source.settings.prune) {
  order_steps();
}

void Plan::order_steps() {
  std::size_t shares = 0;
  for (Criterion& criterion : criteria_) {
    if (criterion.weight == 0 && criterion.vigilance == 0) continue;
    double share = criterion.weight == 0 ? 0 : criterion.weight / total_weight_ * full_loss + 1e-7;
    if (criterion.weight != 0 && share < 1) {
      share = 1;
      ++raised_shares_;
    }
    steps_.push_back(
        {static_cast<std::size_t>(&criterion - criteria_.data()), static_cast<std::uint16_t>(share),
         static_cast<std::uint16_t>((1 - criterion.vigilance) * full_shortfall + 1e-6)});
    shares += steps_.back().share;
    if (criterion.matcher->scans_exactly())
      criterion.certain_below =
          steps_.back().tolerated < full_shortfall ? rejected : steps_.back().share;
  }
  // A kernel charges a whole share only for a similarity of 0.
  max_loss_ = static_cast<std::uint16_t>(shares == 0 ? 0 : shares - 1);
  const auto urgency = [&](const Step& step) {
    return std::tuple{criteria_[step.criterion].matcher->cost(), step.tolerated, -step.share};
  };
  std::stable_sort(steps_.begin(), steps_.end(),
                   [&](const Step& a, const Step& b) { return urgency(a) < urgency(b); });
}

// With these, a scan can pass over rows that could only tie.
void Plan::list_scores() {
  std::vector<double> sums{0};
  for (const Criterion& criterion : criteria_) {
    if (criterion.weight == 0) continue;
    discrete_ = discrete_ && criterion.matcher->steps() != 0;
    const std::size_t steps = std::max<std::size_t>(criterion.matcher->steps(), 1);
    if (sums.size() * (steps + 1) > max_listed_scores) return;
    std::vector<double> longer;
    for (const double sum : sums) {
      for (std::size_t i = 0; i <= steps; ++i) {
        longer.push_back(sum +
                         criterion.weight * (static_cast<double>(i) / static_cast<double>(steps)));
      }
    }
    std::sort(longer.begin(), longer.end());
    longer.erase(std::unique(longer.begin(), longer.end()), longer.end());
    sums = std::move(longer);
  }
  for (const double sum : sums) scores_.push_back(score_of(sum));
}

template <class Similarity>
std::optional<double> Plan::score_by(Similarity similarity_of) const {
  double sum = 0;
  for (const Criterion& criterion : criteria_) {
    const double similarity = similarity_of(criterion);
    if (similarity < criterion.vigilance) return std::nullopt;
    sum += criterion.weight * similarity;
  }
  return score_of(sum);
}

std::optional<double> Plan::score(const storage::Block& block, std::size_t row,
                                  std::optional<std::uint16_t> loss, Workspace& space) const {
  return score_by([&](const Criterion& criterion) {
    return loss && *loss < criterion.certain_below
               ? 1
               : criterion.matcher->similarity(block, row, space).value_or(0);
  });
}

std::optional<double> Plan::score(const storage::Rows& rows, std::size_t row,
                                  Workspace& space) const {
  return score_by([&](const Criterion& criterion) {
    return criterion.is_implied ? 1 : criterion.matcher->similarity(rows, row, space).value_or(0);
  });
}

Hit Plan::explain(const storage::Rows& rows, std::size_t row, Workspace& space) const {
  Hit hit;
  hit.matches.reserve(criteria_.size());
  double sum = 0;
  for (const Criterion& criterion : criteria_) {
    if (criterion.is_implied) continue;
    const auto similarity = criterion.matcher->similarity(rows, row, space);
    hit.matches.push_back({criterion.channel, similarity.value_or(0), criterion.weight,
                           criterion.vigilance, similarity.has_value(), criterion.scale.parts,
                           criterion.scale.automatic, criterion.negated,
                           criterion.matcher->words_met(rows, row)});
    sum += criterion.weight * similarity.value_or(0);
  }
  hit.score = score_of(sum);
  return hit;
}

// Bounds sum in the same order as scores, and rounding is monotonic, so they hold even for ties.
std::optional<double> Plan::bound(const storage::Extent& extent, Workspace& space,
                                  Side side) const {
  double sum = 0;
  for (std::size_t i = 0; i < criteria_.size(); ++i) {
    const Criterion& criterion = criteria_[i];
    const double similarity = lacks(side, i) ? 0
                              : prune_       ? criterion.matcher->bound(extent, space)
                                             : 1;
    if (similarity < criterion.vigilance) return std::nullopt;
    sum += criterion.weight * similarity;
  }
  return accepts(score_of(sum)) ? std::optional{score_of(sum)} : std::nullopt;
}

storage::ChildMask Plan::bound_children(const storage::Keys& keys, storage::ChildMask children,
                                        Side side, double floor, Workspace& space,
                                        ChildBounds& bounds) const {
  std::fill_n(bounds.begin(), keys.size(), prune_ ? 0 : 1);
  if (!prune_) return children;
  const auto drop_if = [&](bool fails, std::size_t child) {
    children &= ~(storage::ChildMask{fails} << child);
  };
  ChildBounds own;
  // Of the terms so far, if all that follow match in full.
  double needed = (floor - 1 - 1e-9) * total_weight_;
  for (std::size_t i = 0; i < criteria_.size() && children != 0; ++i) {
    const Criterion& criterion = criteria_[i];
    const bool held = side.rows == Side::Rows::holding && side.criterion == i;
    const double least = held ? 1 : criterion.vigilance;
    if (side.criterion == i &&
        (side.rows == Side::Rows::lacking || side.rows == Side::Rows::tracks)) {
      std::fill_n(own.begin(), keys.size(), lacks(side, i) ? 0 : 1);
    } else {
      criterion.matcher->bound_children(keys, children, space, own);
    }
    needed += criterion.weight;
    storage::for_each_bit(children, [&](std::size_t child) {
      bounds[child] += criterion.weight * own[child];
      drop_if(own[child] < least || bounds[child] < needed, child);
    });
  }
  storage::for_each_bit(children, [&](std::size_t child) {
    bounds[child] = score_of(bounds[child]);
    drop_if(!accepts(bounds[child]), child);
  });
  return children;
}

Side Plan::lacking_side(std::size_t column) const {
  for (std::size_t i = 0; i < std::min<std::size_t>(criteria_.size(), UINT16_MAX); ++i) {
    const Sought sought = criteria_[i].matcher->sought();
    if (!sought.codes.empty() && sought.column == column)
      return {Side::Rows::lacking, static_cast<std::uint16_t>(i)};
  }
  return {};
}

std::optional<Side> Plan::listed_side(const storage::Branch& branch, Side side) const {
  if (!prune_ || side.rows == Side::Rows::lacking) return std::nullopt;
  for (const Step& step : steps_) {
    if (step.criterion > UINT16_MAX ||
        (side.rows == Side::Rows::holding && side.criterion != step.criterion))
      continue;
    const auto [column, codes] = criteria_[step.criterion].matcher->sought();
    if (!codes.empty() && codes.size() <= max_sought_labels && branch.listed(column) != 0)
      return Side{Side::Rows::holding, static_cast<std::uint16_t>(step.criterion)};
  }
  return std::nullopt;
}

storage::ChildMask Plan::bound_tracks(const storage::Branch& branch, Side holding, double floor,
                                      Workspace& space, ChildBounds& bounds) const {
  storage::ChildMask children = 0;
  for_each_track(
      branch, holding, floor, space,
      [&](const storage::TrackKeys& tracks, storage::ChildMask passing, const ChildBounds& own) {
        storage::for_each_bit(passing, [&](std::size_t track) {
          const std::size_t child = tracks.child_of(track);
          bounds[child] =
              (children >> child & 1) == 0 ? own[track] : std::max(bounds[child], own[track]);
          children |= storage::ChildMask{1} << child;
        });
      });
  return children;
}

// Far from the cued time, rows differ by less than a loss can tell. And a scan charges a chunk as
// one, though in a block of tracks it may span all the block's time.
double Plan::bound_row(double block_bound, const storage::Extent& extent, Span event,
                       Workspace& space) const {
  if (timed_ == 0) return block_bound;
  const storage::Extent own{.min_time = event.from, .max_time = event.to, .max_end = event.to};
  double fall = 0;
  for (const Criterion& time : std::span{criteria_}.first(timed_))
    fall += time.weight * (time.matcher->bound(extent, space) - time.matcher->bound(own, space));
  return std::min(block_bound, block_bound - fall / total_weight_ + 1e-12);
}

std::uint16_t Plan::limit_for(double score, double margin) const {
  const double limit = (1 - score) * full_loss + raised_shares_ + margin;
  return static_cast<std::uint16_t>(std::clamp<double>(limit, 0, max_loss_));
}

std::uint16_t Plan::limit_to_reach(double score) const {
  return limit_for(std::max(score, min_score_), 1e-3);
}

std::uint16_t Plan::limit_to_exceed(double score) const {
  const auto next = std::upper_bound(scores_.begin(), scores_.end(), score);
  if (next == scores_.end() || score < min_score_) return limit_to_reach(score);
  if (discrete_) return limit_to_reach(*next);
  // A row that is charged part of a share is charged at least 1/65536 too little. Any other row
  // scores at most one of the listed scores, and is charged no more than that allows.
  return *next - score > 1e-9 ? limit_for(score, -1e-5) : limit_to_reach(score);
}

bool Plan::take_step(const storage::Block& block, const Step& step, std::uint16_t limit,
                     Workspace& space) const {
  const Pass pass{space.losses.data(), space.rows.words.data(), space.rows.chunks, limit,
                  step.share,          step.tolerated,          space.lead};
  space.rows.chunks = criteria_[step.criterion].matcher->scan(block, pass, space);
  return space.rows.chunks != 0;
}

// Also charges the side's criterion.
bool Plan::keep_side(const storage::Block& block, Side side, std::uint16_t limit,
                     Workspace& space) const {
  const Step as_filter{side.criterion, 0, 0};
  if (side.rows == Side::Rows::holding) return take_step(block, as_filter, limit, space);
  const std::uint16_t share = std::ranges::find(steps_, side.criterion, &Step::criterion)->share;
  if (share > limit) return false;
  storage::RowMask others = space.rows;
  if (take_step(block, as_filter, limit, space)) others.remove(space.rows);
  space.rows = others;
  space.losses.fill(share);
  return others.chunks != 0;
}

void Plan::keep_passing(const storage::Block& block, Workspace& space) const {
  if (!scan(block, {}, 0, space)) return;
  for (const Criterion& criterion : criteria_) {
    if (criterion.vigilance > 0 && criterion.certain_below != rejected)
      criterion.matcher->keep_reaching(block, criterion.vigilance, space);
  }
}

bool Plan::scan(const storage::Block& block, Side side, std::uint16_t limit,
                Workspace& space) const {
  space.losses.fill(0);
  space.timed = 0;
  const bool sided = side.rows != Side::Rows::all;
  if (space.rows.chunks == 0 || (sided && !keep_side(block, side, limit, space))) return false;
  return std::ranges::all_of(steps_, [&](const Step& step) {
    return (sided && step.criterion == side.criterion) || take_step(block, step, limit, space);
  });
}

}  // namespace stemdb::query
