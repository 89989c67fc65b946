// What `distinct` and `apart` rule out, given the hits kept so far.
#pragma once

#include <optional>
#include <set>
#include <unordered_set>

#include "query/matchers/matcher.h"
#include "query/source/span.h"
#include "stemdb/cue.h"

namespace stemdb::query {

/// The codes of a row's labels. They last until the workspace's cell is used again.
std::span<const storage::LabelCode> labels_at(const storage::BlockColumn& values, std::size_t row,
                                              Workspace& space);

class Exclusions {
 public:
  /// Throws invalid_argument or not_found.
  /// Given `sharing`, which is for the same cue, the two have the times of their hits in common.
  Exclusions(const Source& source, const Cue& cue, const Exclusions* sharing = nullptr);

  [[nodiscard]] bool any() const { return column_ || gap_; }

  void keep(const storage::Block& block, std::size_t row, Workspace& space);
  /// For a hit in another store that has this label in the channel of `distinct`.
  void keep_label(const Source& source, std::string_view label);

  /// Exact.
  bool excludes(const storage::Block& block, std::size_t row, Workspace& space) const;
  /// True only if every row is excluded.
  [[nodiscard]] bool excludes(const storage::Extent& extent) const;
  /// Takes most of the excluded rows out of the running.
  void reject_rows(const storage::Block& block, const storage::Extent& extent,
                   Workspace& space) const;

 private:
  [[nodiscard]] bool is_near_kept(std::int64_t first, std::int64_t last) const;
  [[nodiscard]] bool meets_kept(Span starts) const;
  void reject_labels(const storage::BlockColumn& values, Workspace& space) const;

  std::optional<std::size_t> column_;
  std::optional<std::int64_t> gap_;
  std::unordered_set<storage::LabelCode> labels_;
  std::shared_ptr<std::set<std::int64_t>> times_;  // With a gap.
};

}  // namespace stemdb::query
