// Sorts rows into the groups of a count.
#pragma once

#include "query/count/groups.h"
#include "query/source/calendar.h"
#include "query/source/shared_labels.h"

namespace stemdb::query {

class Tally {
 public:
  /// Throws invalid_argument or not_found.
  Tally(std::span<const Source> sources, const Counting& counting);

  /// Those rows pass the filters, and have the columns of `by` and `of`. They may come in any
  /// order.
  void add(std::size_t source, const storage::Rows& rows, storage::RowRange range);
  /// All in order, or else the `k` largest.
  std::vector<Group> finish(std::optional<std::size_t> k);

 private:
  struct Number {
    std::vector<std::size_t> columns;  // By source. Empty for `_duration`.
    double period = 0;
  };
  struct Total {
    std::uint64_t events = 0;
    Span span{INT64_MAX, INT64_MIN};
  };
  /// What some rows with the same labels give to one period.
  struct Share {
    const storage::Rows& rows;
    storage::RowRange starting;  // The rows that start in it.
    Span span;
    bool lasting;  // The span is covered.
  };

  void add_alike(const storage::Rows& rows, storage::RowRange range);
  void add_split(const storage::Rows& rows, std::size_t row);
  /// Under each combination of the labels from channel `depth` on.
  void add_share(const Share& share, std::size_t depth = 0);
  void add_to(std::size_t group, const Share& share);
  Group group_at(std::size_t group);

  std::size_t source_ = 0;  // Of the rows that are being added.
  std::vector<SharedLabels> by_;
  std::vector<Number> of_;
  bool has_periods_;
  Calendar calendar_;
  Span window_;                    // Time outside it is not counted.
  std::vector<std::int64_t> key_;  // A number for each of `by_`, then the period's start.
  GroupKeys keys_;
  std::vector<Total> totals_;
  std::vector<Coverage> coverages_;  // By group, as far as any has one.
  std::vector<NumberSum> sums_;      // By group, then by number.
};

}  // namespace stemdb::query
