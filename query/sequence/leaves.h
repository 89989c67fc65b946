// The blocks in which a sequence's events may lie, and those events with their scores.
#pragma once

#include <span>
#include <vector>

#include "query/plan/plan.h"
#include "query/sequence/question.h"

namespace stemdb::query {

struct Leaf {
  storage::Subtree tree{};
  Rank upper_bound{};  ///< Of the matches that start in it.
  /// The leaves that may hold the next event of a match lie among those from this one on.
  std::size_t first_successor = 0;

  /// While it is loaded: it lacks only events that score less than this in every step.
  std::optional<double> floor{};
  std::vector<Candidate> events{};
  std::vector<double> scores{};  ///< By event, then by step. 0 where it cannot be that step.
  std::int64_t longest = 0;      ///< Of their durations.
};

/// For one thread at a time.
class Leaves {
 public:
  /// Finds the blocks that `filter` and the keys leave, in order of their first times, and bounds
  /// them. All arguments must outlive it.
  Leaves(const Source& source, const SequenceQuestion& question, const Plan& filter,
         std::span<const Plan> steps, Workspace& space);

  [[nodiscard]] std::size_t size() const { return leaves_.size(); }
  Leaf& operator[](std::size_t index) { return leaves_[index]; }

  /// Does nothing if it is loaded already, with that floor or a lower one.
  void load(Leaf& leaf, double floor);

 private:
  void add_under(const storage::Subtree& tree);
  void add_leaf(const storage::Subtree& tree, const auto& bound_of);
  void bound_matches();
  // `decoded` is a row's place in `rows_`, and `row` its place in the block.
  [[nodiscard]] bool scores_as_previous(std::size_t decoded) const;
  /// Whether it can be any step.
  bool score_row(std::size_t decoded, std::size_t row, double floor);
  void add_candidate(Leaf& leaf, std::size_t decoded, std::size_t row);

  const Source& source_;
  const SequenceQuestion& question_;
  const Plan& filter_;
  std::span<const Plan> steps_;
  Workspace& space_;
  std::vector<bool> wanted_;          // By column.
  std::vector<std::size_t> columns_;  // Those that are wanted.
  bool scores_beyond_cells_ = false;  // Rows with equal cells may score differently.
  std::vector<Leaf> leaves_;
  std::vector<double> bounds_;  // While they are found: by leaf, then by step.
  storage::Rows rows_;
  std::vector<storage::RowMask> reaching_;  // By step, the rows that may reach the floor.
  std::vector<double> row_scores_;          // By step.
};

}  // namespace stemdb::query
