// Copies the events of a damaged store that can still be read.
#include <fmt/core.h>

#include "engine/upkeep/damage/tables.h"
#include "storage/columns/block.h"
#include "storage/table/branch.h"
#include "storage/table/id_set.h"

namespace stemdb::engine::upkeep {
namespace {

using storage::unless_damaged;

class EventSalvage {
 public:
  EventSalvage(const storage::SuspectFile& file, const query::Source& source,
               const CodesSurvive& survive, Draft& draft, FaultList& losses)
      : file_(file),
        source_(source),
        survive_(survive),
        draft_(draft),
        losses_(losses),
        names_(source.catalog.column_names()),
        batch_(names_.size()) {}

  void run() {
    draft_.table(storage::TableId::events).next_id = source_.table.next_id;
    for (const storage::Subtree& run : source_.table.runs) rescue(run, true);
    flush();
  }

 private:
  // Returns how many events it found. Below a damaged branch, only that branch's extent is known,
  // so the loss is reported there, and `exact` is false.
  std::uint64_t rescue(const storage::Subtree& tree, bool exact) {
    std::uint64_t found = 0;
    std::vector<storage::Subtree> children;
    const bool intact = unless_damaged([&] {
      if (tree.height == 0) return void(found = read_block(tree));
      const storage::Branch branch{source_.records, tree};
      for (std::size_t i = 0; i < branch.size(); ++i) children.push_back(branch.child(i));
    });
    if (!intact && tree.height != 0) {
      for (const storage::Ref ref : file_.references_in(tree.ref)) {
        children.push_back({ref, tree.height - 1, tree.extent});
      }
    }
    for (const storage::Subtree& child : children) found += rescue(child, exact && intact);
    if (exact && !intact && found < tree.extent.rows) {
      Fault loss = fault_in("events", tree.extent);
      loss.events -= found;
      losses_.add(std::move(loss));
    }
    if (batch_.should_flush()) flush();
    return found;
  }

  std::size_t read_block(const storage::Subtree& tree) {
    const storage::Block block{source_.records.get(tree.ref)};
    storage::Rows rows{names_.size()};
    block.decode_times({0, block.size()}, rows);
    storage::Extent with_parent = tree.extent;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      with_parent.include(
          {rows.times[row], rows.times[row], rows.times[row], rows.ids[row], rows.ids[row]});
      storage::expect(with_parent == tree.extent && ids_.insert(rows.ids[row]),
                      "a block is out of place");
    }
    std::vector<storage::Column> columns;
    columns.reserve(names_.size());
    for (std::size_t i = 0; i < names_.size(); ++i) columns.push_back(read_column(block, rows, i));
    rows.columns = std::move(columns);
    batch_.append(rows, rows.all());
    return rows.size();
  }

  storage::Column read_column(const storage::Block& block, const storage::Rows& rows,
                              std::size_t number) {
    const storage::ColumnType& type = source_.catalog.layout[number];
    storage::Column column;
    const bool intact = unless_damaged(
        [&] { storage::decode_column(block.column(number), type, rows.all(), column); });
    const auto survives = [&](storage::RowRange range) {
      return intact && (type.shape != storage::Shape::labels ||
                        survive_(number, column.values<storage::LabelCode>(range)));
    };
    if (survives(rows.all())) return column;

    storage::Column kept;
    storage::Extent lost;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (survives({row, row + 1})) {
        kept.append(column, storage::RowRange{row, row + 1});
      } else {
        kept.push_missing();
        lost.include({.min_time = rows.times[row], .max_end = rows.last_moment(row), .rows = 1});
      }
    }
    losses_.add(fault_in(fmt::format("'{}' in events that are kept", names_[number]), lost));
    return kept;
  }

  void flush() { draft_.table_writer(storage::TableId::events).insert(batch_); }

  const storage::SuspectFile& file_;
  const query::Source& source_;
  const CodesSurvive& survive_;
  Draft& draft_;
  FaultList& losses_;
  std::vector<std::string> names_;  // By column.
  storage::Rows batch_;
  storage::IdSet ids_;
};

}  // namespace

void salvage_events(const storage::SuspectFile& file, const query::Source& source,
                    const CodesSurvive& survive, Draft& draft, FaultList& losses) {
  EventSalvage{file, source, survive, draft, losses}.run();
}

}  // namespace stemdb::engine::upkeep
