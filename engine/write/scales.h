// Keeps the samples behind automatic scales true to the stored events, through one write.
#pragma once

#include <map>
#include <set>

#include "storage/catalog/catalog.h"
#include "storage/columns/rows.h"
#include "storage/derived/scale_sample.h"

namespace stemdb::engine {

class AutoScales {
 public:
  /// The shelf of samples and the table of events must outlive it.
  AutoScales(storage::ShelfWriter& shelf, const storage::Table& events);

  /// For rows that are about to join the table.
  void observe(const storage::Catalog& catalog, const storage::Rows& rows);
  /// For rows that have left the table, and the columns whose samples they concern.
  void note_erased(std::uint64_t rows, const std::set<std::size_t>& concerned);
  /// `after` has the channels of `before`, and perhaps more.
  void redefine(const storage::Catalog& before, const storage::Catalog& after);
  /// Forgets every sample, for a table whose columns are all written anew.
  void start_again(const storage::Catalog& catalog);
  /// Brings the shelf up to date. If the table has lost or gained rows unobserved, it reads
  /// the sampled columns whole, so that no removed value stays behind.
  void update(const storage::Catalog& catalog);

 private:
  struct Open {
    storage::ScaleSample sample;
    bool changed = false;
  };

  void resample(const storage::Layout& layout, std::size_t column);

  storage::ShelfWriter& shelf_;
  const storage::Table& events_;
  std::uint64_t rows_;                // As the table should have them.
  std::map<std::size_t, Open> open_;  // By column.
  std::set<std::size_t>
      stale_;  // Columns whose scale was stated or freed, or that lost a sampled row.
};

/// `schema` with each automatic scale whose values vary stated as it now stands. It has the
/// catalog's channels, and perhaps more.
Schema with_sampled_scales(Schema schema, const storage::Catalog& catalog,
                           const storage::Shelf& samples);

}  // namespace stemdb::engine
