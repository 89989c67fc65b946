#include "query/sequence/leaves.h"

#include <algorithm>

#include "query/select/row_cursor.h"

namespace stemdb::query {
namespace {

/// The greatest of `values` in each of `ranges`, whose ends never fall, or 0.
void sliding_maxima(std::span<const double> values, std::span<const storage::RowRange> ranges,
                    std::span<double> maxima) {
  std::vector<std::size_t> falling;  // From `first` on, the places of ever smaller values.
  falling.reserve(values.size());
  for (std::size_t i = 0, first = 0, next = 0; i < ranges.size(); ++i) {
    for (; next < ranges[i].end; falling.push_back(next++)) {
      while (falling.size() > first && values[falling.back()] <= values[next]) falling.pop_back();
    }
    while (first < falling.size() && falling[first] < ranges[i].begin) ++first;
    maxima[i] = first < falling.size() ? values[falling[first]] : 0;
  }
}

}  // namespace

Leaves::Leaves(const Source& source, const SequenceQuestion& question, const Plan& filter,
               std::span<const Plan> steps, Workspace& space)
    : source_(source),
      question_(question),
      filter_(filter),
      steps_(steps),
      space_(space),
      rows_(source.catalog.layout.size()),
      reaching_(steps.size()),
      row_scores_(steps.size()) {
  std::vector<std::string> channels;
  for (const Cue& step : question.steps) add_channels_of(step, channels);
  scores_beyond_cells_ =
      std::ranges::any_of(channels, is_built_in) ||
      std::ranges::any_of(question.steps, [](const Cue& step) { return step.context_events != 0; });
  if (question.by) channels.push_back(question.by->name());
  wanted_ = columns_named(source.catalog, channels);
  for (std::size_t column = 0; column < wanted_.size(); ++column) {
    if (wanted_[column]) columns_.push_back(column);
  }
  leaves_.reserve(4 * storage::max_children);
  for (const storage::Subtree& run : source.table.runs) {
    if (!filter.bound(run.extent, space)) continue;
    if (run.height != 0) {
      add_under(run);
    } else {
      add_leaf(run,
               [&](std::size_t step) { return steps[step].bound(run.extent, space).value_or(0); });
    }
  }
  bound_matches();
}

void Leaves::add_leaf(const storage::Subtree& tree, const auto& bound_of) {
  leaves_.push_back({tree});
  for (std::size_t step = 0; step < steps_.size(); ++step) bounds_.push_back(bound_of(step));
}

void Leaves::add_under(const storage::Subtree& tree) {
  const storage::Branch branch{source_.records, tree};
  std::vector<ChildBounds> bounds(steps_.size());
  storage::ChildMask children = 0;
  const auto raise = [&](const storage::Keys& keys, storage::ChildMask passing, auto child_of) {
    ChildBounds own;
    for (std::size_t step = 0; step < steps_.size() && passing != 0; ++step) {
      storage::for_each_bit(
          steps_[step].bound_children(keys, passing, {}, 0, space_, own), [&](std::size_t i) {
            bounds[step][child_of(i)] = std::max(bounds[step][child_of(i)], own[i]);
            children |= storage::ChildMask{1} << child_of(i);
          });
    }
  };
  storage::ChildMask rest = storage::first_bits(branch.size());
  if (const auto holding = tree.height == 1 ? filter_.listed_side(branch, {}) : std::nullopt) {
    filter_.for_each_track(branch, *holding, 0, space_,
                           [&](const storage::TrackKeys& tracks, storage::ChildMask passing,
                               const ChildBounds& /*bounds*/) {
                             raise(tracks, passing,
                                   [&](std::size_t track) { return tracks.child_of(track); });
                           });
    rest &= ~filter_.listed_children(branch, *holding);
  }
  if (ChildBounds unused; rest != 0)
    raise(branch, filter_.bound_children(branch, rest, {}, 0, space_, unused), std::identity{});
  storage::for_each_bit(children, [&](std::size_t child) {
    if (tree.height > 1) return add_under(branch.child(child));
    add_leaf(branch.child(child), [&](std::size_t step) { return bounds[step][child]; });
  });
}

// As an alignment would, had each leaf one event with its bounds for scores. The sums run in the
// same order, so the bounds hold even for ties.
void Leaves::bound_matches() {
  const std::size_t count = leaves_.size();
  storage::Order order = storage::order_as_given(count);
  const auto first_time = [&](std::size_t leaf) { return leaves_[leaf].tree.extent.min_time; };
  if (!std::ranges::is_sorted(order, {}, first_time)) {
    std::ranges::sort(order, {}, first_time);
    std::vector<Leaf> sorted;
    for (const std::size_t leaf : order) sorted.push_back(std::move(leaves_[leaf]));
    leaves_ = std::move(sorted);
  }
  std::vector<storage::RowRange> successors(count);
  storage::RowRange range;
  for (std::size_t i = 0; i < count; ++i) {
    const storage::Extent& own = leaves_[i].tree.extent;
    while (range.begin < i && leaves_[range.begin].tree.extent.max_time < own.min_time)
      ++range.begin;
    const std::int64_t latest =
        std::min(own.max_end + question_.gap, question_.last_in_slots(own.max_time));
    while (range.end < count && first_time(range.end) <= latest) ++range.end;
    successors[i] = range;
    leaves_[i].first_successor = range.begin;
  }
  std::vector<double> best(count);   // From an event in the leaf, as one of the steps so far.
  std::vector<double> after(count);  // The same from one of its successors.
  for (std::size_t step = steps_.size(); step-- > 0;) {
    for (std::size_t i = 0; i < count; ++i) {
      const double bound = bounds_[order[i] * steps_.size() + step];
      if (bound > 0) best[i] = std::max(best[i], bound + after[i]);
    }
    if (step != 0) sliding_maxima(best, successors, after);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const storage::Extent& own = leaves_[i].tree.extent;
    leaves_[i].upper_bound = {best[i], 0, own.max_time, own.max_id};
  }
}

void Leaves::load(Leaf& leaf, double floor) {
  // Scoring the rows of so few chunks is quicker than scanning them for each step.
  constexpr int most_unscanned = 3;
  if (leaf.floor && *leaf.floor <= floor) return;
  leaf.floor = floor;
  leaf.events.clear();
  leaf.scores.clear();
  const storage::Block block{source_.records.get(leaf.tree.ref)};
  space_.rows.set_first(block.size());
  if (!filter_.empty()) filter_.keep_passing(block, space_);
  const storage::RowMask passing = space_.rows;
  const bool scans = std::popcount(passing.chunks) > most_unscanned;
  storage::RowMask hopeless = scans ? passing : storage::RowMask{};
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    space_.rows = passing;
    if (scans && !steps_[step].scan(block, {}, steps_[step].limit_to_reach(floor), space_))
      space_.rows.chunks = 0;
    reaching_[step] = space_.rows;
    hopeless.remove(space_.rows);
  }
  storage::RowMask needed = passing;
  needed.remove(hopeless);
  const std::size_t count = needed.size();
  leaf.events.reserve(count);
  leaf.scores.reserve(count * steps_.size());
  needed.for_each_range(storage::range_cost, [&](storage::RowRange range) {
    rows_.truncate(0);
    block.decode(source_.catalog.layout, wanted_, range, rows_);
    block.decode_ids(range, rows_);
    bool matches = false;
    for (std::size_t row = range.begin; row < range.end; row = needed.next(row + 1)) {
      const std::size_t decoded = row - range.begin;
      if (decoded == 0 || !needed.has(row - 1) || !scores_as_previous(decoded))
        matches = score_row(decoded, row, floor);
      if (matches) add_candidate(leaf, decoded, row);
    }
  });
}

// Labels seldom change from one event of a track to the next.
bool Leaves::scores_as_previous(std::size_t decoded) const {
  return !scores_beyond_cells_ && std::ranges::all_of(columns_, [&](std::size_t column) {
    const storage::Column& cells = rows_.columns[column];
    const storage::ByteView own = cells.bytes({decoded, decoded + 1});
    return !own.empty() && std::ranges::equal(own, cells.bytes({decoded - 1, decoded}));
  });
}

bool Leaves::score_row(std::size_t decoded, std::size_t row, double floor) {
  bool matches = false;
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    const double score =
        reaching_[step].has(row) ? steps_[step].score(rows_, decoded, space_).value_or(0) : 0;
    row_scores_[step] = score >= floor && steps_[step].accepts(score) ? score : 0;
    matches = matches || row_scores_[step] > 0;
  }
  return matches;
}

void Leaves::add_candidate(Leaf& leaf, std::size_t decoded, std::size_t row) {
  const std::int64_t time = rows_.times[decoded];
  const auto& by = question_.by;
  const auto actors = by ? rows_.columns[by->column()].values<storage::LabelCode>(decoded)
                         : std::span{&any_actor, 1};
  const auto& example = question_.example;
  if (example && example->span.gap({time, time}) == 0 &&
      std::ranges::count(actors, example->actor) != 0)
    return;
  leaf.longest = std::max(leaf.longest, rows_.last_moment(decoded) - time);
  for (std::size_t place = 0; place < actors.size(); ++place) {
    leaf.events.push_back({rows_.position(decoded), rows_.last_moment(decoded), actors[place],
                           static_cast<std::uint16_t>(place), static_cast<std::uint16_t>(row)});
    leaf.scores.insert(leaf.scores.end(), row_scores_.begin(), row_scores_.end());
  }
}

}  // namespace stemdb::query
