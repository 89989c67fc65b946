// Changes a table's runs.
//
// New rows form a run of their own, which merges into the run before it once that rewrites no more
// than a few times its own size. So a single append rewrites a few dozen rows, rows in time order
// join the first run about a block at a time, and rows in any other order cost a logarithmic number
// of rewrites, while the first run keeps most of the table.
#pragma once

#include <functional>

#include "storage/columns/layout.h"
#include "storage/columns/rows.h"
#include "storage/records/record_writer.h"
#include "storage/table/id_set.h"

namespace stemdb::storage {

/// Each call may checkpoint the writer.
class TableWriter {
 public:
  TableWriter(RecordWriter& writer, const Layout& layout, Table& table)
      : writer_(writer), layout_(layout), table_(table) {}

  /// Takes the rows, which may be in any order, and leaves their memory for more. Their ids are not
  /// yet in the table. It leaves the first `spared_runs` as they are.
  void insert(Rows& rows, std::size_t spared_runs = 0, std::size_t threads = 1);
  void erase(const RowSet& going);
  /// Erases every row without reading any. Their ids stay used.
  void clear();

  /// Passes the rows of each block that `concerns` accepts to `change`, which may remove rows or
  /// alter their columns, and returns whether it did. Neither may use this table.
  void edit(const std::function<bool(const Extent&)>& concerns,
            const std::function<bool(Rows&)>& change);

 private:
  [[nodiscard]] bool is_worth_merging(const Subtree& run, const Extent& added) const;
  void merge_last_two();

  RecordWriter& writer_;
  const Layout& layout_;
  Table& table_;
};

}  // namespace stemdb::storage
