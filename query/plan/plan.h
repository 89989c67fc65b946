// A cue made ready for one source: how it scores a row, bounds a subtree and scans a block.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/matchers/matcher.h"
#include "query/plan/rank.h"
#include "query/plan/scale.h"
#include "query/source/population.h"
#include "query/source/span.h"
#include "stemdb/cue.h"
#include "storage/table/branch.h"

namespace stemdb::query {

struct Criterion {
  std::string channel;
  std::shared_ptr<const Matcher> matcher;
  double weight = 0;
  double vigilance = 1;
  Scale scale{};
  bool negated = false;
  /// A filter that no explanation shows, and that every decoded row is known to pass.
  bool is_implied = false;
  /// A row that a scan leaves with less loss than this has a similarity of 1.
  std::uint32_t certain_below = 0;
};

/// Checks the cue, and gives its scored terms in summing order, then the filters of the source's
/// scope and its own. The caller applies the filters `outer`, which count here only for the weights
/// and neighbours of words. Throws invalid_argument or not_found.
std::vector<Criterion> criteria_of(const Source& source, const Cue& cue,
                                   std::span<const Term> outer);

/// Where a branch lists its tracks by a label that a criterion seeks, the rows that have it and the
/// others are searched apart, since each side has much tighter bounds than both.
struct Side {
  enum class Rows : std::uint8_t {
    all,
    holding,
    lacking,
    tracks  ///< Holding, and the keys are those of tracks that have the label.
  };

  Rows rows = Rows::all;
  std::uint16_t criterion = 0;
};

/// Immutable, and safe to share between threads.
class Plan {
 public:
  /// See criteria_of().
  Plan(const Source& source, const Cue& cue, std::span<const Term> outer = {});
  Plan(const Source& source, std::vector<Criterion> filters);

  [[nodiscard]] bool empty() const { return criteria_.empty(); }
  [[nodiscard]] const std::optional<Span>& cued_time() const { return cued_time_; }

  /// Whether a hit may have this score.
  [[nodiscard]] bool accepts(double score) const { return score > 0 && score >= min_score_; }

  /// The exact score. Empty if the row fails a vigilance or a filter. If a scan has left it in the
  /// running, its `loss` spares some of the work.
  std::optional<double> score(const storage::Block& block, std::size_t row,
                              std::optional<std::uint16_t> loss, Workspace& space) const;
  std::optional<double> score(const storage::Rows& rows, std::size_t row, Workspace& space) const;
  /// The score regardless, with the reasons for it. The event is left empty.
  Hit explain(const storage::Rows& rows, std::size_t row, Workspace& space) const;

  [[nodiscard]] Rank rank(double score, Span event, std::uint64_t id) const {
    return {score, cued_time_ ? cued_time_->gap(event) : 0, event.from, id};
  }
  [[nodiscard]] Rank rank(double bound, const storage::Extent& extent) const {
    return {bound, cued_time_ ? cued_time_->gap(Span::of(extent)) : 0, extent.max_time,
            extent.max_id};
  }

  /// No row scores more. Empty if none can be a hit.
  std::optional<double> bound(const storage::Extent& extent, Workspace& space,
                              Side side = {}) const;
  /// Returns those of `children` that may hold a hit which scores `floor` or more, and perhaps
  /// others, and sets their bounds.
  storage::ChildMask bound_children(const storage::Keys& keys, storage::ChildMask children,
                                    Side side, double floor, Workspace& space,
                                    ChildBounds& bounds) const;

  /// The rows without the labels that a term seeks in that column. All rows if no term does.
  [[nodiscard]] Side lacking_side(std::size_t column) const;
  /// The holding side, if the branch lists tracks that can bound it and `side` has its rows.
  [[nodiscard]] std::optional<Side> listed_side(const storage::Branch& branch, Side side) const;
  [[nodiscard]] storage::ChildMask listed_children(const storage::Branch& branch,
                                                   Side holding) const {
    return branch.listed(criteria_[holding.criterion].matcher->sought().column);
  }
  /// Calls visit(tracks, passing, bounds) for the listed tracks with a label that `holding` seeks,
  /// some at a time, with what bound_children() makes of them.
  template <class Visit>
  void for_each_track(const storage::Branch& branch, Side holding, double floor, Workspace& space,
                      Visit visit) const {
    const auto bound_some = [&](const storage::TrackKeys& tracks) {
      ChildBounds own;
      const storage::ChildMask all = storage::first_bits(tracks.size());
      visit(tracks,
            bound_children(tracks, all, {Side::Rows::tracks, holding.criterion}, floor, space, own),
            own);
    };
    for (const storage::LabelCode code : criteria_[holding.criterion].matcher->sought().codes)
      branch.for_each_track(code, std::cref(bound_some));
  }
  /// bound_children() for the listed children, by the best of each one's tracks.
  storage::ChildMask bound_tracks(const storage::Branch& branch, Side holding, double floor,
                                  Workspace& space, ChildBounds& bounds) const;
  /// A tighter bound for one row of a block that has this extent and bound.
  double bound_row(double block_bound, const storage::Extent& extent, Span event,
                   Workspace& space) const;
  /// Whether that can be tighter, and whether it then depends only on the gap to the cued time.
  [[nodiscard]] bool bounds_rows() const { return timed_ != 0; }
  [[nodiscard]] bool bounds_rows_by_gap() const { return timed_ == 1 && cued_time_; }

  /// The greatest loss of a hit that scores at least, or more than, `score`.
  [[nodiscard]] std::uint16_t limit_to_reach(double score) const;
  [[nodiscard]] std::uint16_t limit_to_exceed(double score) const;

  /// Charges every term to the workspace's rows, and leaves those on `side` whose loss is within
  /// `limit`. False if there are none.
  bool scan(const storage::Block& block, Side side, std::uint16_t limit, Workspace& space) const;
  /// For a plan without weights: leaves of the workspace's rows exactly those that pass every
  /// vigilance and filter.
  void keep_passing(const storage::Block& block, Workspace& space) const;

 private:
  struct Step {
    std::size_t criterion;
    std::uint16_t share;
    std::uint16_t tolerated;
  };

  [[nodiscard]] double score_of(double weighted_sum) const {
    return total_weight_ == 0 ? 1 : weighted_sum / total_weight_;
  }
  template <class Similarity>
  std::optional<double> score_by(Similarity similarity_of) const;
  [[nodiscard]] std::uint16_t limit_for(double score, double margin) const;
  [[nodiscard]] static bool lacks(Side side, std::size_t criterion) {
    return side.rows == Side::Rows::lacking && side.criterion == criterion;
  }
  bool take_step(const storage::Block& block, const Step& step, std::uint16_t limit,
                 Workspace& space) const;
  bool keep_side(const storage::Block& block, Side side, std::uint16_t limit,
                 Workspace& space) const;
  void order_steps();
  void list_scores();

  std::vector<Criterion> criteria_;
  double total_weight_ = 0;
  double min_score_ = 0;
  bool prune_;
  std::optional<Span> cued_time_;
  std::size_t timed_ = 0;  // The first so many criteria narrow a row's bound by its time.
  std::vector<Step> steps_;
  std::uint16_t max_loss_ = 0;  // Of a row that scores above 0.
  std::uint16_t raised_shares_ = 0;
  // If they are few, the scores that are possible with each smooth similarity at 0 or 1, ascending.
  std::vector<double> scores_;
  bool discrete_ = true;  // No similarity is smooth.
};

/// The rows that pass a plan without weights.
Population population_of(const Source& source, const Plan& filter);

}  // namespace stemdb::query
