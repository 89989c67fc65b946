// Streams the rows that overlap an interval and pass a filter, in order of time and id.
#pragma once

#include <memory>
#include <optional>

#include "query/source/source.h"
#include "stemdb/cursor.h"
#include "storage/columns/block.h"

namespace stemdb::query {

/// Rows are large once they take this many bytes.
inline constexpr std::size_t max_batch_weight = std::size_t{32} << 20;

/// Adds the channels and fields that a cue's terms and filters are on.
void add_channels_of(const Cue& cue, std::vector<std::string>& channels);
/// By column, whether it is one of those channels and fields. Throws not_found.
std::vector<bool> columns_named(const storage::Catalog& catalog,
                                std::span<const std::string> names);

/// The source's records must outlive it. For one thread at a time.
class RowCursor {
 public:
  /// With `after`, it yields only what comes after that position in the selection's direction.
  RowCursor(const Source& source, const Selection& selection,
            std::optional<storage::Position> after = {});
  ~RowCursor();

  /// Appends up to `max_rows` rows to `out`, which has the catalog's columns, and returns how many.
  /// It stops early when they are large, and returns 0 only at the end.
  std::size_t next(storage::Rows& out, std::size_t max_rows);
  /// The same, but it may also stop where a block ends, which is quicker.
  std::size_t next_few(storage::Rows& out, std::size_t max_rows);

  /// By column, whether the selection asks for its values. The others come as missing.
  [[nodiscard]] const std::vector<bool>& wanted() const;

 private:
  class Merge;
  std::unique_ptr<Merge> merge_;
};

/// Passes all that a cursor would yield to `visit`, some rows at a time.
void scan_rows(const Source& source, const Selection& selection, const auto& visit) {
  RowCursor cursor{source, selection};
  storage::Rows rows{source.catalog.layout.size()};
  for (; cursor.next(rows, storage::max_block_rows) != 0; rows.truncate(0)) visit(rows);
}

}  // namespace stemdb::query
